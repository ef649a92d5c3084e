import { join } from 'node:path'
import { count } from '../src/figures/format.ts'
import type { Table } from '../src/figures/table.ts'
import { addStudy } from './filled-workspace.ts'
import { inMegabytes, inScratchFolder, inSeconds, timeRulelab } from './measure.ts'
import { PROGRAM, prose } from './sizes.ts'

const reply = (): string => `<think>${prose(1500)}</think>${prose(500)}\n${PROGRAM}`

async function rowsFor(home: string, trials: number): Promise<string[][]> {
  await addStudy(home, 'Exported', trials, reply)
  const rows = []
  for (const flag of ['out', 'bundle']) {
    const { cpuSeconds, peakMegabytes } = await timeRulelab(home, ['export', `--${flag}`, join(home, flag)])
    rows.push([`export --${flag}`, count(trials), inSeconds(cpuSeconds), inMegabytes(peakMegabytes)])
  }
  return rows
}

/** What it takes to get a study of 400 runs out, at two sizes. Each trial has one call, with a reply of 2 kB. */
export async function measure(): Promise<Table> {
  const rows = []
  for (const trials of [10_000, 30_000])
    rows.push(...(await inScratchFolder((home) => rowsFor(home, trials))))
  const columns = ['Work', 'Trials', 'Processor', 'Memory'].map((label) => ({ label }))
  return { title: 'Exports', columns, rows, notes: [] }
}

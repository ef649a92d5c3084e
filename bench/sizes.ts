import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { packagePath } from '../src/base/paths.ts'
import { Random } from '../src/base/random.ts'
import type { Table } from '../src/figures/table.ts'
import { readText } from '../src/files/text-file.ts'
import type { Message } from '../src/models/types.ts'
import { withModel } from './loopback-model.ts'
import {
  inMegabytes,
  inScratchFolder,
  inSeconds,
  timeProcess,
  timeRulelab,
  type Finished,
} from './measure.ts'

const WORDS = readdirSync(packagePath('docs'))
  .filter((name) => name.endsWith('.md'))
  .flatMap((name) => readText(packagePath('docs', name)).match(/\b[a-z]+\b/g) ?? [])
const random = new Random('sizes')

/** The manual's words in a random order. That compresses less than real reasoning does, and never repeats. */
export function prose(length: number): string {
  let text = ''
  while (text.length < length) text += `${random.pick(WORDS)} `
  return text
}

export const PROGRAM = '```python\ndef fn(x):\n    return x\n```'

/** Runs a study in `home`, and returns the bytes that the model wrote. */
async function study(home: string, command: string, reply: (messages: Message[]) => string): Promise<number> {
  let written = 0
  const answer = (messages: Message[]): string => {
    const text = reply(messages)
    written += Buffer.byteLength(text)
    return text
  }
  await withModel(answer, (model) => timeRulelab(home, [...command.split(' '), ...model.flagsIn(home)]))
  return written
}

const turn = ({ length }: Message[]): string =>
  length < 59 ? `Test Case: (${length}, 2, 3)` : 'Final Guess: lambda x, y, z: x < y'

const ON_DISK: [string, string, (messages: Message[]) => string][] = [
  ['WILT, 30 turns of 10 kB', 'wilt --split lite', (messages) => `${prose(10_000)}\n${turn(messages)}\n`],
  [
    'WILT, half of each turn in `<think>`',
    'wilt --split lite',
    (messages) => `<think>${prose(5000)}</think>\n${prose(5000)}\n${turn(messages)}`,
  ],
  [
    'Induction with `sr`, replies of 10 kB',
    'induction --dataset caesar --mode sr --repeats 2',
    () => `${prose(10_000)}\n${PROGRAM}`,
  ],
  ['Questions, replies of 10 kB', 'questions', () => `<think>${prose(10_000)}</think>seven`],
]

const word = ({ seconds, peakMegabytes }: Finished): string =>
  `${inSeconds(seconds)}, ${inMegabytes(peakMegabytes)}`
const timesOnDisk = (home: string, written: number): string =>
  `${(statSync(join(home, 'workspace.db')).size / written).toFixed(2)}× the ${inMegabytes(written / 1e6)} that the model wrote`

async function largeRows(home: string): Promise<string[][]> {
  const written = await study(
    home,
    'induction --dataset caesar --mode cot --repeats 19',
    () => `${prose(300_000)}\n${PROGRAM}`,
  )
  const [out, bundle] = ['out', 'bundle.db'].map((name) => join(home, name))
  const importing = (path: string): Promise<Finished> =>
    inScratchFolder((other) => timeRulelab(other, ['import', path]))
  return [
    ['1,900 replies of 300 kB, on disk', timesOnDisk(home, written)],
    ['Their `export`', word(await timeRulelab(home, ['export', '--out', out!]))],
    ['The `import` of that, with scoring', word(await importing(out!))],
    ['Their ZIP', word(await timeProcess(process.execPath, [join(import.meta.dirname, 'zip.ts'), home]))],
    ['Their bundle', word(await timeRulelab(home, ['export', '--bundle', bundle!]))],
    ['The `import` of that', word(await importing(bundle!))],
  ]
}

async function exportRow(): Promise<string[]> {
  const timeExport = (trials: number): Promise<number> =>
    inScratchFolder(async (home) => {
      await study(
        home,
        `questions --limit 10 --trials ${trials}`,
        () => `<think>${prose(10_000)}</think>seven`,
      )
      return (await timeRulelab(home, ['export', '--out', join(home, 'out')])).seconds
    })
  const [few, many] = [await timeExport(20), await timeExport(200)]
  return [
    '`export` of 10 questions × 200 trials',
    `${inSeconds(many)}: ${(many / few).toFixed(1)}× the time of 20 trials`,
  ]
}

/** What replies of a reasoning model's size take on disk, and in memory on their way in and out. */
export async function measure(): Promise<Table> {
  const rows: string[][] = []
  for (const [work, command, reply] of ON_DISK)
    rows.push([
      `${work}, on disk`,
      await inScratchFolder(async (home) => timesOnDisk(home, await study(home, command, reply))),
    ])
  rows.push(...(await inScratchFolder(largeRows)), await exportRow())
  return { title: 'Long replies', columns: [{ label: 'Work' }, { label: 'Takes' }], rows, notes: [] }
}

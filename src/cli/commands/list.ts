import { existsSync } from 'node:fs'
import type { Command } from 'commander'
import { studySummaries, type StudySummary } from '../../engine/results/study-result.ts'
import { count } from '../../figures/format.ts'
import { listing } from '../../figures/table.ts'
import { onRun } from '../../terminal/terminal.ts'

export function list(program: Command): void {
  onRun(program.command('list').description('list the stored studies, the latest first'), (terminal) => {
    const { lab } = terminal
    const studies = existsSync(lab.path) ? studySummaries(lab.workspaceToRead) : []
    terminal.print({ studies }, () =>
      studies.length === 0
        ? `No study yet in ${lab.path}. Try: ${terminal.suggest('demo')}`
        : wordList(studies),
    )
  })
}

function wordList(studies: StudySummary[]): string {
  return listing(studies, [
    { label: 'Study', cell: ({ study }) => study },
    { label: 'Name', cell: ({ name }) => name },
    { label: 'Benchmark', cell: ({ benchmark }) => benchmark },
    { label: 'Status', cell: ({ status }) => status },
    { label: 'Runs', numeric: true, cell: ({ runs }) => count(runs) },
    { label: 'Trials', numeric: true, cell: ({ scored, planned }) => `${count(scored)}/${count(planned)}` },
    { label: 'Failed', numeric: true, cell: ({ failed }) => count(failed) },
    // Swedish dates are in ISO order, and this keeps the local time.
    { label: 'Started', cell: ({ createdAt }) => new Date(createdAt).toLocaleString('sv').slice(0, 16) },
  ])
}

import { count } from '../src/figures/format.ts'
import { tabulate, type Table } from '../src/figures/table.ts'
import { addStudy } from './filled-workspace.ts'
import { inMegabytes, inScratchFolder, inSeconds, timeRulelab, type Finished } from './measure.ts'

const SIZES = [10_000, 30_000]

/** `rulelab measure` with the example that reads the reasoning, on studies of two sizes. */
export async function measure(): Promise<Table> {
  const rows: (Finished & { trials: number })[] = []
  for (const trials of SIZES) {
    const finished = await inScratchFolder(async (home) =>
      timeRulelab(home, ['measure', 'traces', await addStudy(home, 'Measured', trials), '--json']),
    )
    if (JSON.parse(finished.stdout).measured !== trials) throw new Error('Some trials were not measured.')
    rows.push({ ...finished, trials })
  }
  return tabulate(
    'A measure without a model, on replies of 2 kB',
    rows,
    [
      { label: 'Trials', numeric: true, cell: ({ trials }) => count(trials) },
      { label: 'Time', numeric: true, cell: ({ seconds }) => inSeconds(seconds) },
      { label: 'Peak memory', numeric: true, cell: ({ peakMegabytes }) => inMegabytes(peakMegabytes) },
    ],
    [
      'The target is 30 s for 30,000 trials on two cores. Memory is without the sandbox, whose size is fixed.',
    ],
  )
}

import { sumOf } from '../base/lists.ts'
import { amount, levelCell, type Cell } from './cell.ts'
import { designAmong, designOf, doseOf, kindOf } from './design.ts'
import { isPlaced, placementsOf, seriesOf, wordPooling, type Placement } from './dose-series.ts'
import { span } from './format.ts'
import { lossNotes } from './notes.ts'
import { byRun, changeCell, consistencyTable, filled, P_NOTE, type RunTable } from './run-tables.ts'
import { ascending, distinct } from './series.ts'
import { numberColumn, type Table, type WordedColumn } from './table.ts'
import type { RunResult } from '../stats/results.ts'

/** The paper's layout: a row for each series and place, and a column for each dose. */
function byDose(
  title: string,
  runs: RunResult[],
  shown: RunResult[],
  cell: (run: RunResult) => Cell,
  notes: string[],
): Table {
  const design = designAmong(runs)
  const rows = seriesOf(runs).flatMap(({ runs: members }) => {
    const placements: (Placement | undefined)[] = placementsOf(members)
    const first = members.find(kindOf) ?? members[0]!
    return (placements.length > 0 ? placements : [undefined]).map((placement) => ({
      ...first,
      members,
      placement,
    }))
  })
  const doses = ascending(shown.map(doseOf)).map((dose) =>
    numberColumn(
      dose === 0 ? 'Clean' : design.phrase(design.dose, dose),
      ({ members, placement }: (typeof rows)[0]) => {
        const run = members.find((one) => doseOf(one) === dose && isPlaced(one, placement))
        return run ? cell(run) : null
      },
    ),
  )
  const place = numberColumn(design.factor(design.place).label, ({ placement }: (typeof rows)[0]) =>
    levelCell(design, design.place!, placement),
  )
  return byRun(title, rows, [design.place !== undefined && place, ...doses], notes, {
    all: runs,
    named: [design.dose, design.place],
  })
}

export function accuracyTable(runs: RunResult[]): Table {
  const design = designAmong(runs)
  const n = span(runs.map((run) => run.trials))
  const table = byDose(
    `Accuracy by ${design.nameOf(design.dose)}`,
    runs,
    runs,
    ({ accuracy, interval, failed }) =>
      amount('percent', accuracy, { interval, mark: failed > 0 ? '†' : undefined }) ??
      (failed > 0 ? 'failed' : null),
    [
      `Per cent correct, with 95% intervals; n = ${n} in each cell.`,
      ...lossNotes(runs),
      ...(runs.some(({ failed, trials }) => failed && trials)
        ? ['† Some of its trials failed: the table of runs has its bounds.']
        : []),
    ],
  )
  return { ...table, name: `Accuracy by ${designOf(runs[0]).nameOf(design.dose)}` }
}

function changeTable(runs: RunResult[]): Table {
  return byDose(
    'Change from clean',
    runs,
    runs.filter((run) => run.versusClean),
    ({ versusClean: pair }) => (pair ? changeCell(pair, pair.adjustedPValue) : null),
    ['Percentage points with 95% intervals, on the items that both runs scored.', P_NOTE],
  )
}

export function roundsTable(all: RunResult[]): RunTable {
  const runs = all.filter((run) => run.accuracyByRound)
  const rounds = Math.max(0, ...runs.map((run) => run.accuracyByRound!.length))
  const columns = Array.from({ length: rounds }, (_, round) =>
    numberColumn(`Round ${round}`, (run: RunResult) =>
      amount('percent', run.accuracyByRound![round] ?? run.accuracy),
    ),
  )
  const note =
    'Per cent correct, had the method ended after that round. A trial that stopped early keeps its rule.'
  return byRun('Accuracy by round', runs, columns, [note], { all })
}

/** The diagnoses that occur, in the order in which they are tried. */
export function diagnosesOf(runs: RunResult[]): string[] {
  const found = new Set(runs.flatMap((run) => Object.keys(run.diagnoses)))
  return distinct([...Object.keys(designOf(runs[0]).declared.diagnoses ?? {}), ...found]).filter(
    (diagnosis) => found.has(diagnosis),
  )
}

function diagnosesTable(all: RunResult[]): Table {
  const design = designOf(all[0])
  const pools = Map.groupBy(all, (run) => `${run.series} ${doseOf(run)} ${kindOf(run)}`)
  const rows = Array.from(pools.values(), (members) => ({ ...members[0]!, members }))
  const total = (label: string, of: (run: RunResult) => number): WordedColumn<(typeof rows)[0]> =>
    numberColumn(label, ({ members }) => sumOf(members, of))
  return byRun(
    'Why trials were wrong',
    rows,
    [
      total('Trials', (run) => run.trials),
      ...diagnosesOf(all).map((name) => total(design.wordOutcome(name), (run) => run.diagnoses[name] ?? 0)),
    ],
    [`${wordPooling(all, 'Sum')}Counts of trials.`],
    { all, named: [design.place] },
  )
}

/** What the dose does. */
export const doseTables = (runs: RunResult[]): Table[] => [
  accuracyTable(runs),
  ...(runs.some((run) => run.versusClean) ? [changeTable(runs), consistencyTable(runs)] : []),
]

/** Every table that these runs have something to say in, but that of the runs. */
export const studyTables = (runs: RunResult[]): Table[] =>
  filled([
    ...doseTables(runs),
    roundsTable(runs),
    ...(diagnosesOf(runs).length > 0 ? [diagnosesTable(runs)] : []),
  ])

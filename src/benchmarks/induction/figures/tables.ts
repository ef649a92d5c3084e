import { doseOf, kindOf, placeOf } from '../../../figures/design.ts'
import { wordTally } from '../../../figures/leaderboard.ts'
import { numberColumn, tabulate, type WordedColumn, type Table } from '../../../figures/table.ts'
import * as wording from './wording.ts'
import * as word from '../../../figures/format.ts'
import { caveats, lossNotes } from '../../../figures/notes.ts'
import { ascending, distinct, type Series } from '../../../figures/series.ts'
import type { RunResult, VersusClean } from '../../../stats/results.ts'
import { isPlaced, placementsOf, seriesOf, type Placement } from './series.ts'

const NAMES: WordedColumn<{ series: Series }>[] = [
  { label: 'Model', cell: ({ series }) => series.model },
  { label: 'Dataset', cell: ({ series }) => series.dataset },
  { label: 'Method', cell: ({ series }) => series.method },
]

const CONDITION: WordedColumn<{ run: RunResult }>[] = [
  numberColumn('Noise', ({ run }) => word.ratio(doseOf(run))),
  numberColumn('Position', ({ run }) => wording.position(placeOf(run))),
]

const P_NOTE =
  'p: exact McNemar test against the clean run (with repeats, a sign-flip test over items), Holm-adjusted.'

/** A clean run is in the series of every kind of noise, and has one row. */
export function runRows<Run extends RunResult>(runs: Run[]): { series: Series; run: Run }[] {
  const rows = seriesOf(runs).flatMap((series) =>
    series.runs.map((run) => ({
      series: kindOf(run) ? series : { ...series, method: series.plainMethod },
      run,
    })),
  )
  return Array.from(Map.groupBy(rows, ({ run }) => run).values(), ([first]) => first!)
}

/** One row for each run, with the id that `compare` takes. */
export function runsTable(runs: RunResult[]): Table {
  const any = (test: (run: RunResult) => unknown): boolean => runs.some(test)
  const paired = any((run) => run.versusClean)
  const versus = (
    label: string,
    cell: (pair: VersusClean) => string,
  ): WordedColumn<{ run: RunResult }> | false =>
    paired && numberColumn(label, ({ run }) => (run.versusClean ? cell(run.versusClean) : word.NONE))
  return tabulate(
    'Runs',
    runRows(runs),
    [
      { label: 'Run', cell: ({ run }) => run.id },
      ...NAMES,
      ...CONDITION,
      numberColumn('Correct', ({ run }) => wordTally(run)),
      numberColumn('Accuracy %', ({ run }) => word.percent(run.accuracy)),
      numberColumn('95% interval', ({ run }) => word.range(run.interval)),
      any((run) => run.repeats) && numberColumn('SD', ({ run }) => word.percent(run.repeats?.sd ?? null)),
      versus('Change', ({ change, interval }) => `${word.points(change)} ${word.changeRange(interval)}`),
      versus('p', ({ adjustedPValue }) => word.pValue(adjustedPValue)),
      any((run) => run.failed) && numberColumn('Failed', ({ run }) => word.count(run.failed)),
      any((run) => run.cutOff) &&
        numberColumn('Cut off %', ({ run }) =>
          word.percent(run.trials === 0 ? null : run.cutOff / run.trials),
        ),
    ],
    [
      ...(paired ? [P_NOTE] : []),
      ...(any((run) => run.repeats) ? ['SD: the sample standard deviation of accuracy across repeats.'] : []),
      ...lossNotes(runs),
      ...caveats(runs),
    ],
  )
}

/** The paper's layout: a row for each model, dataset, method and position, and a column for each noise ratio. */
function byRatio(
  { title, cleanLabel }: { title: string; cleanLabel: string },
  runs: RunResult[],
  ratios: number[],
  cell: (run: RunResult) => string,
  notes: string[],
): Table {
  const rows = seriesOf(runs).flatMap((series) => {
    const placements: (Placement | undefined)[] = placementsOf(series.runs)
    return (placements.length > 0 ? placements : [undefined]).map((placement) => ({ series, placement }))
  })
  return tabulate(
    title,
    rows,
    [
      ...NAMES,
      numberColumn('Position', ({ placement }) =>
        placement === 'last' ? placement : wording.position(placement ?? null),
      ),
      ...ratios.map((ratio) =>
        numberColumn(
          ratio === 0 ? cleanLabel : `${word.ratio(ratio)} noise`,
          ({ series, placement }: (typeof rows)[0]) => {
            const run = series.runs.find((one) => doseOf(one) === ratio && isPlaced(one, placement))
            return run ? cell(run) : word.NONE
          },
        ),
      ),
    ],
    [...notes, ...caveats(runs)],
  )
}

export function accuracyTable(runs: RunResult[]): Table {
  const sizes = ascending(runs.map((run) => run.trials))
  const n = sizes.length === 1 ? sizes[0] : `${sizes[0]} to ${sizes.at(-1)}`
  return byRatio(
    { title: 'Accuracy by noise ratio', cleanLabel: 'Clean' },
    runs,
    ascending(runs.map((run) => doseOf(run))),
    (run) =>
      run.accuracy === null
        ? run.failed > 0
          ? 'failed'
          : word.NONE
        : `${word.percent(run.accuracy)} ${word.range(run.interval)}`,
    [
      `Per cent of trials that pass every test, with 95% intervals; n = ${n} in each cell.`,
      ...lossNotes(runs),
    ],
  )
}

function changeTable(runs: RunResult[]): Table {
  return byRatio(
    { title: 'Change from clean', cleanLabel: 'No noise' },
    runs,
    ascending(runs.filter((run) => run.versusClean).map((run) => doseOf(run))),
    ({ versusClean: pair }) =>
      pair
        ? `${word.points(pair.change)} ${word.changeRange(pair.interval)} (p ${word.pValue(pair.adjustedPValue)})`
        : word.NONE,
    ['Percentage points with 95% intervals, on the items that both runs scored.', P_NOTE],
  )
}

export function consistencyTable(runs: RunResult[]): Table {
  const rows = runRows(runs).flatMap((row) =>
    row.run.versusClean ? [{ ...row, pair: row.run.versusClean }] : [],
  )
  const number = (label: string, cell: (pair: VersusClean) => string): WordedColumn<{ pair: VersusClean }> =>
    numberColumn(label, ({ pair }) => cell(pair))
  const hasFloor = rows.some(({ pair }) => pair.consistencyFloor !== null)
  return tabulate(
    'Consistency with the clean run',
    rows,
    [
      ...NAMES,
      ...CONDITION,
      number('Both right', (pair) => word.count(pair.bothRight)),
      number('Broke', (pair) => word.count(pair.onlyFirst)),
      number('Mended', (pair) => word.count(pair.onlySecond)),
      number('Both wrong', (pair) => word.count(pair.bothWrong)),
      number('Consistency', (pair) => word.decimalWithin(pair.consistency, pair.consistencyInterval)),
      hasFloor && number('Floor', (pair) => word.decimal(pair.consistencyFloor)),
      number('Kappa', (pair) => word.decimalWithin(pair.kappa, pair.kappaInterval)),
      number('p', (pair) => word.pValue(pair.adjustedPValue)),
    ],
    [
      'Broke: right when clean, wrong with noise. Mended: the reverse. Consistency: the share of pairs that agree. Brackets hold 95% intervals.',
      ...(hasFloor ? ["Floor: the clean run's consistency with its own repeats."] : []),
      P_NOTE,
      ...caveats(runs),
    ],
  )
}

export function roundsTable(runs: RunResult[]): Table {
  const rows = runRows(runs).filter(({ run }) => run.accuracyByRound)
  const rounds = Math.max(...rows.map(({ run }) => run.accuracyByRound!.length))
  const columns = Array.from({ length: rounds }, (_, round): WordedColumn<{ run: RunResult }> =>
    numberColumn(`Round ${round}`, ({ run }) => word.percent(run.accuracyByRound![round] ?? run.accuracy)),
  )
  const note =
    'Per cent correct, had the method ended after that round. A trial that stopped early keeps its rule.'
  return tabulate('Accuracy by round', rows, [...NAMES, ...CONDITION, ...columns], [note, ...caveats(runs)])
}

/** The diagnoses that occur, in the order in which they are tried. */
export function diagnosesOf(runs: RunResult[]): string[] {
  const found = new Set(runs.flatMap((run) => Object.keys(run.diagnoses)))
  return distinct([...Object.keys(wording.DIAGNOSIS_LABELS), ...found]).filter((diagnosis) =>
    found.has(diagnosis),
  )
}

function diagnosesTable(runs: RunResult[]): Table {
  const rows = seriesOf(runs).flatMap((series) =>
    [...Map.groupBy(series.runs, (run) => doseOf(run))].map(([ratio, members]) => ({
      series,
      ratio,
      members,
    })),
  )
  const total = (label: string, of: (run: RunResult) => number): WordedColumn<{ members: RunResult[] }> =>
    numberColumn(label, ({ members }) => word.count(members.reduce((sum, run) => sum + of(run), 0)))
  return tabulate(
    'Why trials were wrong',
    rows,
    [
      ...NAMES,
      numberColumn('Noise', ({ ratio }) => word.ratio(ratio)),
      total('Trials', (run) => run.trials),
      ...diagnosesOf(runs).map((name) =>
        total(wording.diagnosisLabel(name), (run) => run.diagnoses[name] ?? 0),
      ),
    ],
    ['Counts of trials, over all positions.', ...caveats(runs)],
  )
}

/** Every table that these runs have something to say in. */
export function studyTables(runs: RunResult[]): Table[] {
  return [
    accuracyTable(runs),
    ...(runs.some((run) => run.versusClean) ? [changeTable(runs), consistencyTable(runs)] : []),
    ...(runs.some((run) => run.accuracyByRound) ? [roundsTable(runs)] : []),
    ...(diagnosesOf(runs).length > 0 ? [diagnosesTable(runs)] : []),
    runsTable(runs),
  ]
}

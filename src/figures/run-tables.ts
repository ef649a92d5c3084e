import type { Paired } from '../stats/paired.ts'
import type { RunResult, VersusClean } from '../stats/results.ts'
import { amount, levelCell, range, type Cell } from './cell.ts'
import { designOf, doseOf, placeOf } from './design.ts'
import { originsAmong, tellingFactors } from './factors.ts'
import { caveats, lossNotes } from './notes.ts'
import { distinct } from './series.ts'
import { numberColumn, tabulate, type Table, type WordedColumn } from './table.ts'

/** A table that knows the run behind each row, so that a screen can lead to its trials. */
export interface RunTable<Run extends RunResult = RunResult> extends Table {
  runs: Run[]
}

export type RunColumns<Run = RunResult> = (WordedColumn<Run> | false)[]

export const P_NOTE =
  'p: exact McNemar test against the clean run (with repeats or clusters, a sign-flip test over items), Holm-adjusted.'

export const BOUNDS_NOTE = 'Bounds: the accuracy had all failed trials been wrong, and had all been right.'

export const tally = (of?: Pick<RunResult, 'correct' | 'trials'>): Cell =>
  amount('plain', of?.correct, { of: of?.trials })

/** By dataset and dose, then the best first. */
export function ranked<Run extends RunResult>(runs: Run[], tieBreak: (run: Run) => number = () => 0): Run[] {
  return [...Map.groupBy(runs, ({ dataset }) => dataset).values()].flatMap((members) =>
    members.toSorted(
      (a, b) => doseOf(a) - doseOf(b) || (b.accuracy ?? -1) - (a.accuracy ?? -1) || tieBreak(b) - tieBreak(a),
    ),
  )
}

/** A column for the model, the dataset, the method and all else that tells the runs apart, but those `named`. */
function nameColumns(runs: RunResult[], named: (string | undefined)[]): RunColumns {
  const design = designOf(runs[0])
  const place = runs.some((run) => placeOf(run) !== null) && design.place
  const told = new Set(['model', 'dataset', design.method, place, ...runs.flatMap(tellingFactors(runs))])
  const factors = distinct(runs.flatMap((run) => Object.keys(run.factors))).filter(
    (name) => told.has(name) && !named.includes(name),
  )
  const origins = originsAmong(runs)
  return [
    ...factors.map((name) => ({
      label: design.factor(name).label,
      numeric: runs.some((run) => typeof run.factors[name] === 'number'),
      cell: (run: RunResult) => levelCell(design, name, design.levelOf(run, name)),
    })),
    runs.some((run) => origins(run).length > 0) && {
      label: 'Origin',
      cell: (run) => origins(run).join(', '),
    },
  ]
}

/** A row for each run, under its name among `all`. The factors `named` are those that `columns` show, or pool. */
export function byRun<Run extends RunResult>(
  title: string,
  runs: Run[],
  columns: RunColumns<Run>,
  notes: string[],
  { all = runs, named = [] }: { all?: RunResult[]; named?: (string | undefined)[] } = {},
): RunTable<Run> {
  return {
    ...tabulate<Run>(title, runs, [...nameColumns(all, named), ...columns], [...notes, ...caveats(all)]),
    runs,
  }
}

const versus = (label: string, cell: (pair: VersusClean) => Cell): WordedColumn<RunResult> =>
  numberColumn(label, ({ versusClean }) => (versusClean ? cell(versusClean) : null))

export const changeCell = ({ change, interval }: Paired, p?: number): Cell =>
  amount('percent', change, { interval, p, isChange: true })

export const consistencyCell = ({ consistency, consistencyInterval: interval }: Paired): Cell =>
  amount('decimal', consistency, { interval })

export const kappaCell = ({ kappa, kappaInterval: interval }: Paired): Cell =>
  amount('decimal', kappa, { interval })

const P_COLUMN = versus('p', (pair) => amount('p', pair.adjustedPValue))

/** Without those that count nothing in any of the runs, as queries where no method queries. */
export const measureColumns = (runs: RunResult[]): RunColumns =>
  Object.entries(designOf(runs[0]).declared.measures).map(
    ([name, { label, isMean }]) =>
      !isMean &&
      runs.some((run) => run.trials > 0 && Object(run)[name] !== undefined) &&
      numberColumn(label, (run) => Object(run)[name] ?? null),
  )

/** Each run's score, with the id that `compare` takes. A benchmark may give columns in place of its measures' totals. */
export function runsTable<Run extends RunResult>(
  runs: Run[],
  {
    title = 'Runs',
    own = measureColumns(runs),
    notes = [],
  }: { title?: string; own?: RunColumns<Run>; notes?: string[] } = {},
): RunTable<Run> {
  const any = (field: keyof RunResult): boolean => runs.some((run) => run[field])
  return byRun<Run>(
    title,
    runs,
    [
      numberColumn('Correct', tally),
      numberColumn('Accuracy %', (run) => amount('percent', run.accuracy)),
      numberColumn('95% interval', (run) => range('percent', run.interval)),
      any('repeats') && numberColumn('SD', (run) => amount('percent', run.repeats?.sd)),
      ...(any('versusClean') ? [versus('Change', changeCell), P_COLUMN] : []),
      ...own,
      any('failed') && numberColumn('Failed', (run) => run.failed),
      any('failed') && numberColumn('Bounds', (run) => range('percent', run.accuracyBounds ?? null)),
      any('cutOff') &&
        numberColumn('Cut off %', (run) => amount('percent', run.trials ? run.cutOff / run.trials : null)),
      any('cost') && numberColumn('Cost', (run) => amount('dollars', run.cost)),
      { label: 'Run', cell: (run) => run.id },
    ],
    [
      ...notes,
      ...(any('versusClean') ? [P_NOTE] : []),
      ...(any('repeats')
        ? [
            'Each item counts once, however many of its repeats were scored. SD: the sample standard deviation of accuracy across repeats.',
          ]
        : []),
      ...lossNotes(runs),
      ...(any('failed') ? [BOUNDS_NOTE] : []),
    ],
  )
}

export function consistencyTable<Run extends RunResult>(all: Run[]): RunTable<Run> {
  const runs = all.filter((run) => run.versusClean)
  const hasFloor = runs.some((run) => run.versusClean!.consistencyFloor !== null)
  return byRun<Run>(
    'Consistency with the clean run',
    runs,
    [
      versus('Both right', (pair) => pair.bothRight),
      versus('Broke', (pair) => pair.onlyFirst),
      versus('Mended', (pair) => pair.onlySecond),
      versus('Both wrong', (pair) => pair.bothWrong),
      versus('Consistency', consistencyCell),
      hasFloor && versus('Floor', (pair) => amount('decimal', pair.consistencyFloor)),
      versus('Kappa', kappaCell),
      P_COLUMN,
    ],
    [
      'Broke: right only in the clean run. Mended: the reverse. Consistency: the share of pairs that agree. Brackets hold 95% intervals.',
      ...(hasFloor ? ["Floor: the clean run's consistency with its own repeats."] : []),
      P_NOTE,
    ],
    { all },
  )
}

/** Leaves out the tables that these runs have nothing to say in. */
export const filled = <T extends Table>(tables: T[]): T[] => tables.filter(({ rows }) => rows.length > 0)

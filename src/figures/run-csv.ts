import type { Interval } from '../stats/intervals.ts'
import type { RunResult } from '../stats/results.ts'
import type { CsvRow } from './csv.ts'
import { capital, designOf } from './design.ts'
import { distinct } from './series.ts'

/** Each run as one flat row of unrounded numbers: the fields of its JSON, with those inside others spread out. */
export function runsAsCsv(runs: (RunResult & { panel?: string; ref?: string })[]): CsvRow[] {
  const diagnoses = distinct(
    [designOf(runs[0]).declared, ...runs].flatMap((one) => Object.keys(one.diagnoses ?? {})),
  )
  const { measures } = designOf(runs[0]).declared
  return runs.map(({ series: _series, panel: _panel, ref: _ref, dose: _dose, ...run }) => {
    const { factors, interval, repeats, versusClean: pair, accuracyByRound = [], warnings, ...own } = run
    const { diagnoses: counts, remarks: _remarks, kept: _kept, ...fields } = own
    return {
      ...flat(fields),
      ...ends('interval', interval),
      ...(run.accuracyBounds && ends('accuracyBounds', run.accuracyBounds)),
      repeatMean: repeats?.mean,
      repeatSd: repeats?.sd,
      ...factors,
      ...(pair &&
        flat({ cleanRun: pair.run, ...pair, run: undefined, items: undefined, clusters: undefined })),
      ...ends('change', pair?.interval),
      ...ends('consistency', pair?.consistencyInterval),
      ...ends('kappa', pair?.kappaInterval),
      ...Object.fromEntries(accuracyByRound.map((accuracy, round) => [`round${round}`, accuracy])),
      ...Object.fromEntries(
        diagnoses.filter((name) => !(name in measures)).map((name) => [name, counts[name] ?? 0]),
      ),
      source: run.source,
      reasoningOnly: warnings?.['reasoning-only'] ?? 0,
      rightThoughCutOff: warnings?.['right-though-cut-off'] ?? 0,
    }
  })
}

/** `authors: { human: 3 }` becomes `authorsHuman`. A list has no column. */
function flat(fields: object, prefix = ''): CsvRow {
  const row: CsvRow = {}
  for (const [key, value] of Object.entries(fields)) {
    const name = prefix ? prefix + capital(key) : key
    if (value === undefined || Array.isArray(value)) continue
    Object.assign(row, value && typeof value === 'object' ? flat(value, name) : { [name]: value })
  }
  return row
}

const ends = (name: string, interval?: Interval | null): CsvRow => ({
  [`${name}Low`]: interval?.[0],
  [`${name}High`]: interval?.[1],
})

import { inputError } from '../../base/errors.ts'
import { designOf, fieldOf, type OwnMeasure } from '../../figures/design.ts'
import { oneLine } from '../../figures/format.ts'
import { distinct } from '../../figures/series.ts'
import { tokensIn } from '../../models/prices.ts'
import type { Measure } from '../../stats/contrast.ts'
import { estimateOf, meanOver, tallyItems, type Pooled, type Tallies } from '../../stats/estimator.ts'
import { pairUp, tallyAgreement } from '../../stats/paired.ts'
import type { StoredColumn } from '../../store/columns.ts'
import type { StudyRun } from '../../store/runs.ts'
import type { TrialRow } from '../../store/trials.ts'

/** `counts` are its `measures`, read. */
export type Trial = TrialRow & { cluster?: string; counts?: Record<string, number> }
export type ScoredTrial = Trial & { correct: 0 | 1; credit: number; scorer: string }

/** One run's rows in the table of trials. */
export interface Rows {
  run: StudyRun
  scored: ScoredTrial[]
  /** Those of the clean run that it is paired with. */
  clean?: ScoredTrial[]
  /** What users have added. */
  columns?: StoredColumn[]
}

/** A column of the table of trials. A trial that has no value is left out. */
export interface Column extends Measure {
  tally: (rows: Rows) => Tallies
}

type Valued = number | null | undefined

const column = (
  measure: string,
  noun: string,
  unit: Measure['unit'],
  of: (trial: ScoredTrial, rows: Rows) => Valued,
): Column => ({
  measure,
  noun,
  unit,
  tally: (rows) => tallyItems(rows.scored, (trial) => of(trial, rows) ?? null),
})

export const ACCURACY = column('accuracy', 'accuracy', 'share', ({ correct }) => correct)
const TOKENS = column('tokens', 'the use of tokens', 'tokens', tokensIn)
const COST = column('cost', 'the cost of a trial', 'cost', ({ cost }) => cost)

const BUILT_IN: Column[] = [
  ACCURACY,
  {
    measure: 'consistency',
    noun: 'consistency with the clean run',
    unit: 'share',
    tally: ({ scored, clean = [] }) => tallyAgreement(pairUp(scored, clean)),
  },
  column('credit', 'partial credit', 'share', ({ credit }) => credit),
  TOKENS,
  column('inputTokens', 'the use of input tokens', 'tokens', ({ inputTokens }) => inputTokens),
  column('outputTokens', 'the use of output tokens', 'tokens', ({ outputTokens }) => outputTokens),
  column(
    'reasoningTokens',
    'the use of reasoning tokens',
    'tokens',
    ({ reasoningTokens }) => reasoningTokens,
  ),
  COST,
  column('calls', 'the number of calls', 'number', ({ calls }) => calls),
  column('cutOff', 'the share of cut-off replies', 'share', ({ cutOff }) => cutOff),
]

export const declaredColumn = (name: string, { label, unit }: OwnMeasure): Column =>
  column(
    name,
    `the ${unit === '%' ? 'share' : 'mean'} of “${label}”`,
    unit === '%' ? 'share' : 'number',
    ({ counts }) => counts?.[name],
  )

/** Every measure of these runs. A label has one for each of its values, as `NAME=VALUE`. */
export function columnsOf(runs: Rows[]): Column[] {
  const { measures } = designOf(runs[0]?.run.benchmark).declared
  const diagnoses = distinct(
    runs.flatMap(({ scored }) => distinct(scored.flatMap(({ diagnosis }) => diagnosis ?? []))),
  )
  return [
    ...BUILT_IN,
    ...Object.entries(measures).map(([name, about]) => declaredColumn(name, about)),
    ...diagnoses.map((one) => ({
      ...column(`diagnosis=${one}`, `the share of ${one}`, 'share', ({ diagnosis }) =>
        Number(diagnosis === one),
      ),
      label: { name: 'diagnosis', value: one },
    })),
    ...ownColumnsOf(runs),
  ]
}

/** Of several raters, the first counts. */
const storedAs = (name: string, { columns }: Rows): StoredColumn | undefined =>
  columns?.find((one) => one.name === name)

export function ownColumnsOf(runs: Rows[]): Column[] {
  return distinct(runs.flatMap(({ columns = [] }) => columns.map(({ name }) => name))).flatMap((name) => {
    const stored = runs.flatMap((rows) => storedAs(name, rows) ?? [])
    const judges = distinct(stored.flatMap(({ rater }) => (rater.by === 'model' ? rater.name : [])))
    const own = (
      measure: string,
      noun: string,
      unit: Measure['unit'],
      of: (value: unknown) => number,
    ): Column => ({
      ...column(measure, oneLine(noun), unit, ({ id }, rows) => {
        const value = storedAs(name, rows)?.values.get(id)
        return value === undefined ? null : of(value)
      }),
      judge: judges.join(' and ') || undefined,
    })
    if (stored.every(({ kind }) => kind === 'truth'))
      return own(name, `the share of ${name}`, 'share', Number)
    if (stored.every(({ kind }) => kind !== 'label')) return own(name, name, 'number', Number)
    const values = distinct(
      stored.flatMap((one) => distinct(Array.from(one.values.values(), String))),
    ).toSorted()
    return values.map((value) => ({
      ...own(`${name}=${value}`, `the share of ${name} “${value}”`, 'share', (one) =>
        Number(String(one) === value),
      ),
      label: { name, value },
    }))
  })
}

const MOST_LISTED = 12

export function columnNamed(columns: Column[], typed: string): Column {
  const names = [typed, typed === 'correct' ? ACCURACY.measure : fieldOf(typed.replaceAll('-', '_'))]
  const found = names.map((name) => columns.find(({ measure }) => measure === name)).find(Boolean)
  if (found) return found
  const [name] = typed.split('=')
  const values = columns.flatMap(({ label }) => (label && label.name === name ? oneLine(label.value) : []))
  if (values.length > 0)
    throw inputError(
      `${name} is a label. Name one of its values, as in ${name}=${values[0]}. They are: ${values.slice(0, MOST_LISTED).join(', ')}${values.length > MOST_LISTED ? ', …' : '.'}`,
    )
  const known = distinct(columns.map(({ measure, label }) => (label ? `${label.name}=VALUE` : measure)))
  throw inputError(`There is no measure called "${typed}". Use one of: ${known.join(', ')}.`)
}

/** A share's tallies, had all the failed trials had this value. */
export function withFailed(tallies: Tallies, failed: Trial[], value: number): Tallies {
  const filled = new Map(tallies)
  for (const { item, cluster } of failed) {
    const { total = 0, trials = 0 } = filled.get(item) ?? {}
    filled.set(item, { total: total + value, trials: trials + 1, cluster })
  }
  return filled
}

export const estimate = ({ tally, unit }: Column, runs: Rows[]): Pooled | undefined =>
  estimateOf(runs.map(tally), unit === 'share')

/** The accuracy had every trial ended after each round. A trial that ended earlier keeps its last rule. */
export function estimateRounds(runs: Rows[]): Pooled[] {
  const longest = ({ scored }: Rows): number =>
    scored.reduce((most, { byRound }) => Math.max(most, byRound?.length ?? 0), 0)
  return Array.from({ length: Math.max(...runs.map(longest)) }, (_, round) => {
    const correctThen = ({ byRound }: ScoredTrial): number | null =>
      byRound ? Number(byRound[round] ?? byRound.at(-1)) : null
    return estimateOf(runs.map(({ scored }) => tallyItems(scored, correctThen)))!
  })
}

export const usagePerTrial = (runs: Rows[]): Record<'tokensPerTrial' | 'costPerTrial', number | null> => ({
  tokensPerTrial: meanOver(runs.map(TOKENS.tally)),
  costPerTrial: meanOver(runs.map(COST.tally)),
})

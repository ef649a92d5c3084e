import type { Span, Amounts, Estimate } from '../stats/estimates.ts'
import type { Spent } from '../store/ledger.ts'
import { count, dollars, modelName, NONE, span } from './format.ts'
import { tabulate, type Table } from './table.ts'

/** Tokens are estimated, so more digits would mislead. */
export const roughly = (value: number): string =>
  value.toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 2 })

export function wordCost({ cost }: Pick<Amounts, 'cost'>): string {
  return cost === null ? 'Unknown' : cost[1] === 0 ? 'Free' : span(cost, dollars)
}

export function wordPaid({ paid, unpriced }: Spent): string {
  if (!unpriced) return dollars(paid)
  return paid === 0 ? 'Unknown' : `${dollars(paid)} + unknown`
}

/** What a study's ledger says, as sentences. */
export function wordSpent({ paid, reserved, unpriced }: Spent): string {
  const held = reserved > 0 ? `, and ${dollars(reserved)} is held for calls whose replies have not come` : ''
  const known = unpriced && paid + reserved === 0 ? [] : [`It has paid ${dollars(paid)}${held}.`]
  const unknown = unpriced
    ? [`What it has paid for ${unpriced.join(', ')} is unknown until a price is set.`]
    : []
  return [...known, ...unknown].join(' ')
}

export function estimateTable({ models }: Estimate): Table {
  const tokens = (amount: Span): string => (amount[1] === 0 ? NONE : span(amount, roughly))
  return tabulate('', models, [
    { label: 'Model', cell: modelName },
    { label: 'Calls', numeric: true, cell: ({ calls }) => span(calls) },
    { label: 'Tokens in', numeric: true, cell: ({ inputTokens }) => tokens(inputTokens) },
    { label: 'Tokens out', numeric: true, cell: ({ outputTokens }) => tokens(outputTokens) },
    { label: 'Cost', numeric: true, cell: wordCost },
  ])
}

/** What a study would pay for more than once, if anything. */
export function wordIdentical({ atTemperatureZero, calls }: Estimate): string[] {
  const { requests, different, isSample } = atTemperatureZero
  if (requests === different || calls[1] === 0) return []
  return [
    `At temperature 0, ${count(requests - different)} of ${isSample ? 'a sample of' : 'the'} ${count(requests)} opening requests ` +
      `are identical to another for the same item (${count(different)} different). Each is paid for, and will get much the same reply.`,
  ]
}

/** How far to trust the figures. */
export function estimateNotes({ models, costAtLimit }: Estimate): string[] {
  const paid = models.filter(({ baseline, calls }) => !baseline && calls[1] > 0)
  const names = (some: typeof models): string => some.map(({ model }) => model).join(', ')
  const unpriced = paid.filter(({ cost }) => cost === null)
  const guessed = paid.filter(({ measured }) => !measured)
  return [
    unpriced.length > 0 &&
      `No price is known for ${names(unpriced)}. Set one on the Models screen, or as price in the config file.`,
    guessed.length > 0 &&
      `The length of replies is a guess for ${names(guessed)}; a reasoning model may write far more. Once a few items have run, it is measured.`,
    costAtLimit && `If every reply ran to its token limit, the cost would be ${dollars(costAtLimit)}.`,
  ].filter((note) => typeof note === 'string')
}

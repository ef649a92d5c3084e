import { canonicalJson } from '../base/hash.ts'
import { costOf, inBatches } from '../models/prices.ts'
import type { Price, Tokens } from '../models/types.ts'
import { reservedInBatches } from './batches.ts'
import { shareableModel } from './shareable.ts'
import type { Workspace } from './workspace.ts'

/**
 * The one record of what each study has sent. It holds tokens, and not dollars, so a price that is added or
 * corrected later applies to all of it.
 */

/** Money is summed in whole billionths of a dollar, so that sums are exact. */
export const NANO = 1e9

/** Where tokens are entered. */
export interface Account {
  study: string
  /** One start of the study, which alone writes these rows. So ledgers merge, and count each start once. */
  origin: string
  /** Its identity, as runs store it. */
  model: string
  isBatched: boolean
}

export interface Spent {
  /** For the replies that came. */
  paid: number
  /** The most that calls may cost whose replies are awaited, or were lost. */
  reserved: number
  /** The models that are left out, as their price is unknown. */
  unpriced?: string[]
}

/** Adds a call's tokens or, with a `sign` of -1, takes them off. A study that has been deleted has no ledger. */
export function addTokens(
  workspace: Workspace,
  account: Account,
  kind: 'paid' | 'reserved',
  { input, output, cachedInput = 0, cacheWrite = 0 }: Tokens,
  sign: 1 | -1 = 1,
): void {
  workspace.run(
    `INSERT INTO ledger (study, origin, model, is_batched, kind, entries, input, output, cached_input, cache_write)
     SELECT id, @origin, @model, @isBatched, @kind, 1, @sign * @input, @sign * @output, @sign * @cachedInput,
            @sign * @cacheWrite
     FROM studies WHERE id = @study
     ON CONFLICT DO UPDATE SET entries = entries + 1, input = input + excluded.input, output = output + excluded.output,
       cached_input = cached_input + excluded.cached_input, cache_write = cache_write + excluded.cache_write`,
    {
      ...account,
      isBatched: Number(account.isBatched),
      kind,
      sign,
      input: Math.round(input),
      output: Math.round(output),
      cachedInput: Math.round(cachedInput),
      cacheWrite: Math.round(cacheWrite),
    },
  )
}

/** A judge's account has one price, for all its rows. */
const JUDGE = 'judge'

/** A study's name and price for each model, by its identity. */
export type Prices = Map<string, { name: string; price: Price | null }>

export function pricesOf(workspace: Workspace, study: string): Prices {
  const rows = workspace.parsed<{ model: string; name: string; price: Price | null }>(
    ['price'],
    `SELECT model, model_name AS name, max(price) AS price FROM study_runs JOIN runs ON id = run
     WHERE study = @study GROUP BY model
     UNION ALL SELECT '${JUDGE}', name, spec ->> 'price' FROM studies WHERE id = @study AND judged IS NOT NULL`,
    { study },
  )
  // The rows that a bundle brought name a model in its shareable form.
  return new Map(
    rows.flatMap(({ model, name, price }) =>
      [model, model === JUDGE ? model : canonicalJson(shareableModel(JSON.parse(model)))].map(
        (form) => [form, { name, price }] as const,
      ),
    ),
  )
}

export const nanoCost = (price: Price | null, tokens: Tokens): number =>
  Math.round((costOf(price, tokens) ?? 0) * NANO)

/** In billionths of a dollar. */
export function ledgerOf(workspace: Workspace, study: string, prices = pricesOf(workspace, study)): Spent {
  type Row = Tokens & { model: string; isBatched: number; kind: 'paid' | 'reserved'; carried: number }
  const rows = workspace.all<Row>(
    `SELECT model, is_batched AS isBatched, kind, sum(input) AS input, sum(output) AS output,
            sum(cached_input) AS cachedInput, sum(cache_write) AS cacheWrite, sum(carried) AS carried
     FROM ledger WHERE study = ? GROUP BY model, is_batched, kind`,
    study,
  )
  const spent = { paid: 0, reserved: reservedInBatches(workspace, study) }
  const unpriced = new Set<string>()
  for (const row of rows) {
    const { name, price = null } = prices.get(row.model) ?? prices.get(JUDGE) ?? {}
    if (name && !price && row.input + row.output > 0) unpriced.add(name)
    spent[row.kind] += row.carried + nanoCost(price && row.isBatched ? inBatches(price) : price, row)
  }
  return unpriced.size > 0 ? { ...spent, unpriced: [...unpriced].toSorted() } : spent
}

/** In dollars: what the study itself has sent, over all its resumes. */
export function spentBy(workspace: Workspace, study: string): Spent {
  const spent = ledgerOf(workspace, study)
  return { ...spent, paid: spent.paid / NANO, reserved: spent.reserved / NANO }
}

import type { Random } from '../../../base/random.ts'
import type { SolveContext } from '../../../engine/contract/benchmark.ts'
import { excerpt } from '../../../figures/format.ts'
import { parseValue, valueToJson, valueWritten } from '../../../files/exact-json.ts'
import { equal, type Example, type Value } from '../../../python/value.ts'
import { keyOfValue } from '../check.ts'
import { valueIn } from '../examples/by-rule.ts'
import { keyOfItem } from '../examples/draw.ts'
import { repeatedWords, spoilerFor } from '../examples/wrong.ts'
import type { Answer, Item, Puzzle, Query, Rules, Settings, Shown } from '../types.ts'

/** A query or an answer may have this many characters, or several times as many as the longest example. */
const LONGEST = { characters: 2000, examples: 4 }
const KEPT_OF_A_HUGE_QUERY = 60

/** Undefined in a run that does not query. */
export const hiddenOf = (item: Item, { oracles }: Settings): Puzzle['hidden'] =>
  oracles && { code: oracles[keyOfItem(item)]!, train: item.train }

/** Answers one trial's queries. Of all that it holds, only the answers may reach a model or a user's file. */
export class Oracle {
  readonly asked: Query[] = []
  readonly longest: number
  readonly #hidden: NonNullable<Puzzle['hidden']>
  readonly #settings: Settings
  readonly #context: SolveContext
  readonly #lies: number[]

  constructor({ examples, hidden }: Puzzle, settings: Settings, context: SolveContext) {
    const lengths = examples.map(({ input, output }) => valueToJson([input, output]).length)
    this.longest = Math.max(LONGEST.characters, LONGEST.examples * Math.max(...lengths))
    this.#hidden = hidden!
    this.#settings = settings
    this.#context = context
    this.#lies = placesOfLies(settings, context.random.stream('lies'))
  }

  get left(): number {
    return this.#settings.queries! - this.asked.length
  }

  /** Takes an input in Python or JSON. Whatever comes of it, it costs one query. */
  async ask(written: string, step?: string): Promise<Query> {
    const value = written.length > this.longest ? undefined : valueWritten(written)
    // As a dataset would hold it, or a test's list could be asked about as a tuple, and still count.
    const answered =
      value === undefined
        ? { input: excerpt(written, KEPT_OF_A_HUGE_QUERY), isUnread: true }
        : await this.#answer(parseValue(valueToJson(value)))
    this.asked.push({ ...answered, step })
    return this.asked.at(-1)!
  }

  async #answer(input: Value): Promise<Query> {
    const { code, train } = this.#hidden
    const place = this.asked.length
    // A job of its own, since a job gives up after a few timeouts.
    const [outcome] = await this.#context.execute(code, [input])
    const output = valueIn(outcome!, this.#settings.task)
    if (output === undefined || valueToJson(output).length > this.longest) return { input }
    if (!this.#lies.includes(place)) return { input, output }
    const spoil = spoilerFor(train, repeatedWords(train.normal.map((example) => example.output)))
    const lie = spoil('near', { input, output }, this.#context.random.stream('lie', place))
    return { ...lie, truth: { output } }
  }
}

/**
 * The start of one shuffle, so a higher share keeps the places of a lower one. A count that is not whole is rounded
 * up or down at random, which keeps the share over a run.
 */
export function placesOfLies(
  { queries = 0, queryNoise = 0 }: Pick<Settings, 'queries' | 'queryNoise'>,
  random: Random,
): number[] {
  const count = Math.floor(Number((queries * queryNoise).toFixed(6)) + random.fraction())
  return random.shuffle([...Array.from({ length: queries }).keys()]).slice(0, count)
}

/** The first `nTest` tests, without those that were queried. */
export const testsThatCount = ({ test }: Item, answer: Answer | null, { nTest }: Rules): Example[] =>
  test
    .slice(0, nTest)
    .filter(({ input }) => !answer?.queries?.some((query) => !query.isUnread && equal(query.input, input)))

/** The queries that got an output, as further examples. */
export const answeredOf = ({ queries = [] }: Answer): Shown[] =>
  queries.flatMap(({ input, output, truth }) =>
    output === undefined ? [] : { input, output, kind: truth ? 'noise' : 'normal' },
  )

export function measuresOf({ queries }: Answer): Record<string, number> | undefined {
  if (!queries) return undefined
  const read = queries.filter(({ isUnread }) => !isUnread).map(({ input }) => keyOfValue(input))
  return { queries: queries.length, repeatedQueries: read.length - new Set(read).size }
}

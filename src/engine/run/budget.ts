import { randomUUID } from 'node:crypto'
import { Fault } from '../../base/errors.ts'
import { canonicalJson } from '../../base/hash.ts'
import { term } from '../../base/terms.ts'
import { ProviderError } from '../../models/faults.ts'
import { inBatches } from '../../models/prices.ts'
import { tokenLimit } from '../../models/token-limit.ts'
import type { ModelIdentity, Price, Provider, Reply, Request, Tokens } from '../../models/types.ts'
import {
  addTokens,
  ledgerOf,
  NANO,
  nanoCost,
  pricesOf,
  type Account,
  type Prices,
} from '../../store/ledger.ts'
import { workspaceFault, type Workspace } from '../../store/workspace.ts'

/** What a chat template may add to a request, and to each message. */
const TEMPLATE_TOKENS = 64
const TOKENS_AROUND_A_MESSAGE = 16

/** The next call might cost more than the budget has left. Its trial is not failed: it has not been tried. */
export class BudgetSpent extends Fault {
  override readonly name = 'BudgetSpent'
}

/** Counts the tokens of one model's calls, live or in batches, for the ledger. */
export class Meter {
  /** With the study that pays, its account. */
  readonly account: Omit<Account, 'study'>
  readonly #price: Price | null
  readonly #model: string
  /** The most by which the server has counted above our bound, as one does that adds a prompt of its own. */
  readonly #excess = { input: 0, output: 0 }

  constructor(model: ModelIdentity, price: Price | null, { isBatched }: { isBatched: boolean }) {
    this.account = { origin: randomUUID(), model: canonicalJson(model), isBatched }
    this.#price = price && isBatched ? inBatches(price) : price
    this.#model = 'model' in model ? model.model : ''
  }

  /** The dearest that a call can turn out. */
  most(request: Request): Tokens {
    const bound = this.#bound(request)
    const input = bound.input + this.#excess.input
    const { input: rate = 0, cache_write = rate } = this.#price ?? {}
    return { input, output: bound.output + this.#excess.output, cacheWrite: cache_write > rate ? input : 0 }
  }

  /** In billionths of a dollar. */
  mostCost(request: Request): number {
    return nanoCost(this.#price, this.most(request))
  }

  /** A request whose room is lowered, as far as it may be, to what so many billionths of a dollar pay for. */
  within(request: Request, left: number): Request {
    const room = request.hints?.room
    const short = room ? this.mostCost(request) - left : 0
    if (!room || short <= 0) return request
    const perToken = nanoCost(this.#price, { input: 0, output: 1e6 }) / 1e6
    const tokens = Math.max(room.least, room.tokens - Math.ceil((short + 1) / perToken))
    return { ...request, hints: { ...request.hints, room: { ...room, tokens } } }
  }

  /** A reply whose tokens were not counted is taken to have used the most that it could. */
  used(request: Request, { usage }: Reply): Tokens {
    if (!usage) return this.most(request)
    const bound = this.#bound(request)
    for (const side of ['input', 'output'] as const)
      this.#excess[side] = Math.max(this.#excess[side], usage[side] - bound[side])
    return usage
  }

  /** No tokenizer makes more than a token of a byte. */
  #bound(request: Request): Tokens {
    const input = request.messages.reduce(
      (sum, { content }) => sum + Buffer.byteLength(content) + TOKENS_AROUND_A_MESSAGE,
      TEMPLATE_TOKENS,
    )
    const replies = Number(request.extraBody?.n) || 1
    return { input, output: replies * tokenLimit(this.#model, request) }
  }
}

/** Keeps a study within its budget. Each call is entered in the ledger at the most that it can cost before it is sent, and corrected after. */
export class Budget {
  readonly study: string
  readonly #workspace: Workspace
  readonly #dollars: number | undefined
  readonly #prices: Prices
  #holds = 0
  #released = Promise.withResolvers<void>()

  constructor(workspace: Workspace, study: string, dollars: number | undefined) {
    this.#workspace = workspace
    this.study = study
    this.#dollars = dollars
    this.#prices = pricesOf(workspace, study)
  }

  get left(): number {
    if (this.#dollars === undefined) return Infinity
    const { paid, reserved } = ledgerOf(this.#workspace, this.study, this.#prices)
    return Math.max(0, Math.round(this.#dollars * NANO) - paid - reserved)
  }

  /** Starts `work` once `most` fits, with nothing in between. It waits while other work may yet give some back. */
  async spend<T>(most: () => number, stop: AbortSignal, work: () => Promise<T>): Promise<T> {
    while (most() > this.left) {
      if (this.#holds === 0) throw this.#shortOf(most())
      await this.#released.promise
      stop.throwIfAborted()
    }
    this.#holds++
    try {
      return await work()
    } finally {
      this.#holds--
      this.#released.resolve()
      this.#released = Promise.withResolvers()
    }
  }

  /** A provider whose every attempt is within the budget. */
  guard(provider: Provider, meter: Meter, stop: AbortSignal): Provider {
    const account = { ...meter.account, study: this.study }
    const attempt = async (request: Request, signal?: AbortSignal): Promise<Reply> => {
      const reserved = meter.most(request)
      const reserve = (): void => addTokens(this.#workspace, account, 'reserved', reserved)
      // A budget must count the calls that a power cut finds in flight.
      if (this.#dollars === undefined) reserve()
      else this.#workspace.writeDurably(reserve)
      try {
        const reply = await provider.complete(request, signal)
        this.#settle(account, reserved, meter.used(request, reply))
        return reply
      } catch (error) {
        if (error instanceof ProviderError && (error.usage || !error.mayBeCharged))
          this.#settle(account, reserved, error.usage)
        throw error
      }
    }
    return {
      complete: (request, signal) => {
        let fitted = request
        const most = (): number => {
          // Calls in flight give most of their reservations back, so room is not cut short for their sake.
          fitted = this.#holds > 0 ? request : meter.within(request, this.left)
          return meter.mostCost(fitted)
        }
        return this.spend(most, stop, () => attempt(fitted, signal))
      },
    }
  }

  #settle(account: Account, reserved: Tokens, used?: Tokens): void {
    try {
      this.#workspace.write(() => {
        addTokens(this.#workspace, account, 'reserved', reserved, -1)
        if (used) addTokens(this.#workspace, account, 'paid', used)
      })
    } catch (error) {
      // The reply must still be kept, and the reservation that stays errs on the safe side.
      if (!workspaceFault(error, this.#workspace.path)) throw error
    }
  }

  #shortOf(needed: number): BudgetSpent {
    const { paid, reserved } = ledgerOf(this.#workspace, this.study, this.#prices)
    const word = (amount: number): string =>
      `$${(amount / NANO).toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: amount < NANO / 100 ? 6 : 3 })}`
    const held = reserved > 0 ? `, ${word(reserved)} is held for calls whose replies have not come,` : ','
    return new BudgetSpent(
      `The budget of ${word(this.#dollars! * NANO)} is used up: ${word(paid)} is paid${held} and the next call could cost ${word(needed)} at its token limit. Resume with ${term('higherBudget')}.`,
    )
  }
}

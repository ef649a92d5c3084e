import { randomInt } from 'node:crypto'
import { z } from 'zod'
import { inputError, RulelabError, TrialFault } from '../../../base/errors.ts'
import type { Execute } from '../../../engine/contract/benchmark.ts'
import { statementsOf } from '../../../python/source.ts'
import type { Sandbox } from '../../../sandbox/types.ts'
import type { Dataset } from '../../../store/records.ts'
import type { Workspace } from '../../../store/workspace.ts'
import { play } from '../game.ts'
import { budgetOf, narrowed, splitNamed } from '../load.ts'
import { consult, isOnBoard } from '../oracle.ts'
import { parseAction } from '../parse.ts'
import { readPrompts, showInput } from '../prompts.ts'
import { score } from '../score.ts'
import { arityOf, parametersOf, type Board, type Evidence, type Item } from '../types.ts'
import { isRevealed, MARKING, savePlayed } from './person.ts'

/** `number` counts from 1. Without it, a rule that has not been played is drawn, while there is one. */
export const gameRequest = z.object({ split: z.string(), seed: z.int(), number: z.int().min(1).optional() })

/** As in "1,500, 2000" and "1,000,5". In "100,200,300" nothing suggests it. */
const groupsThousands = (text: string): boolean =>
  /\d,0\d\d\b/.test(text) || (/\d,\d{3}\b/.test(text) && /[\d,;]\s+[+-]?\d/.test(text))

/** All that a player may know before the guess. */
export interface GameInPlay {
  split: string
  number?: number
  board: Board
  parameters: string
  budget: number
  tests: Evidence[]
  /** An earlier game has revealed its rule. */
  isPractice: boolean
}

/** One game of a person's. The rule stays in this process, and the models' referee and judge settle it. */
export class PersonGame {
  readonly #workspace: Workspace
  readonly #sandbox: Sandbox
  readonly #dataset: Dataset<Item>
  readonly #ordinal: number
  readonly #known: GameInPlay
  #state: 'waiting' | 'busy' | 'over' = 'waiting'

  constructor(workspace: Workspace, sandbox: Sandbox, { split, seed, number }: z.infer<typeof gameRequest>) {
    const dataset = splitNamed(split, seed)
    const { board } = narrowed(dataset, [number ?? 1]).entries[0]!.item
    const unseen = dataset.entries.flatMap((entry, i) => (isRevealed(workspace, entry) ? [] : i))
    const drawn = unseen.length > 0 ? unseen[randomInt(unseen.length)]! : randomInt(dataset.entries.length)
    this.#workspace = workspace
    this.#sandbox = sandbox
    this.#dataset = dataset
    this.#ordinal = number === undefined ? drawn : number - 1
    this.#known = {
      split: dataset.name,
      number,
      board,
      parameters: parametersOf(board),
      budget: budgetOf(board),
      tests: [],
      isPractice: !unseen.includes(this.#ordinal),
    }
  }

  /** Null once it has ended. */
  get view(): GameInPlay | null {
    return this.#state === 'over' ? null : this.#known
  }

  /** Text that is not a valid test is refused, and costs none. */
  test(text: string): Promise<void> {
    return this.#move(async () => {
      const { board, budget, tests } = this.#known
      if (tests.length >= budget) throw inputError('No test is left. Make your guess.')
      if (groupsThousands(text))
        throw inputError('Write 1000 for 1,000, and put a space after each comma between numbers.')
      const action = parseAction(`Test Case: ${text}`, arityOf(board))
      if (action.kind !== 'test')
        throw inputError(
          arityOf(board) === 1
            ? 'A test is one number, such as 12.'
            : 'A test is three numbers, such as 2, 4, 6.',
        )
      if (!isOnBoard(board, action.input)) throw inputError('These rules take whole numbers from 1 to 100.')
      tests.push({ input: action.input, result: await consult(this.#item, action.input, this.#execute) })
    })
  }

  /** Ends and stores the game. Null gives up. A guess that cannot run is handed back, as it tells nothing of the rule. */
  guess(text: string | null): Promise<ReturnType<typeof savePlayed>> {
    return this.#move(async () => {
      const [item, { board, budget, parameters, tests }] = [this.#item, this.#known]
      const settings = { board, budget, lieRate: 0, templates: readPrompts() }
      const replies = tests.map(({ input }) => `Test Case: ${showInput(input)}`)
      if (text !== null) {
        const code = /^\s*lambda\b/.test(text) ? text : `lambda ${parameters}: ${text}`
        await checkGuess(code, this.#sandbox)
        replies.push(`Final Guess: ${code}`)
      }
      const moves = replies.values()
      const refereed = await play({ ...item, lies: [] }, settings, {
        ask: async () => ({ text: moves.next().value ?? '', finish: 'stop' }),
        execute: this.#execute,
      })
      // Giving up sends the referee empty replies, which are not stored as turns.
      const answer = { ...refereed, turns: refereed.turns.slice(0, replies.length), testsUsed: tests.length }
      const solved = { item, settings, drawn: { lies: [] }, answer }
      const verdict = await score(solved, MARKING, this.#sandbox)
      const { judgement } = verdict.detail
      if (text !== null && (!judgement || judgement.verdict === 'invalid')) {
        const reason = judgement?.error?.replace(/ \(line \d+\)$/, '') ?? 'it is no lambda'
        throw inputError(`This guess does not run: ${reason}. Write a Python condition, such as x > 0.`)
      }
      const address = savePlayed(this.#workspace, this.#dataset, this.#ordinal, solved, verdict)
      this.#state = 'over'
      return address
    })
  }

  get #item(): Item {
    return this.#dataset.entries[this.#ordinal]!.item
  }

  readonly #execute: Execute = (code, inputs) => this.#sandbox.run({ code, inputs, scoring: 'standard' })

  async #move<T>(make: () => Promise<T>): Promise<T> {
    if (this.#state !== 'waiting')
      throw inputError(
        this.#state === 'over' ? 'This game has ended.' : 'Your last move is still being answered.',
      )
    this.#state = 'busy'
    try {
      return await make()
    } catch (error) {
      if (!(error instanceof TrialFault)) throw error
      // The fault's own words may quote the hidden rule.
      const message = 'The hidden rule could not be computed, so this move did not count. Try it again.'
      throw new RulelabError('sandbox', message, { cause: error })
    } finally {
      if (this.#state === 'busy') this.#state = 'waiting'
    }
  }
}

/** The first of some names that means nothing to a guess, which has Python's own and those of `math`. */
const UNKNOWN_NAME = `import builtins, math
def fn(names):
    return next((name for name in names if name not in ["math", *dir(math), *dir(builtins)]), "")`

/** The referee reads as much of a model's guess as it can. A person gets the chance to mend theirs. */
async function checkGuess(code: string, sandbox: Sandbox): Promise<void> {
  const [statement, more] = statementsOf(code.trim())
  if (more || statement?.errorAt !== undefined)
    throw inputError(
      'This guess does not run: it is not one Python expression. Check its brackets and operators.',
    )
  const [unknown] = await sandbox.run({
    code: UNKNOWN_NAME,
    inputs: [[...(statement?.uses ?? [])]],
    scoring: 'standard',
  })
  if (unknown?.status === 'ok' && typeof unknown.value === 'string' && unknown.value)
    throw inputError(`This guess does not run: name '${unknown.value}' is not defined. Check its spelling.`)
}

import { randomInt } from 'node:crypto'
import { z } from 'zod'
import { inputError, RulelabError, TrialFault } from '../../../base/errors.ts'
import type { Execute } from '../../../engine/contract/benchmark.ts'
import { statementsOf } from '../../../python/source.ts'
import type { Sandbox } from '../../../sandbox/types.ts'
import type { Dataset } from '../../../store/records.ts'
import type { Workspace } from '../../../store/workspace.ts'
import { play } from '../game.ts'
import { budgetOf } from '../load.ts'
import { narrowed, splitNamed } from '../rule-sets.ts'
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

interface StoredGame {
  known: GameInPlay
  split: string
  seed: number
  ordinal: number
  /** The user's own rules, which may be replaced or removed in mid-game. */
  added?: Dataset<Item>
}

/**
 * The game that a person is playing. It is stored after each move, so that no restart gives its tests back. The rule
 * never reaches the page, and the models' referee and judge settle it.
 */
export class PersonGame {
  readonly #workspace: Workspace
  readonly #sandbox: Sandbox
  #isBusy = false

  constructor(workspace: Workspace, sandbox: Sandbox) {
    this.#workspace = workspace
    this.#sandbox = sandbox
  }

  /** A second window joins the game that is under way, and does not throw it away. */
  start({ split, seed, number }: z.infer<typeof gameRequest>): this {
    const dataset = splitNamed(split, seed)
    const { board } = narrowed(dataset, [number ?? 1]).entries[0]!.item
    const unseen = dataset.entries.flatMap((entry, i) => (isRevealed(this.#workspace, entry) ? [] : i))
    const drawn = unseen.length > 0 ? unseen[randomInt(unseen.length)]! : randomInt(dataset.entries.length)
    const ordinal = number === undefined ? drawn : number - 1
    const known = {
      split: dataset.name,
      number,
      board,
      parameters: parametersOf(board),
      budget: budgetOf(board),
      tests: [],
      isPractice: !unseen.includes(ordinal),
    }
    const added = dataset.origin === 'bundled' ? undefined : { ...dataset, path: undefined }
    const game = JSON.stringify({ known, split, seed, ordinal, added } satisfies StoredGame)
    this.#workspace.write(() => this.#workspace.insert('games_in_play', { benchmark: 'wilt', game }))
    return this
  }

  /** Null while none is under way. */
  get view(): GameInPlay | null {
    return this.#stored?.known ?? null
  }

  /** Text that is not a valid test is refused, and costs none. */
  test(text: string): Promise<void> {
    return this.#move(async (game, { entries }) => {
      const { board, budget, tests } = game.known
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
      const result = await consult(entries[game.ordinal]!.item, action.input, this.#execute)
      const known = { ...game.known, tests: [...tests, { input: action.input, result }] }
      this.#workspace.write(() => {
        this.#take(game)
        const next = JSON.stringify({ ...game, known })
        this.#workspace.insert('games_in_play', { benchmark: 'wilt', game: next })
      })
    })
  }

  /** Ends and stores the game. Null gives up. A guess that cannot run is handed back, as it tells nothing of the rule. */
  guess(text: string | null): Promise<ReturnType<typeof savePlayed>> {
    return this.#move(async (game, dataset) => {
      const [{ item }, { board, budget, parameters, tests }] = [dataset.entries[game.ordinal]!, game.known]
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
      return this.#workspace.write(() => {
        this.#take(game)
        return savePlayed(this.#workspace, dataset, game.ordinal, solved, verdict)
      })
    })
  }

  get #stored(): StoredGame | undefined {
    const game = this.#workspace.value<string>("SELECT game FROM games_in_play WHERE benchmark = 'wilt'")
    return game === undefined ? undefined : JSON.parse(game)
  }

  /** Removes the game as a move found it. Another process may have moved since. */
  #take(game: StoredGame): void {
    if (!this.#workspace.has('DELETE FROM games_in_play WHERE game = ? RETURNING 1', JSON.stringify(game)))
      throw inputError('The game went on in another window, so this move did not count.')
  }

  readonly #execute: Execute = (code, inputs) => this.#sandbox.run({ code, inputs, scoring: 'standard' })

  async #move<T>(make: (game: StoredGame, dataset: Dataset<Item>) => Promise<T>): Promise<T> {
    const game = this.#stored
    if (!game) throw inputError('No game is under way. Start one.')
    if (this.#isBusy) throw inputError('Your last move is still being answered.')
    this.#isBusy = true
    try {
      return await make(game, game.added ?? splitNamed(game.split, game.seed))
    } catch (error) {
      if (!(error instanceof TrialFault)) throw error
      // The fault's own words may quote the hidden rule.
      const message = 'The hidden rule could not be computed, so this move did not count. Try it again.'
      throw new RulelabError('sandbox', message, { cause: error })
    } finally {
      this.#isBusy = false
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

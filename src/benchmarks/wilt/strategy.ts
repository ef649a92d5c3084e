import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import type { SolveContext } from '../../engine/contract/benchmark.ts'
import { FileLab, runFile, type Exchange } from '../../engine/scripts/runner.ts'
import { tryWithStandIn, type StandInTrial } from '../../engine/scripts/stand-in.ts'
import { answerOf } from '../../models/reply.ts'
import type { Value } from '../../python/value.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import { consult, isOnBoard, program } from './oracle.ts'
import { parseAction } from './parse.ts'
import { openingOf } from './prompts.ts'
import { readTest } from './read/test.ts'
import { arityOf, evidenceOf, parametersOf } from './types.ts'
import type { Action, Answer, Puzzle, Settings, Turn } from './types.ts'

/** A strategy of the user's, in Python. Its half of the work is `resources/sandbox/strategy.py`. */

export async function playOwn(puzzle: Puzzle, settings: Settings, context: SolveContext): Promise<Answer> {
  const lab = new StrategyLab(puzzle, settings, context)
  const [returned] = await runFile(settings.strategy!, [lab])
  return lab.answerOf(returned!)
}

/** Replies in a row whose tests were not played, after which the stand-in guesses. */
const PATIENCE = 5

/** The stand-in tests for as long as it may, so that the calls are those of a whole game. The rule is no study's. */
export function tryStrategy(settings: Settings, sandbox: Sandbox): Promise<StandInTrial> {
  const { board, swap } = settings
  const given = swap && (Object.values(swap.tests)[0]?.[0] ?? [])
  const puzzle = { board, rule: 'lambda x, *_: x % 2 == 0', lies: [], given }
  let lab: StrategyLab
  const replyTo = (call: number): string =>
    lab.testsLeft > 0 && lab.unplayed.length < PATIENCE
      ? `Test Case: (${[(call % 100) + 1, 2, 3].slice(0, arityOf(board)).join(', ')})`
      : `Final Guess: lambda ${parametersOf(board)}: False`
  const play = (context: SolveContext): Promise<unknown> =>
    runFile(settings.strategy!, [(lab = new StrategyLab(puzzle, settings, context))])
  return tryWithStandIn(play, replyTo, sandbox)
}

const numbers = z.array(z.string())
const requests = z.union([
  z.tuple([z.literal('test'), numbers]),
  z.tuple([z.literal('read'), z.string()]),
  z.tuple([z.literal('evaluate'), z.string(), z.array(numbers)]),
])
type Request = z.infer<typeof requests>

const evaluated = z.tuple([z.int(), z.int(), z.array(z.boolean().nullable())])

const OPENS_WITH_LAMBDA = /^[\s`]*(?:python\s+)?lambda\b/

/** A call that the strategy made no move of. */
const NO_MOVE = { kind: 'none', problem: '' } as const

/** The referee. A game's turns are its calls, and the moves that the file made itself, which have no reply. */
class StrategyLab extends FileLab<Request, string> {
  readonly kind = 'strategy'
  readonly requests = requests
  readonly result = z.string()
  readonly #puzzle: Puzzle
  readonly #settings: Settings
  readonly #turns: Turn[] = []
  /** What each call's reply asked for when it came. */
  readonly #readings = new Map<Turn, Action>()
  #tests = 0

  constructor(puzzle: Puzzle, settings: Settings, context: SolveContext) {
    super(context)
    this.#puzzle = puzzle
    this.#settings = settings
  }

  get testsLeft(): number {
    return this.#puzzle.given ? 0 : this.#settings.budget - this.#tests
  }

  /** The calls since the last test. */
  get unplayed(): Turn[] {
    return this.#turns.slice(this.#turns.findLastIndex(({ action }) => action !== NO_MOVE) + 1)
  }

  given(): Value {
    const { board, given } = this.#puzzle
    const results = (given ?? []).map(({ input, result }) => [input, result])
    return [arityOf(board), openingOf(this.#settings, given), this.testsLeft, results]
  }

  async serve(request: Request): Promise<Value> {
    switch (request[0]) {
      case 'test':
        return this.#test(request[1])
      case 'read':
        return moveOf(this.#read(request[1]))
      case 'evaluate':
        return this.#evaluate(this.#read(request[1]), request[2])
    }
  }

  answerOf(returned: string): Answer {
    const read = this.#read(returned)
    const problem = read.kind === 'none' ? read.problem : 'the game ended before this test'
    const action = read.kind === 'guess' ? read : ({ kind: 'none', problem } as const)
    const call = this.#callOf(returned)
    // Scoring reads the last reply anew, so it must be one that says the same alone.
    const isOfCall = call?.action === NO_MOVE && !OPENS_WITH_LAMBDA.test(returned)
    // A game without a guess counts as cut off or refused if its last reply was, as in the plain game.
    const finish = (action.kind === 'none' && this.exchanges.at(-1)?.finish) || 'stop'
    const last: Turn = isOfCall ? call : { step: 'guess', reply: '', finish, action }
    const { given } = this.#puzzle
    return {
      prompt: openingOf(this.#settings, given),
      turns: [...this.#turns.filter((turn) => turn !== last), { ...last, action }],
      given,
      testsUsed: given?.length ?? this.#tests,
      guess: read.kind === 'guess' ? read.code : null,
    }
  }

  /** As in the plain game, a model's reasoning is not there to be sent back. */
  protected override textOf(reply: string): string {
    return answerOf(reply).trim()
  }

  protected override async foresee({ step, reply, finish }: Exchange): Promise<Value> {
    const turn: Turn = { step, reply, finish, action: NO_MOVE }
    const marked = this.#parse(reply)
    // A strategy may ask for the lambda alone.
    const isBare = marked.kind === 'none' && OPENS_WITH_LAMBDA.test(this.textOf(reply))
    const action = isBare ? this.#parse(`Final Guess: ${this.textOf(reply)}`) : marked
    this.#readings.set(turn, action)
    this.#turns.push(turn)
    return moveOf(action)
  }

  #callOf(text: string): Turn | undefined {
    return this.#turns.findLast((turn) => this.#readings.has(turn) && this.textOf(turn.reply) === text)
  }

  #parse(reply: string): Action {
    const { board, given } = this.#puzzle
    return parseAction(reply, arityOf(board), evidenceOf({ given, turns: this.#turns }))
  }

  /** The file's own lambda is Python, and is taken as it stands. */
  #read(text: string): Action {
    const call = this.#callOf(text)
    if (call) return this.#readings.get(call)!
    return /^\s*lambda\b/.test(text) ? { kind: 'guess', code: text.trim() } : this.#parse(text)
  }

  /** The answer, or the file's mistake in words. The budget is kept here, out of its reach. */
  async #test(written: string[]): Promise<boolean | string> {
    if (this.testsLeft === 0) return 'no test is left. Look at game.tests_left before game.test.'
    const action = readTest(`(${written.join(', ')})`, arityOf(this.#puzzle.board))
    if (action.kind !== 'test') return 'a test takes finite numbers of up to 30 digits. Round them.'
    const lied = this.#puzzle.lies.includes(this.#tests++) || undefined
    // It is exact, so it needs no journal, and a dry run can follow a strategy that tests before it asks.
    const truth = await consult(this.#puzzle, action.input, (code, inputs) =>
      this.context.sandbox.run({ code, inputs, scoring: 'standard' }),
    )
    const move = { action, result: truth !== Boolean(lied), lied }
    const call = this.unplayed.findLast((turn) => isDeepStrictEqual(this.#readings.get(turn), action))
    if (call) Object.assign(call, move)
    else this.#turns.push({ step: `test-${this.#tests}`, reply: '', finish: 'stop', ...move })
    return move.result
  }

  /** Exactly, as the oracle computes. Null where there is no guess, or it gives no result. */
  async #evaluate(action: Action, tests: string[][]): Promise<Value> {
    const code = `${program('oracle')}\n${program('analyse')}`
    const [outcome] = action.kind === 'guess' ? await this.context.execute(code, [[action.code, tests]]) : []
    const results = evaluated.safeParse(outcome?.status === 'ok' && outcome.value).data?.[2]
    return tests.map((test, i) =>
      results && !isOnBoard(this.#puzzle.board, test) ? false : (results?.[i] ?? null),
    )
  }
}

const moveOf = (action: Action): Value => [
  action.kind === 'test' ? action.input : null,
  action.kind === 'guess' ? action.code : null,
]

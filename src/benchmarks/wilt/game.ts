import type { SolveContext } from '../../engine/contract/benchmark.ts'
import { answerOf } from '../../models/reply.ts'
import { quotedInFormat1, quotedInFormat2 } from '../../models/reply/former.ts'
import type { Message } from '../../models/types.ts'
import { consult } from './oracle.ts'
import { actionIn, parseAction } from './parse.ts'
import { openingOf, say, showInput, showResult } from './prompts.ts'
import { literalAction } from './read/literal.ts'
import {
  arityOf,
  evidenceOf,
  type Action,
  type Answer,
  type Puzzle,
  type Settings,
  type Turn,
} from './types.ts'

/** Referees one game: a test in each turn, then one guess. Two unusable replies in a row end it without one. */
export async function play(
  puzzle: Puzzle,
  settings: Settings,
  { ask, execute }: Pick<SolveContext, 'ask' | 'execute'>,
): Promise<Answer> {
  const { given, lies, board } = puzzle
  const prompt = openingOf(settings, given)
  const messages: Message[] = [{ role: 'user', content: prompt }]
  /** The same conversation as the releases of formats 1 and 2 sent it. */
  const [format1, format2] = [[...messages], [...messages]]
  const turns: Turn[] = []
  let testsUsed = given?.length ?? 0
  const left = (): number => (given ? 0 : settings.budget - testsUsed)
  const remind = (problem: string): string => say('reminder', settings, { problem, left: String(left()) })
  const end = (guess: string | null): Answer => ({ prompt, turns, given, testsUsed, guess })

  for (;;) {
    const { text, finish } = await ask(`turn-${turns.length + 1}`, [...messages], [...format1], [...format2])
    const tested = evidenceOf({ given, turns })
    const parsed = parseAction(text, arityOf(board), tested)
    const hadTests = left() > 0
    const action =
      parsed.kind === 'test' && !hadTests ? ({ kind: 'none', problem: 'no test is left' } as const) : parsed
    const turn: Turn = { reply: text, finish, action }
    turns.push(turn)
    if (action.kind === 'guess') return end(action.code)

    if (hadTests) testsUsed++
    const said: string[] = []
    if (action.kind === 'test') {
      turn.lied = lies.includes(testsUsed - 1) || undefined
      turn.result = (await consult(puzzle, action.input, execute)) !== Boolean(turn.lied)
      const [input, result] = [showInput(action.input), showResult(turn.result)]
      said.push(say('result', settings, { input, result, left: String(left()) }))
    } else if (turns.at(-2)?.action.kind === 'none') return end(null)
    else if (left() > 0) said.push(remind(action.problem))
    if (left() === 0) said.push(say('last-turn', settings))

    const response = (turn.response = said.join('\n'))
    const exchange = (quoted: string, read: Action): Message[] => {
      const isReminder = action.kind === 'none' && read.kind === 'none' && left() > 0
      return [
        { role: 'assistant', content: quoted.trim() },
        { role: 'user', content: isReminder ? remind(read.problem) : response },
      ]
    }
    // Providers advise against replaying a model's reasoning, and it would be paid for again in every turn.
    messages.push(...exchange(answerOf(text), action))
    format1.push(...exchange(quotedInFormat1(text), literalAction(text, arityOf(board))))
    format2.push(...exchange(quotedInFormat2(text), actionIn(quotedInFormat2(text), arityOf(board), tested)))
  }
}

import type { SolveContext } from '../../engine/contract/benchmark.ts'
import { answerOf } from '../../models/reply.ts'
import { quotedInFormat1, quotedInFormat2 } from '../../models/reply/former.ts'
import type { Reply } from '../../models/types.ts'
import { checkOutcomes, inputsOf } from './check.ts'
import { codeIn, extractCode } from '../../models/code/index.ts'
import { builtInMode, METHODS } from './methods/index.ts'
import type { Tools } from './methods/method.ts'
import { solveOwn } from './methods/own.ts'
import { solveByQuerying } from './methods/query.ts'
import { messagesFor, type Prompt } from './prompts.ts'
import type { Puzzle, Answer, Candidate, Settings } from './types.ts'

/** For each earlier release, what its prompts quoted of a critique, and the text in which it looked for code. */
const FORMER_QUOTES: [(critique: string) => string, (reply: string) => string][] = [
  [
    quotedInFormat1,
    (reply) =>
      quotedInFormat1(reply)
        .replace(/\r\n?/g, '\n')
        .replace(/<\|\w{1,30}\|>|<\/s>\s*$/g, '')
        .replaceAll('\u00a0', ' '),
  ],
  [(critique) => quotedInFormat2(critique).trim(), quotedInFormat2],
]

/** Runs the mode's method, and keeps every candidate and critique that it asks for. */
export async function solve(puzzle: Puzzle, settings: Settings, context: SolveContext): Promise<Answer> {
  const mode = builtInMode(settings)
  if (!mode) return solveOwn(puzzle, settings, context)
  if (mode === 'query') return solveByQuerying(puzzle, settings, context)
  const { examples, testInputs } = puzzle
  const { ask, execute, random } = context
  const { rounds = 1, samples = 1, goodEnough = 1 } = settings
  // In the order of asking, not of arrival, so that an answer does not depend on timing.
  const asked: Promise<Candidate>[] = []
  const critiques: string[] = []

  const send = (step: string, prompt: Prompt): Promise<Reply> => {
    const formerly = (prompt.rule ? FORMER_QUOTES : []).map(([quote, textOf]) => {
      // A prompt that quotes critiques quotes all of them.
      const former = { ...prompt, critiques: prompt.critiques && critiques.map(quote) }
      return messagesFor(former, settings, (reply) => codeIn(textOf(reply)))
    })
    return ask(step, messagesFor(prompt, settings), ...formerly)
  }
  const propose: Tools['propose'] = (round, step, prompt) => {
    const candidate = send(step, prompt).then(({ text, finish }) => ({ step, round, reply: text, finish }))
    asked.push(candidate)
    return candidate
  }
  const hypothesise: Tools['hypothesise'] = async (round, step, prompt) => {
    const candidate = await propose(round, step, prompt)
    const code = extractCode(candidate.reply)
    const seen =
      code === null ? [] : checkOutcomes(await execute(code, inputsOf(examples)), examples, settings.task)
    candidate.seen = seen
    const right = examples.filter((_, i) => seen[i]?.passed)
    const wrong = examples.flatMap((example, i) =>
      seen[i]?.passed ? [] : [{ ...example, got: seen[i]?.outcome }],
    )
    return { candidate, fit: right.length / examples.length, right, wrong }
  }
  const review: Tools['review'] = async (step, prompt) => {
    const { text } = await send(step, prompt)
    critiques.push(text)
    return answerOf(text).trim()
  }

  const tools = { rounds, samples, goodEnough, random, testInputs, propose, hypothesise, review }
  const counted = await METHODS[mode].solve(examples, tools)
  const candidates = await Promise.all(asked)
  return {
    candidates,
    selected: counted.map((chosen) => chosen.map((one) => candidates.indexOf(one))),
    critiques: critiques.length > 0 ? critiques : undefined,
  }
}

import type { ExportedTrial } from '../../../engine/contract/formats.ts'
import { asFloat } from '../../../files/exact-json.ts'
import { repr, type Value } from '../../../python/value.ts'
import type { Outcome } from '../../../sandbox/types.ts'
import { asScored } from '../choose-again.ts'
import { extractCode } from '../extract/index.ts'
import { views } from '../methods/srr.ts'
import { showExample } from '../prompts.ts'
import type { Candidate, InductionShapes, Rules, Settings } from '../types.ts'
import { LABELLED_KINDS, scriptWarningOf } from './read-row.ts'

const ruleOf = ({ reply }: Candidate): string => extractCode(reply) ?? '# no function in the reply'

function resultOf(outcome: Outcome | undefined): Value {
  if (!outcome) return 'no output'
  return outcome.status === 'ok'
    ? outcome.value
    : outcome.status === 'error'
      ? outcome.message
      : outcome.status
}

/** A trial as a row of the research script's files. It holds just the tests and rounds that the study counts. */
export function replyRow(
  trial: ExportedTrial<InductionShapes>,
  { mode, noiseWarning, goodEnough = 1 }: Settings,
  rules: Rules,
): object {
  const { entry, drawn } = trial
  const answer = asScored(trial)
  const selected = answer.selected.slice(0, (rules.evalRound ?? Infinity) + 1)
  const candidates = answer.candidates.filter(({ round }) => round < selected.length)
  const replies = candidates.map(({ reply }) => reply)
  const examples = drawn.map(({ input, output }) => ({ input, output }))
  const common = {
    ...entry.notes,
    train: entry.item.train,
    test: entry.item.test.slice(0, rules.nTest),
    examples,
    labels: drawn.map(({ kind }) => LABELLED_KINDS.findIndex((labelled) => labelled === kind)),
    finish: candidates.some(({ finish }) => finish !== 'stop')
      ? candidates.map(({ finish }) => finish)
      : undefined,
    noise_warning: noiseWarning === scriptWarningOf(mode) ? undefined : noiseWarning,
  }
  if (mode === 'base' || mode === 'cot' || mode === 'sc') {
    return {
      ...common,
      examples: examples.map(showExample).join('\n'),
      response: mode === 'sc' ? replies : replies[0],
    }
  }

  const selected_response = replies[selected.at(-1)![0]!]
  if (mode === 'sr') {
    const feedback = (answer.critiques ?? []).slice(0, candidates.length)
    const rule_candidates = candidates.slice(0, feedback.length).map(ruleOf)
    return { ...common, response: replies, rule_candidates, feedback, selected_response }
  }

  const response = candidates.map((candidate, i) => {
    const { round, reply, seen = [], step } = candidate
    const execution = examples.map(({ input, output }, j) => ({
      input: repr(input),
      res: resultOf(seen[j]?.outcome),
      output,
    }))
    const correct = execution.filter((_, j) => seen[j]?.passed)
    return {
      round,
      response: reply,
      examples: mode === 'srr' && round === 0 ? views(examples)[i] : undefined,
      correct,
      wrong: execution.filter((_, j) => !seen[j]?.passed),
      prompt: mode === 'srr' ? (trial.promptOf(step) ?? '') : undefined,
      execution,
      rule: ruleOf(candidate),
      accuracy: asFloat(correct.length / examples.length),
    }
  })
  // The script lists the best of each round that did not end the search early.
  const bests = selected.map(([index]) => response[index!]!)
  const stoppedEarly = bests.at(-1)!.correct.length / examples.length >= goodEnough
  return {
    ...common,
    response_candidates: stoppedEarly ? bests.slice(0, -1) : bests,
    response,
    selected_response,
  }
}

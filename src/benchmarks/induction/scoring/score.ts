import { Random } from '../../../base/random.ts'
import type { Solved } from '../../../engine/contract/benchmark.ts'
import type { Example } from '../../../python/value.ts'
import type { Sandbox } from '../../../sandbox/types.ts'
import type { Marking, Verdict } from '../../../store/records.ts'
import { checkOutcomes, inputsOf, vote, type Ballot } from '../check.ts'
import { extractCode } from '../extract/index.ts'
import { builtInMode, METHODS } from '../methods/index.ts'
import type { Checked, Detail, InductionShapes, Rules, Answer, Candidate } from '../types.ts'
import { diagnose, missingModuleOf, type Diagnosis } from './diagnose.ts'
import { outputsIn } from './outputs.ts'

export async function score(
  trial: Solved<InductionShapes>,
  { scoring, rules }: Marking<Rules>,
  sandbox: Sandbox,
): Promise<Verdict<Detail>> {
  if (builtInMode(trial.settings) === 'io') return scoreOutputs(trial, rules)
  const { item, settings, drawn, answer } = trial
  const codes = answer.candidates.map(({ reply }) => extractCode(reply, scoring))

  /** Judges any set of candidates on these cases. A program runs once, however many replies or rounds hold it. */
  const judgeOn = (
    cases: Example[],
  ): ((chosen: number[]) => Promise<{ tests: Checked[]; candidate: number }>) => {
    const runs = new Map<string | null, Promise<Ballot>>([[null, Promise.resolve(null)]])
    const run = (code: string | null): Promise<Ballot> => {
      if (!runs.has(code)) runs.set(code, sandbox.run({ code: code!, inputs: inputsOf(cases), scoring }))
      return runs.get(code)!
    }
    return async (chosen) => {
      const { outcomes, voice } = vote(
        await Promise.all(chosen.map((i) => run(codes[i]!))),
        scoring,
        settings.task,
      )
      return { tests: checkOutcomes(outcomes, cases, settings.task, scoring), candidate: chosen[voice]! }
    }
  }

  const cases = item.test.slice(0, rules.nTest)
  const creditOf = (tests: Checked[]): number => tests.filter(({ passed }) => passed).length / cases.length
  const chosenAgain = await chooseAgain(trial, sandbox)
  const selected = (chosenAgain ?? answer).selected.slice(0, (rules.evalRound ?? Infinity) + 1)
  const rounds = await Promise.all(selected.map(judgeOn(cases)))
  const { tests, candidate } = rounds.at(-1)!
  const credit = creditOf(tests)
  const code = codes[candidate]!
  const wrongAnswer = {
    finish: answer.candidates[candidate]!.finish,
    code,
    tests,
    shown: drawn,
    tryOn: async (seen: Example[]) => (await judgeOn(seen)(selected.at(-1)!)).tests,
  }
  return {
    correct: credit === 1,
    credit,
    diagnosis: credit === 1 ? null : await diagnose(wrongAnswer),
    isUnanswered: code === null,
    missingModule: missingModuleOf(tests),
    byRound:
      settings.rounds === undefined || settings.factors
        ? undefined
        : rounds.map((round) => creditOf(round.tests) === 1),
    detail: { candidate, code, tests, ...(chosenAgain && { chosenAgain }) },
  }
}

/** There is no research script for this, so both scorings are the same. */
function scoreOutputs(
  { item, settings, answer }: Solved<InductionShapes>,
  { nTest }: Rules,
): Verdict<Detail> {
  const chosen = answer.selected.at(-1)!
  const ballots = chosen.map((i) => outputsIn(answer.candidates[i]!.reply, item))
  const { outcomes, voice } = vote(ballots, 'standard', settings.task)
  const cases = item.test.slice(0, nTest)
  const tests = checkOutcomes(outcomes.slice(0, nTest), cases, settings.task)
  const credit = tests.filter(({ passed }) => passed).length / cases.length
  const { finish } = answer.candidates[chosen[voice]!]!
  const isUnanswered = !outcomes.some(({ status }) => status === 'ok')
  const cause: Diagnosis = finish === 'stop' ? (isUnanswered ? 'no-outputs' : 'wrong-output') : finish
  return {
    correct: credit === 1,
    credit,
    diagnosis: credit === 1 ? null : cause,
    isUnanswered,
    detail: { candidate: chosen[voice]!, code: null, tests },
  }
}

/** A method that chose by running its candidates passed over those that needed a package which was missing then. */

const passes = (seen: Checked[]): number => seen.filter(({ passed }) => passed).length

/** Runs those candidates again and, if any does better now, lets the method choose again among the stored replies. */
async function chooseAgain(
  { settings, drawn, answer }: Solved<InductionShapes>,
  sandbox: Sandbox,
): Promise<Detail['chosenAgain']> {
  const mode = builtInMode(settings)
  if (!mode) return undefined
  const runAgain = async ({ reply, seen = [] }: Candidate): Promise<Checked[] | null> => {
    const code = missingModuleOf(seen) && extractCode(reply)
    if (!code) return null
    const outcomes = await sandbox.run({ code, inputs: inputsOf(drawn), scoring: 'standard' })
    const now = checkOutcomes(outcomes, drawn, settings.task)
    return passes(now) > passes(seen) ? now : null
  }
  const seen = await Promise.all(answer.candidates.map(runAgain))
  if (!seen.some(Boolean)) return undefined

  // No fit has fallen, so the method ends no later than it did, and every step that it asks for is stored.
  const { candidates } = asScored({ answer, detail: { chosenAgain: { seen, selected: [] } } })
  const stored = (step: string): Candidate => candidates.find((one) => one.step === step)!
  const { rounds = 1, samples = 1, goodEnough = 1 } = settings
  const counted = await METHODS[mode].solve(drawn, {
    rounds,
    samples,
    goodEnough,
    random: new Random(0),
    propose: async (_round, step) => stored(step),
    review: async () => '',
    async hypothesise(_round, step) {
      const candidate = stored(step)
      return { candidate, fit: passes(candidate.seen ?? []) / drawn.length, right: [], wrong: [] }
    },
  })
  return { seen, selected: counted.map((chosen) => chosen.map((one) => candidates.indexOf(one))) }
}

/** An answer with the fits and the choice that its verdict went by. */
export function asScored({
  answer,
  detail,
}: {
  answer: Answer
  detail?: Pick<Detail, 'chosenAgain'> | null
}): Answer {
  if (!detail?.chosenAgain) return answer
  const { seen, selected } = detail.chosenAgain
  const candidates = answer.candidates.map((one, i) => ({ ...one, seen: seen[i] ?? one.seen }))
  return { ...answer, candidates, selected }
}

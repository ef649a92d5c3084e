import type { Solved } from '../../engine/contract/benchmark.ts'
import type { Example } from '../../python/value.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import type { Marking, Verdict } from '../../store/records.ts'
import { checkOutcomes, inputsOf } from './check.ts'
import { chooseAgain } from './choose-again.ts'
import { diagnose, missingModuleOf, type Diagnosis } from './diagnose.ts'
import { extractCode } from './extract/index.ts'
import { builtInMode } from './methods/index.ts'
import { outputsIn } from './outputs.ts'
import type { Checked, Detail, InductionShapes, Rules } from './types.ts'
import { vote, type Ballot } from './vote.ts'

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

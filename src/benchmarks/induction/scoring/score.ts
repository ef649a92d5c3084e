import { memo } from '../../../base/memo.ts'
import { Random } from '../../../base/random.ts'
import type { Solved } from '../../../engine/contract/benchmark.ts'
import type { Example } from '../../../python/value.ts'
import type { Sandbox } from '../../../sandbox/types.ts'
import type { Marking, Verdict } from '../../../store/records.ts'
import { checkOutcomes, inputsOf, vote, passesAmong } from '../check.ts'
import { extractCode } from '../../../models/code/index.ts'
import { builtInMode, METHODS } from '../methods/index.ts'
import { answeredOf, measuresOf, testsThatCount } from '../oracle/oracle.ts'
import { taskOfItem } from '../task.ts'
import type { Checked, Detail, InductionShapes, Rules, Answer, Candidate } from '../types.ts'
import { diagnose, missingModuleOf, type Diagnosis } from './diagnose.ts'
import { outputsIn } from './outputs.ts'

type Judged = Pick<Detail, 'tests' | 'candidate'>

export async function score(
  given: Solved<InductionShapes>,
  { scoring, rules }: Marking<Rules>,
  sandbox: Sandbox,
): Promise<Verdict<Detail>> {
  const { item, drawn, answer } = given
  const settings = { ...given.settings, task: taskOfItem(given.settings, item) }
  const cases = testsThatCount(item, answer, rules)
  const verdictOn = async (detail: Detail, cause: () => Promise<Diagnosis>): Promise<Verdict<Detail>> => {
    const codeLength = detail.code === null ? undefined : Array.from(detail.code).length
    const measures = { ...measuresOf(answer), codeLength, testsPassed: passesAmong(detail.tests) }
    if (cases.length === 0) return { correct: false, credit: 0, diagnosis: 'no-test-left', measures, detail }
    const credit = passesAmong(detail.tests) / cases.length
    const { finish } = answer.candidates[detail.candidate]!
    const diagnosis = credit === 1 ? null : finish === 'stop' ? await cause() : finish
    return { correct: credit === 1, credit, diagnosis, measures, detail }
  }

  // There is no research script for this, so both scorings are the same.
  if (builtInMode(settings) === 'io') {
    const chosen = answer.selected.at(-1)!
    const ballots = chosen.map((i) => outputsIn(answer.candidates[i]!.reply, item))
    const { outcomes, voice } = vote(ballots, 'standard', settings.task)
    const tests = checkOutcomes(outcomes.slice(0, rules.nTest), cases, settings.task)
    const isUnanswered = !outcomes.some(({ status }) => status === 'ok')
    const cause = async (): Promise<Diagnosis> => (isUnanswered ? 'no-outputs' : 'wrong-output')
    return { ...(await verdictOn({ candidate: chosen[voice]!, code: null, tests }, cause)), isUnanswered }
  }

  const codes = answer.candidates.map(({ reply }) => extractCode(reply, scoring))
  /** Judges any set of candidates on these cases. A program runs once, however many replies or rounds hold it. */
  const judgeOn = (examples: Example[]): ((chosen: number[]) => Promise<Judged>) => {
    const run = memo(async (code: string | null) =>
      code === null ? null : sandbox.run({ code, inputs: inputsOf(examples), scoring }),
    )
    return async (chosen) => {
      const ballots = await Promise.all(chosen.map((i) => run(codes[i]!)))
      const { outcomes, voice } = vote(ballots, scoring, settings.task)
      return { tests: checkOutcomes(outcomes, examples, settings.task, scoring), candidate: chosen[voice]! }
    }
  }
  const chosenAgain = await chooseAgain({ ...given, settings }, sandbox)
  const { selected } = asScored({ answer, detail: { chosenAgain } }, rules)
  const rounds = await Promise.all(selected.map(judgeOn(cases)))
  const { tests, candidate } = rounds.at(-1)!
  const code = codes[candidate]!
  const answered = answeredOf(answer)
  const onShown = async (): Promise<Checked[]> =>
    (await judgeOn([...drawn, ...answered])(selected.at(-1)!)).tests
  const detail = { candidate, code, tests, ...(chosenAgain && { chosenAgain }) }
  const hasRounds = settings.rounds !== undefined && !settings.factors
  return {
    ...(await verdictOn(detail, () => diagnose(detail, drawn, answered, onShown))),
    isUnanswered: code === null,
    missingModule: missingModuleOf(tests),
    byRound: hasRounds ? rounds.map((round) => passesAmong(round.tests) === cases.length) : undefined,
  }
}

/**
 * A method that chose by running its candidates passed over those that needed a package which was missing then.
 * This runs those again and, if any does better now, lets the method choose again among the stored replies.
 */
async function chooseAgain(
  { settings, drawn, answer }: Solved<InductionShapes>,
  sandbox: Sandbox,
): Promise<Detail['chosenAgain']> {
  const mode = builtInMode(settings)
  if (!mode || mode === 'query') return undefined
  const runAgain = async ({ reply, seen = [] }: Candidate): Promise<Checked[] | null> => {
    const code = missingModuleOf(seen) && extractCode(reply)
    if (!code) return null
    const outcomes = await sandbox.run({ code, inputs: inputsOf(drawn), scoring: 'standard' })
    const now = checkOutcomes(outcomes, drawn, settings.task)
    return passesAmong(now) > passesAmong(seen) ? now : null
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
      return { candidate, fit: passesAmong(candidate.seen ?? []) / drawn.length, right: [], wrong: [] }
    },
  })
  return { seen, selected: counted.map((chosen) => chosen.map((one) => candidates.indexOf(one))) }
}

/** An answer with the fits and the choice that its verdict went by, up to the round that is scored. */
export function asScored(
  { answer, detail }: { answer: Answer; detail?: Pick<Detail, 'chosenAgain'> | null },
  { evalRound = Infinity }: Rules = {},
): Answer {
  const again = detail?.chosenAgain
  const candidates = answer.candidates.map((one, i) => ({ ...one, seen: again?.seen[i] ?? one.seen }))
  return { ...answer, candidates, selected: (again ?? answer).selected.slice(0, evalRound + 1) }
}

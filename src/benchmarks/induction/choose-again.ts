/** A method that chose by running its candidates passed over those that needed a package which was missing then. */
import { Random } from '../../base/random.ts'
import type { Solved } from '../../engine/contract/benchmark.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import { checkOutcomes, inputsOf } from './check.ts'
import { missingModuleOf } from './diagnose.ts'
import { extractCode } from './extract/index.ts'
import { builtInMode, METHODS } from './methods/index.ts'
import type { Answer, Candidate, Checked, Detail, InductionShapes } from './types.ts'

const passes = (seen: Checked[]): number => seen.filter(({ passed }) => passed).length

/** Runs those candidates again and, if any does better now, lets the method choose again among the stored replies. */
export async function chooseAgain(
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

import { type WithFactors, doseOf, methodOf } from '../../../../figures/design.ts'
import { differencesAmong } from '../../../../figures/factors.ts'
import type { Diagnosis } from '../../diagnose.ts'
import { NOISE_FACTORS } from '../../figures/series.ts'
import { condition } from '../../figures/wording.ts'
import type { LinedItem } from '../../queries/line-up.ts'
import type { NamedRun } from '../../queries/run-choices.ts'

export const letterOf = (index: number): string => String.fromCodePoint(65 + index)

/** What tells a run from the others of its model. */
export function conditionsAmong(runs: NamedRun[]): (run: NamedRun) => string {
  const differences = differencesAmong(runs, NOISE_FACTORS)
  return (run) => [wordCondition(run), ...differences(run), ...(run.source ? ['imported'] : [])].join(' · ')
}

export const wordCondition = (run: WithFactors & { dataset: string }): string =>
  [run.dataset, methodOf(run), doseOf(run) === 0 ? 'no noise' : condition(run)].join(' · ')

export const wordLabel = (label: string): string => (/^\d+$/.test(label) ? `Item ${label}` : label)

export const wordItem = ({ label, repeat }: LinedItem, hasRepeats: boolean): string =>
  hasRepeats ? `${wordLabel(label)} · repeat ${repeat}` : wordLabel(label)

const EXPLANATIONS: Record<string, string> = {
  'cut-off': 'The reply reached the token limit before it ended.',
  refused: 'The provider declined to answer.',
  'no-code': 'No function was found in the reply.',
  'missing-module': 'The code imports a package that the sandbox lacks.',
  error: 'The code raised an error on a test.',
  timeout: 'The code ran past the deadline on a test.',
  memory: 'The code ran out of memory on a test.',
  memorised: 'The code holds half or more of the seen inputs as literals.',
  'fitted-noise': 'The code reproduces the wrong output of a noisy example.',
  underdetermined: 'The code is right on every clean example that it saw, but not on the tests.',
  'wrong-rule': 'The code misses a clean example that it saw, and follows no noisy one.',
  'no-outputs': 'No list with one output for each test was found in the reply.',
  'wrong-output': 'The answer gives a wrong output on a test.',
} satisfies Record<Diagnosis, string>

export const explain = (diagnosis: string): string | undefined => EXPLANATIONS[diagnosis]

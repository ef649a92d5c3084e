import { NONE, ratio } from '../../../figures/format.ts'

export const position = (index: number | null): string =>
  index === null ? NONE : index === -1 ? 'random' : String(index)

export const noise = (share: number): string => (share === 0 ? 'clean' : `${ratio(share)} noise`)

export const wordKind = (kind: string): string =>
  ({ placebo: 'placebo', drop: 'dropped' })[kind] ?? `${kind} noise`

/** In order: a wrong trial gets the first that applies. */
export const DIAGNOSIS_LABELS = {
  'cut-off': 'Cut off',
  refused: 'Refused',
  'no-code': 'No code',
  'missing-module': 'Missing module',
  error: 'Error',
  timeout: 'Timeout',
  memory: 'Memory',
  memorised: 'Memorised',
  'fitted-noise': 'Fitted the noise',
  underdetermined: 'Underdetermined',
  'wrong-rule': 'Wrong rule',
  'no-outputs': 'No outputs',
  'wrong-output': 'Wrong output',
}

export function diagnosisLabel(diagnosis: string): string {
  const labels: Record<string, string> = DIAGNOSIS_LABELS
  return labels[diagnosis] ?? diagnosis
}

export const verdict = (diagnosis: string | null): string => diagnosisLabel(diagnosis ?? 'Correct')

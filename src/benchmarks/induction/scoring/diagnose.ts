import { statementsOf } from '../../../python/source.ts'
import { repr, type Value } from '../../../python/value.ts'
import { workingStatements } from '../../../models/code/statements.ts'
import type { Checked, Shown, Detail } from '../types.ts'

/**
 * In order: a wrong trial gets the first that applies. The colours are Paul Tol's muted scheme for the findings about
 * the rule, and greys and browns for replies that never ran.
 */
export const DIAGNOSES = {
  'no-test-left': { colour: '#e3e5e8' },
  'cut-off': { colour: '#c9ccd1' },
  refused: { colour: '#9aa0a8' },
  'no-code': { colour: '#666c75' },
  'missing-module': { colour: '#b99a76' },
  error: { colour: '#ddcc77' },
  timeout: { colour: '#999933' },
  memory: { colour: '#117733' },
  memorised: { colour: '#aa4499' },
  'fitted-noise': { colour: '#cc6677', label: 'Fitted the noise' },
  underdetermined: { colour: '#88ccee' },
  'wrong-rule': { colour: '#44aa99' },
  'no-outputs': { colour: '#4d535c' },
  'wrong-output': { colour: '#7766cc' },
}

export type Diagnosis = keyof typeof DIAGNOSES

/** Why a reply that ended by itself is wrong. `runOnShown` tries it on the examples, and then the answers to its queries. */
export async function diagnose(
  { code, tests }: Detail,
  examples: Shown[],
  answered: Shown[],
  runOnShown: () => Promise<Checked[]>,
): Promise<Diagnosis> {
  if (code === null) return 'no-code'
  if (missingModuleOf(tests)) return 'missing-module'
  for (const status of ['error', 'timeout', 'memory'] as const) {
    if (tests.some(({ outcome }) => outcome.status === status)) return status
  }
  // Replies from elsewhere do not say which examples were shown.
  if (examples.length === 0) return 'wrong-output'
  if (holdsExamples(code, examples)) return 'memorised'

  const shown = [...examples, ...answered]
  const seen = await runOnShown()
  const noisy = seen.filter((_, i) => shown[i]!.kind === 'noise')
  const clean = seen.filter((_, i) => shown[i]!.kind !== 'noise')
  if (noisy.some(({ passed }) => passed)) return 'fitted-noise'
  return clean.every(({ passed }) => passed) ? 'underdetermined' : 'wrong-rule'
}

export function missingModuleOf(tests: Checked[]): string | undefined {
  return tests.flatMap(({ outcome }) => (outcome.status === 'error' && outcome.missingModule) || [])[0]
}

/**
 * Whether the code holds half or more of the inputs as literals. Models often repeat the examples in comments,
 * docstrings and a demonstration at the end, which is not memorising them. Any formula has small numbers in it, so
 * an input that is a number counts only with its output.
 */
function holdsExamples(code: string, examples: Shown[]): boolean {
  const working = workingStatements(statementsOf(code))
  const text = squeeze(working.map(({ bare }) => bare).join('\n'))
  const holds = (value: Value): boolean => {
    // A list may be written as a tuple to key a dict, or be quoted to match `str(x)`.
    const literal = RegExp.escape(squeeze(repr(value)))
    return new RegExp(typeof value === 'number' ? `(?<![\\w.])${literal}(?![\\w.])` : literal).test(text)
  }
  const held = examples.filter(
    ({ input, output }) => holds(input) && (typeof input !== 'number' || holds(output)),
  )
  return held.length * 2 >= examples.length
}

/** Evens out the ways to spell a literal: quotes, brackets, spaces and trailing commas. */
function squeeze(text: string): string {
  return text
    .replaceAll('"', "'")
    .replaceAll('(', '[')
    .replaceAll(')', ']')
    .replace(/\s+/g, ' ')
    .replace(/ ?([[\],:]) ?/g, '$1')
    .replaceAll(',]', ']')
}

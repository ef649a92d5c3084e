import { fill, readTemplates, type Slots } from '../../engine/contract/templates.ts'
import type { Message } from '../../models/types.ts'
import { repr, str, type Value, type Example } from '../../python/value.ts'
import { extractCode } from '../../models/code/index.ts'
import { builtInMode, METHODS } from './methods/index.ts'
import type { Candidate, Miss, Settings } from './types.ts'

const NO_SLOTS: Slots = { allowed: [], required: [] }
const COMMON = ['input_type', 'output_type', 'hint', 'noise_warning']
const needing = (...required: string[]): Slots => ({ allowed: [...COMMON, ...required], required })
const ofATurn = (...required: string[]): Slots => ({
  allowed: [...COMMON, 'query_warning', 'first_input', ...required],
  required,
})

const SLOTS = {
  system: NO_SLOTS,
  'noise-warning': NO_SLOTS,
  'arithmetic-hint': NO_SLOTS,
  direct: needing('examples'),
  reason: needing('examples'),
  critique: needing('examples', 'code'),
  revise: needing('examples', 'code', 'critiques'),
  refine: needing('examples', 'code', 'wrong'),
  repair: needing('code', 'right', 'wrong'),
  outputs: needing('examples', 'tests'),
  query: ofATurn('examples', 'queries_left'),
  'query-next': ofATurn('answers', 'queries_left'),
  'query-last': ofATurn('answers'),
  'query-warning': NO_SLOTS,
}

export type TemplateName = keyof typeof SLOTS

/** A template, and what goes into its slots. */
export interface Prompt {
  template: TemplateName
  examples?: Example[]
  testInputs?: Value[]
  rule?: Candidate
  critiques?: string[]
  right?: Example[]
  wrong?: Miss[]
}

/** A runaway result would be paid for again in every later prompt. */
const MAX_RESULT_LENGTH = 500

const NO_FUNCTION = '# The reply held no function.'

/** What a method of the user's can name. It is never shown the tests. */
const FOR_OWN_METHODS = ['direct', 'reason', 'critique', 'revise', 'refine', 'repair'] as const

export function readPrompts(folder?: string): Record<string, string> {
  return readTemplates('induction', SLOTS, folder)
}

/** Only the templates that a run uses, so that editing another one does not make it a different run. */
export function templatesFor(
  settings: Pick<Settings, 'mode' | 'method' | 'task' | 'noiseWarning'>,
  all: Record<string, string>,
  hasSums = false,
): Record<string, string> {
  const { task, noiseWarning } = settings
  const mode = builtInMode(settings)
  const names = ['system', ...(mode ? METHODS[mode].templates : FOR_OWN_METHODS)]
  if (task === 'arithmetic' || hasSums) names.push('arithmetic-hint')
  if (noiseWarning !== 'never') names.push('noise-warning')
  return Object.fromEntries(names.map((name) => [name, all[name]!]))
}

export function showExample({ input, output }: Example): string {
  return `Input: ${str(input)}\nOutput: ${str(output)}`
}

const showCritiques = (critiques: string[]): string =>
  critiques.map((critique, i) => `Review ${i + 1}:\n${critique}`).join('\n\n')

function showMiss(miss: Miss): string {
  const result = showResult(miss)
  const shown = result.length > MAX_RESULT_LENGTH ? `${result.slice(0, MAX_RESULT_LENGTH)}…` : result
  return `${showExample(miss)}\nYour output: ${shown.toWellFormed()}`
}

function showResult({ got, output }: Miss): string {
  if (!got) return 'none, as there was no function to run'
  if (got.status === 'error') return `none, it raised ${got.message}`
  if (got.status !== 'ok') return `none, it ran out of ${got.status === 'timeout' ? 'time' : 'memory'}`
  // Without quotes, the string '[1]' would look just like the list that was wanted.
  return str(got.value) === str(output) ? `${repr(got.value)}, which is of the wrong type` : str(got.value)
}

export function messagesFor(
  prompt: Prompt,
  settings: Settings,
  codeOf: (reply: string) => string | null = extractCode,
): Message[] {
  const { template, examples = [], testInputs = [], rule, critiques = [], right = [], wrong = [] } = prompt
  const slots = {
    examples: examples.map(showExample).join('\n'),
    tests: testInputs.map((input, i) => `Test input ${i + 1}: ${str(input)}`).join('\n'),
    code: (rule && codeOf(rule.reply)) ?? NO_FUNCTION,
    critiques: showCritiques(critiques),
    right: right.map(showExample).join('\n') || '(none)',
    wrong: wrong.map(showMiss).join('\n') || '(none)',
  }
  return withSystem(fillTemplate(template, slots, settings), settings)
}

export function fillTemplate(template: string, slots: Record<string, string>, settings: Settings): string {
  const { templates, task, types, noiseWarning, noisy, queryNoise = 0 } = settings
  const warning = (name: string, dose: number): string =>
    noiseWarning === 'always' || (noiseWarning === 'when-noisy' && dose > 0) ? (templates[name] ?? '') : ''
  return fill(templates[template]!, {
    input_type: types.input,
    output_type: types.output,
    hint: task === 'arithmetic' ? (templates['arithmetic-hint'] ?? '') : '',
    noise_warning: warning('noise-warning', noisy),
    query_warning: warning('query-warning', queryNoise),
    ...slots,
  })
}

export function withSystem(content: string, { templates }: Settings): Message[] {
  const system: Message[] = templates.system ? [{ role: 'system', content: templates.system }] : []
  return [...system, { role: 'user', content }]
}

/** For `lab.prompt`: the templates with all filled in but the slots that are the method's. */
export const openTemplates = (settings: Settings): [string, string][] =>
  FOR_OWN_METHODS.map((name) => {
    const open = SLOTS[name].required.map((slot) => [slot, `{{${slot}}}`])
    return [name, fillTemplate(name, Object.fromEntries(open), settings)]
  })

import { fill, readTemplates, type Slots } from '../../engine/contract/templates.ts'
import { arityOf, parametersOf, type Evidence, type Settings } from './types.ts'

const SHARED = ['inputs', 'domain', 'budget', 'lie_warning', 'parameters', 'test_example']

const SLOTS = {
  game: { allowed: SHARED, required: ['lie_warning'] },
  swap: { allowed: [...SHARED, 'tests'], required: ['tests', 'lie_warning'] },
  'lie-warning': { allowed: ['lie_percent'], required: [] },
  result: { allowed: ['input', 'result', 'left'], required: ['result'] },
  reminder: { allowed: [...SHARED, 'problem', 'left'], required: [] },
  'last-turn': { allowed: SHARED, required: [] },
} satisfies Record<string, Slots>

export const readPrompts = (folder?: string): Record<string, string> => readTemplates('wilt', SLOTS, folder)

const DOMAINS = {
  decimals:
    'Numbers are integers or decimals, positive or not, with up to three digits on each side of the point.',
  hundred: 'Numbers are integers from 1 to 100.',
}

export const showInput = (input: (string | number)[]): string => `(${input.join(', ')})`

export const showResult = (result: boolean): string => (result ? 'True' : 'False')

const showEvidence = (tests: Evidence[]): string =>
  tests.map(({ input, result }) => `Input ${showInput(input)} gives ${showResult(result)}.`).join('\n') ||
  'No test was run.'

/** A game's first message. Under a swap it holds the other player's tests. */
export const openingOf = (settings: Settings, given?: Evidence[]): string =>
  given ? say('swap', settings, { tests: showEvidence(given) }) : say('game', settings)

/** One of the referee's messages. */
export function say(
  name: keyof typeof SLOTS,
  { templates, board, budget, lieRate }: Settings,
  values: Record<string, string> = {},
): string {
  const warning = fill(templates['lie-warning']!, { lie_percent: String(Number((lieRate * 100).toFixed(1))) })
  return fill(templates[name]!, {
    inputs: arityOf(board) === 1 ? 'one number (x)' : 'three numbers (x, y, z)',
    domain: board === 'numbers' ? DOMAINS.decimals : DOMAINS.hundred,
    test_example: arityOf(board) === 1 ? '(1)' : '(1, 2, 3)',
    parameters: parametersOf(board),
    budget: String(budget),
    lie_warning: lieRate > 0 ? warning : '',
    ...values,
  })
}

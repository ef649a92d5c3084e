import { sumOf } from '../../base/lists.ts'
import type { Outgoing } from './wire.ts'

/**
 * Servers word a token limit that is too high in many ways, and reword it between versions. What they all give is
 * numbers: the limit that was sent, the most that they allow, and often the prompt's length and the sum.
 */

const NAMES_LIMIT = /max(imum)?[ _]?((completion|new|output)[ _]?)?tokens/i
const NAMES_PROMPT = /prompt|input|messages/i
/** Where the refusal gives no usable number, the limit is halved down to this. */
const LOWEST_GUESS = 1000
/** Less than any reply needs. */
const LOWEST_LIMIT = 32
/** What a chat template may add to a message. */
const TEMPLATE_TOKENS = 32

export function lowerLimit(
  { maxTokens: sent, messages }: Outgoing,
  refusal: string,
): Pick<Outgoing, 'maxTokens' | 'loweredBy'> | undefined {
  const stated = new Set(refusal.match(/\b\d{1,3}(?:,\d{3})+\b|\b\d+\b/g)?.map(wholeNumber))
  const isAboutLimit = NAMES_LIMIT.test(refusal) || (stated.has(sent) && /token/i.test(refusal))
  if (!isAboutLimit) return undefined
  const isSum = (number: number): boolean => number === Math.max(...stated) && stated.has(number - sent)
  const others = [...stated].filter((number) => number !== sent && !isSum(number)).toSorted((a, b) => b - a)
  const halved = sent / 2 >= LOWEST_GUESS ? Math.floor(sent / 2) : 0

  if (!NAMES_PROMPT.test(refusal)) {
    const maxTokens = others.find((number) => number < sent && number >= LOWEST_GUESS) ?? halved
    // Google gives the first number that is too high, such as 8193.
    return maxTokens > 0 ? { maxTokens: maxTokens - (maxTokens % 2), loweredBy: 'model' } : undefined
  }

  // No tokeniser makes more than a token of a byte, and few make less than a third.
  const bytes = sumOf(messages, ({ content }) => Buffer.byteLength(content) + TEMPLATE_TOKENS)
  const [first = 0, second] = others
  const [context, counted] = second === undefined && first <= bytes ? [sent, first] : [first, second]
  // vLLM stops counting at the first token too many, so its count may leave just one token less than was sent.
  const maxTokens = [counted ?? 0, Math.ceil(bytes / 3), bytes]
    .filter((prompt) => prompt > 0 && context - prompt < sent - 1)
    .map((prompt) => context - prompt)
    .concat(halved)
    .find((limit) => limit >= LOWEST_LIMIT)
  return maxTokens ? { maxTokens, loweredBy: 'context' } : undefined
}

const wholeNumber = (digits: string): number => Number(digits.replaceAll(',', ''))

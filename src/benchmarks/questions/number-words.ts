/** English numbers in words. */

const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  )
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ')
export const SCALES: Record<string, number> = {
  hundred: 2,
  thousand: 3,
  million: 6,
  billion: 9,
  trillion: 12,
}
const ORDINALS: Record<string, string> = {
  first: 'one',
  second: 'two',
  third: 'three',
  fifth: 'five',
  eighth: 'eight',
  ninth: 'nine',
  twelfth: 'twelve',
}

/** Each number below 100 by its name, as in `twenty one`. */
const BELOW_100 = new Map(
  Array.from({ length: 100 }, (_, n) => [
    SMALL[n] ?? `${TENS[Math.floor(n / 10) - 2]}${n % 10 ? ` ${SMALL[n % 10]}` : ''}`,
    n,
  ]),
)

/** 120 for `one hundred and twenty`. Undefined for any other text. */
export function cardinalOf(text: string): number | undefined {
  const words = text.replaceAll('-', ' ').replace(/^a (?=\w+(?:ed|and|ion)\b)/, 'one ')
  const scale = Object.keys(SCALES).findLast((name) => words.includes(` ${name}`))
  if (!scale) return BELOW_100.get(words)
  const [head, tail, ...more] = words.split(` ${scale}`)
  const [times, rest] = [cardinalOf(head!), tail ? cardinalOf(tail.replace(/^,? (?:and )?/, '')) : 0]
  return times && rest !== undefined && more.length === 0 ? times * 10 ** SCALES[scale]! + rest : undefined
}

/** 21 for `twenty-first`. */
export function ordinalOf(text: string): number | undefined {
  const cardinal = text.replace(/[a-z]+$/, (last) =>
    Object.hasOwn(ORDINALS, last) ? ORDINALS[last]! : last.replace(/ieth$/, 'y').replace(/th$/, ''),
  )
  return cardinal === text ? undefined : cardinalOf(cardinal)
}

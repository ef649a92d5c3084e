import { DECIMAL_COMMA } from '../../files/fields.ts'

/** Numbers as people write them, in figures or in English, compared exactly. */

type Ratio = [numerator: bigint, denominator: bigint]

const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  )
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ')
const SCALES: Record<string, number> = {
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

const GROUPED = String.raw`[1-9]\d{0,2}(?:[,\u00a0\u202f\u2009 ]\d{3})+(?!\d)`
const DECIMAL = String.raw`(?:(?:${GROUPED}|\d+)(?:\.\d*)?|\.\d+)`
const WHOLE_TEXT = new RegExp(String.raw`^([+-]?)(${DECIMAL})(?:e([+-]?\d{1,3}))?\.?$`, 'i')
const IN_TEXT = /(?:(?<![\p{L}\p{N}])[-−])?(?<![\p{L}\p{N}.,/])\d+(?:[.,/]\d+)*/gu
const SIGN = String.raw`(?:(?<![\p{L}\p{N}]\s*)-)?`
const WHOLE_NUMBERS = new RegExp(String.raw`${SIGN}(?:${GROUPED}|\d+)(?:[.,]\d+)*`, 'gu')
/** Takes a comma as the end of a number, as in 1,2,3. */
const LISTED_NUMBERS = new RegExp(String.raw`${SIGN}\d+(?:\.\d+)?`, 'gu')
const LONGEST = 400

/** A comma that cannot be setting off thousands. */
const SCALED = new RegExp(String.raw`(?<=\d) ?(${Object.keys(SCALES).join('|')})$`)
const TEX_FRACTION = /\\[dtc]?frac ?(?:\{ ?([^{}]+?) ?\}|(\d)) ?(?:\{ ?([^{}]+?) ?\}|(\d))(?!\d)/
const TIMES_TEN =
  /(?:(?<=\d) ?(?:[x×*·⋅]|\\times|\\cdot) ?|(?<=^-?))10 ?(?:\^|\*\*) ?[{(]?([+-]?\d{1,3})[})]?$/
/** Groups that cannot be decimals: 1.234.567, 1.234,5, 1'000, 1_000 and 1,00,000. */
const OTHER_GROUPS =
  /^(-?(?:[1-9]\d{0,2}(?:(?:\.\d{3}){2,}|(?:[. ]\d{3})+(?=,\d+$)|(?:['’_]\d{3})+)|[1-9]\d?(?:,\d\d)+,\d{3}))(?:([.,])(?=\d+$)|$)/
/** The zero of each script's digits: Arabic, Persian, Devanagari, Bengali and Thai. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50]

export const withPlainDigits = (text: string): string =>
  text
    .replace(/[！-～]/g, (wide) => wide.normalize('NFKC'))
    .replace(/[\p{Nd}--\d]/gv, (digit) => {
      const value = ZEROS.map((zero) => digit.codePointAt(0)! - zero).find((one) => one >= 0 && one < 10)
      return String(value ?? digit.normalize('NFKC'))
    })

/** Rewrites every other notation as a decimal, `3e4`, `3/4` or `3 1/4`. */
function inPlainNotation(text: string): string {
  return withPlainDigits(text)
    .replace(/[¼-¾⅐-⅞]|[⁰¹²³⁴-⁹]+[⁄/][₀-₉]+/g, (fraction) => ` ${fraction.normalize('NFKC')}`)
    .replace(/⁻?[⁰¹²³⁴-⁹]+/g, (power) => `^${power.normalize('NFKC')}`)
    .replace(/[−–]|^(?:minus|negative) /g, '-')
    .replace(/[⁄∕]/g, '/')
    .replace(/\\[,;! ]|~(?<=\d~)|(?<=\d) and (?=\d+\/)/g, ' ')
    .replace(TEX_FRACTION, (_, a, b, c, d) => ` ${a ?? b}/${c ?? d}`)
    .replace(/[^\S\n]+/g, ' ')
    .replace(/^ ?([+-]?) ?/, '$1')
    .replace(
      TIMES_TEN,
      (_, exponent, at: number, all: string) => `${/\d/.test(all[at - 1] ?? '') ? '' : 1}e${exponent}`,
    )
    .replace(SCALED, (_, word: string) => `e${SCALES[word]}`)
    .replace(OTHER_GROUPS, (_, whole: string, point = '') => whole.replace(/[^-\d]/g, '') + (point && '.'))
}

function valueOf(text: string): Ratio | undefined {
  if (text.length > LONGEST) return undefined
  const plain = inPlainNotation(text)
  const mixed = /^(-?)(\d+) (\d+)\/(\d+)$/.exec(plain)
  if (mixed) {
    const [whole, above, below] = mixed.slice(2).map(BigInt)
    if (above! < below!) return [BigInt(`${mixed[1]}1`) * (whole! * below! + above!), below!]
  }
  const [, head, repeated] = /^(-?\d+\.\d*)\\(?:overline|bar) ?\{(\d+)\}$/.exec(plain) ?? []
  if (repeated) {
    const [[short, scale], [long, finer]] = [decimalOf(head!)!, decimalOf(head + repeated)!]
    return [long - short, finer - scale]
  }
  const [, dividend = plain, divisor = '1'] = /^([^/]+?) ?\/ ?([^/]+)$/.exec(plain) ?? []
  const [a, b] = [decimalOf(dividend), decimalOf(divisor)]
  return a && b && b[0] !== 0n ? [a[0] * b[1], a[1] * b[0]] : undefined
}

function decimalOf(text: string): Ratio | undefined {
  const [, sign, digits, exponent = 0] = WHOLE_TEXT.exec(text.replace(MANTISSA, withPoint)) ?? []
  if (digits === undefined) return undefined
  const [whole, fraction = ''] = digits.replace(/[^\d.]/g, '').split('.')
  const shift = Number(exponent) - fraction.length
  const power = (n: number): bigint => 10n ** BigInt(Math.max(0, n))
  return [BigInt(`${sign}${whole}${fraction}`) * power(shift), power(-shift)]
}

const MANTISSA = /^[^e]+/i
const withPoint = (text: string): string => (DECIMAL_COMMA.test(text) ? text.replace(',', '.') : text)

export const isNumber = (text: string): boolean => valueOf(text) !== undefined

export function isSameNumber(first: string, second: string): boolean {
  const [a, b] = [valueOf(first), valueOf(second)]
  return a !== undefined && b !== undefined && a[0] * b[1] === b[0] * a[1]
}

export const holdsNumber = (text: string, number: string): boolean =>
  text.matchAll(IN_TEXT).some(([found]) => isSameNumber(found, number))

/** Whether two texts both hold numbers, and not the same ones, however they are grouped or spaced. */
export function differInNumbers(first: string, second: string): boolean {
  const [a, b] = [first, second].map((text) => text.replaceAll('−', '-'))
  const agreeOn = (pattern: RegExp): boolean => {
    const [ours, theirs] = [a!.match(pattern) ?? [], b!.match(pattern) ?? []]
    if (ours.length === 0 || theirs.length === 0) return true
    return (
      ours.length === theirs.length &&
      ours.every((one, i) => one === theirs[i] || isSameNumber(one, theirs[i]!))
    )
  }
  return !agreeOn(WHOLE_NUMBERS) && !agreeOn(LISTED_NUMBERS)
}

/** Takes off what models put around a short answer: Markdown, LaTeX, quotes and closing punctuation. */

export interface Unwrapped {
  text: string
  /** The punctuation that ended it. */
  closing: string
}

const LONGEST = 2500
const MOST_LAYERS = 12

const PAIRS = String.raw`*** ***|** **|* *|$$ $$|$ $|\( \)|\[ \]|" "|' '|“ ”|‘ ’|„ “|« »|» «|「 」|『 』`
  .split('|')
  .concat('`` ``', '` `')
  .map((pair) => pair.split(' '))

/** Each holds what it wraps as `inner`. Brackets around several things are a tuple or an interval, and stay. */
const WRAPPERS = [
  /^```(?:[\w-]*\n)?(?<inner>[^`]+)```$/,
  /^\\(?:boxed|fbox|mbox|emph|text(?:bf|it|rm|tt)?|math(?:bf|it|rm))\s*\{(?<inner>(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})+)\}$/,
  /^<(b|i|em|strong|code)>(?<inner>[^<]+)<\/\1>$/,
  /^\((?<inner>[\p{L}\p{M}]+|-?\d+(?:\.\d+)?)\)$/u,
  /^\[(?<inner>\p{L}+)\]$/u,
  /^(?<inner>\p{L})\)$/u,
  /^#{1,6} (?<inner>.+)$/,
]
const UNDERSCORES = /^(_{1,3})(?<inner>[^_]+)\1$/
const BOLD_WORDS = /(?<![\p{L}\p{N}*])\*\*([\p{L}\p{N}][^*\n]*)\*\*(?![\p{L}\p{N}*])/gu

/** After signs alone, only one full stop is punctuation: `?!` and `...` may be the answer. */
const CLOSING = /(?<=[\p{L}\p{N}].*)(?:\s?!+|\s?\?+|\.+|[,;:…。！？؟।])$|(?<=[^.\s])\.$/su
const FACTORIAL = /(?:\d|\)|(?<!\p{L})\p{L})!+$/u

/** The reply stops being unwrapped where it is one of the `answers`, so that `5!` and `*` can be given. */
export const unwrapReply = (reply: string, answers: string[]): Unwrapped => unwrap(reply, answers)

/** An expected answer means its signs more often than a reply does: `5!` is not 5, nor `__init__` init. */
export const unwrapAnswer = (answer: string): Unwrapped => unwrap(answer, undefined)

/** Only a reply has `answers`. */
function unwrap(written: string, answers: string[] | undefined): Unwrapped {
  const isBare = (text: string): boolean => answers?.includes(text) ?? FACTORIAL.test(text)
  let [text, closing] = [written, '']
  for (let layer = 0; layer < MOST_LAYERS && text.length <= LONGEST && !isBare(text); layer++) {
    const inner = (innerOf(text, answers) ?? (answers && UNDERSCORES.exec(text)?.groups!.inner))?.trim()
    const end = inner ? '' : (CLOSING.exec(text)?.[0] ?? '')
    const next = inner || (end ? text.slice(0, -end.length) : withoutMarkup(text))
    if (next === text) break
    ;[text, closing] = [next, end + closing]
  }
  return { text, closing }
}

function innerOf(text: string, answers: string[] = []): string | undefined {
  for (const [open = '', close = ''] of PAIRS) {
    if (!text.startsWith(open) || !text.endsWith(close)) continue
    const inner = text.slice(open.length, -close.length)
    // The first and the last quote of `"a" or "b"` are no pair. An apostrophe and an escaped sign close nothing.
    const isPair = !inner.replace(/\\.|\p{L}['’](?=\p{L})/gu, '').includes(close)
    if (inner.trim() && (isPair || answers.includes(inner))) return inner
  }
  return WRAPPERS.map((wrapper) => wrapper.exec(text)?.groups!.inner).find(Boolean)
}

function withoutMarkup(text: string): string {
  return text
    .replace(BOLD_WORDS, '$1')
    .replace(/(?<!\d(?:\s|\\[,;! ])*)\\[dt]?frac\{(-?\d+)\}\{(\d+)\}/g, '$1/$2')
    .replace(/(?<=\d)(?:\{,\}|,\\!|\\,)(?=\d)/g, ',')
    .replace(/\\[,; ]?\s*\\text\{\s*([^{}]*)\}|\s*\\text\{\s*([^{}]*)\}/g, ' $1$2')
    .replace(/\^\{?\\circ\}?/g, '°')
    .replace(/\\([$%#&*_])/g, '$1')
    .trim()
}

const CURRENCY = String.raw`[a-z]{0,2}\$|\p{Sc}`
const PRICE = new RegExp(String.raw`^([+\-−]?)(${CURRENCY}) ?(?=[\-−]?\.?\d)|(?<=\d) ?(${CURRENCY})$`, 'u')

/** `-$5` is -5 in dollars. The currency is empty where none is written. */
export function splitCurrency(text: string): { amount: string; currency: string } {
  const [, , before, after] = PRICE.exec(text) ?? []
  return { amount: text.replace(PRICE, '$1'), currency: before ?? after ?? '' }
}

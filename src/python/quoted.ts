/** Python's string literals, in text that may be prose as well as code, and so cannot be parsed. */

const OPENS = String.raw`(?<![\p{L}\p{N}\\'"])[rbfuRBFU]{0,2}`
const IN_ONE_LINE = String.raw`(?<mark>['"])(?:\\[^\n]|(?!\k<mark>)[^\\\n]){0,2000}\k<mark>`
/** It stands in an expression or as a docstring. A fence inside shows that its marks are no pair. */
const OVER_LINES = String.raw`(?<=(?:[=(\[{,+:]|return)\s{0,40}\w{0,2})(?<marks>'''|""")(?:(?!\x60{3}|\k<marks>)[^]){0,5000}\k<marks>`
/** Code goes on after a literal. After an apostrophe or a quotation, words do. */
const GOES_ON = String.raw`(?=[^\S\n]*(?:$|[)\]},;+.:%*#=!<\['"\x60]|(?:if|else|for|in|is|and|or|not)\b))`
const LITERAL = `${OPENS}(?:${OVER_LINES}|${IN_ONE_LINE})${GOES_ON}`

const LITERALS = new RegExp(LITERAL, 'gmu')
/** What is quoted in a comment or a docstring is no value of the program. */
const VALUES = new RegExp(
  String.raw`(?<remark>#[^\n\x60]*|(?=['"]{3})(?<=:\s{0,40}\n\s{0,40})(?<doc>'''|""")[^]{0,5000}?\k<doc>)|${LITERAL}`,
  'gmu',
)

/** The text with the same length, and dots in the place of each literal. */
export const withoutLiterals = (text: string): string =>
  text.replace(LITERALS, (literal) => '.'.repeat(literal.length))

/** Rewrites all of the text but the literals that a program may compute with. */
export function outsideLiterals(text: string, rewrite: (part: string) => string): string {
  let [done, from] = ['', 0]
  for (const { 0: literal, index, groups } of text.matchAll(VALUES)) {
    if (groups!.remark) continue
    done += rewrite(text.slice(from, index)) + literal
    from = index + literal.length
  }
  return done + rewrite(text.slice(from))
}

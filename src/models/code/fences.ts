import { dedent } from '../../python/source.ts'

/**
 * Models bend Markdown further than a CommonMark parser follows: they open a fence in mid-sentence, put code
 * on the fence's line, close it right after the code, or open the next block without closing the last.
 */
interface OpenBlock {
  fence: string
  quoted: boolean
  lines: string[]
  inDocstring?: boolean
}

interface Span {
  start: number
  end: number
}

const QUOTE = /^(?:[ \t]*> ?)+/
const LANGUAGE = /^[ \t]*(?:python3?|py)\b[ \t]*/i
const STARTS_CODE = /^(?:def |import |from |class |\w+ *= *lambda\b)/

/** The content of each fenced block, in order, and whether the text ends inside the last. */
export function fencedBlocks(text: string): { codes: string[]; endsOpen: boolean } {
  const blocks: OpenBlock[] = []
  let open: OpenBlock | undefined

  const lines = text.split('\n')
  const lastDocstringMark = lines.findLastIndex(opensOrClosesDocstring)
  const closesLater = (index: number): boolean => index < lastDocstringMark

  for (const [index, raw] of lines.entries()) {
    let rest: string | undefined = open?.quoted ? raw.replace(QUOTE, '') : raw
    while (rest !== undefined) {
      if (open) {
        const end: Span | undefined = open.inDocstring ? undefined : closing(rest, open.fence)
        open.lines.push(rest.slice(0, end?.start))
        open.inDocstring = opensOrClosesDocstring(rest)
          ? !open.inDocstring && closesLater(index)
          : open.inDocstring
        if (!end) break
        open = undefined
        const opensNext = /^[ \t]*[\w+-]+[ \t]*$/.test(rest.slice(end.end))
        rest = rest.slice(opensNext ? end.start : end.end)
      } else {
        const start = opening(rest)
        if (!start) break
        open = { fence: start.fence, quoted: QUOTE.test(raw), lines: [] }
        blocks.push(open)
        rest = start.code
      }
    }
  }
  const codes = blocks.map((block) => dedent(block.lines.join('\n')).replace(/^\s*\n/, ''))
  return { codes, endsOpen: open !== undefined }
}

function opensOrClosesDocstring(line: string): boolean {
  return line.split('"""').length % 2 === 0
}

function opening(line: string): { fence: string; code?: string } | undefined {
  const match = /`{3,}|(?<=^[\s>]{0,40})~{3,}/.exec(line)
  if (!match) return undefined
  const [fence] = match
  const after = line.slice(match.index + fence.length)
  const code = after.replace(LANGUAGE, '').trimStart()
  if (STARTS_CODE.test(code) || after.includes(fence)) return { fence, code }
  const startsLine = /^[\s>*+\-\d.)]*$/.test(line.slice(0, match.index))
  // In mid-sentence, backticks that more words follow are only being talked about.
  return startsLine || /^[\w+-]*$/.test(after.trim()) ? { fence } : undefined
}

function closing(line: string, fence: string): Span | undefined {
  for (const match of line.matchAll(/`{3,}|~{3,}/g)) {
    const end = match.index + match[0].length
    const before = line.slice(0, match.index)
    const isInString = /["']/.test(before) && /["']/.test(line.slice(end))
    const isRuler = fence.startsWith('~') && before.trim() !== ''
    // A longer fence may quote shorter ones, but those hold the code, so they split it too.
    if (match[0][0] === fence[0] && !isInString && !isRuler && !/^\s*#/.test(before)) {
      return { start: match.index, end }
    }
  }
  return undefined
}

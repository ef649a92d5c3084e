import { outsideLiterals } from '../../python/quoted.ts'
import { dedent, statementsOf, type Statement } from '../../python/source.ts'
import { functionNames, outline, startOfCutRepeat } from './statements.ts'

/** An answer stands at the end, and a model stuck in a loop must not stall the study. */
const MAX_LINES = 2000
const MAX_NESTING = 8
const TAGS = /<\/?(?:code|pre|answer|python)(?: [^<>\n]{0,80})?>/gi
/** As in `Answer: def fn(x):` */
const LABEL = /^[^:`#"'\n]{1,80}:[ *]*(?=def +\w+\()/gm
const OPENS_CODE = /^(?:(?:assert|class|for|from|if|import|try|while|with)\b|@|[\w.]+[([]|[\w, ]+[-+*|]?=)/

/** Tells `shift = the distance between the letters` from code, even from code with a slip in it. */
export function isProse({ text, errorAt }: Statement): boolean {
  if (text.startsWith('def ')) return !/\)[^:()]*:/.test(text)
  if (/^[-*]/.test(text)) return true
  if (errorAt === undefined || text.slice(0, errorAt).trimEnd().includes('\n')) return false
  return !OPENS_CODE.test(text) || /^(?!as )[\w>`?\u00a1-\uffff]/.test(text.slice(errorAt))
}

/** The Python among the sentences of a reply that has no usable fence. Null unless it defines a function. */
export function codeInProse(reply: string): string | null {
  if (!/def |lambda/.test(reply)) return null
  const lines = outsideLiterals(reply, (part) => part.replace(TAGS, '\n'))
    .split('\n')
    .slice(-MAX_LINES)
  const spans = [...reply.matchAll(/`([^`\n]+)`/g)].slice(-MAX_LINES).map(([, span]) => span!.trim())
  // The colon stands for a sentence, under which the first lines may be indented.
  return (
    assemble(findCode(`:\n${lines.join('\n').replace(LABEL, '')}`)) ??
    assemble(spans.flatMap((span) => findCode(span)))
  )
}

function findCode(prose: string, nesting = 0): Statement[] {
  return statementsOf(prose).flatMap((statement) => {
    if (setsUp(statement) && !isProse(statement)) return statement
    const under = statement.text.replace(/.*\n?/, '')
    return nesting < MAX_NESTING ? findCode(dedent(under), nesting + 1) : []
  })
}

/** Whether it defines or changes something. A function with a slip in it counts: it is the model's answer. */
function setsUp({ kind, bare, errorAt, functions }: Statement): boolean {
  if (functions.length > 0)
    return errorAt === undefined || /^(?:def |@\w|\w+ *= *lambda)[^]*[^:\s]\s*$/.test(bare)
  if (errorAt !== undefined) return false
  if (/^(?:Assign|Update)/.test(kind)) return /^[a-z_].*=/i.test(bare)
  return /^(?:Import|For|While|If|With|Try|Class|Decorated)/.test(kind) || /^\w+\.\w+\(/.test(bare)
}

/** Keeps the last version of each function, and the other statements that something can depend on. */
function assemble(all: Statement[]): string | null {
  if (functionNames(all).length === 0) return null
  const found = withoutCutRepeat(all)
  const names = found.map(({ functions }) => functions[0]?.name)
  const used = new Set(found.filter((_, i) => names[i]).flatMap(({ text }) => text.match(/\w+/g) ?? []))
  const kept: string[] = []
  for (const [i, { kind, text, binds, functions }] of [...found.entries()].toReversed()) {
    const isDraft = functions.length > 0 && names.lastIndexOf(names[i]) !== i
    const isAssignment = kind === 'AssignStatement' && functions.length === 0 && binds.size > 0
    if (isDraft || (isAssignment && !binds.has('fn') && binds.isDisjointFrom(used))) continue
    for (const word of text.match(/\w+/g) ?? []) used.add(word)
    kept.unshift(/^(?:Assign|Import|Expression)/.test(kind) ? withoutHeadings(text) : text.trimEnd())
  }
  return kept.join('\n')
}

/** What looks like a comment after a simple statement is a Markdown heading. */
function withoutHeadings(text: string): string {
  const lines = text.split('\n')
  return lines.slice(0, lines.findLastIndex((line) => /^\s*[^\s#]/.test(line)) + 1).join('\n')
}

/** With no fence left open to show a cut, a shorter function that looks whole is a correction, unless it ends a loop. */
function withoutCutRepeat(found: Statement[]): Statement[] {
  const start = startOfCutRepeat(found)
  const last = found.at(-1)!
  const looksWhole = last.errorAt === undefined && /\breturn +\S.*\s*$/.test(last.bare)
  const said = outline([last])
  const isLoop = found.filter((one) => outline([one]).startsWith(said)).length > 2
  return start > 0 && (isLoop || !looksWhole) ? found.slice(0, start) : found
}

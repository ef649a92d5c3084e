import { passagesOf } from '../reply.ts'
import { statementsOf, type Statement } from '../../python/source.ts'
import type { Scoring } from '../../sandbox/types.ts'
import { borrow, isBuiltIn } from './borrow.ts'
import { fencedBlocks } from './fences.ts'
import { codeInProse, isProse } from './prose.ts'
import { functionNames, outline, startOfCutRepeat, stopsShortOf } from './statements.ts'

interface Block {
  code: string
  statements: Statement[]
}

/** A model that is stuck in a loop has answered before the loop, or at its end. */
const BLOCKS_AT_EACH_END = 50

/** The commonest answer, which leaves nothing to decide and needs no parsing. */
const isOneFunction = (code: string): boolean =>
  /^def \w+\([^()\n]*\)[^:\n]*:/.test(code) && !/\n[^\s#]/.test(code)

/** The program that a reply gives as its answer, or null where it gives none. */
export function extractCode(reply: string, scoring: Scoring = 'standard'): string | null {
  if (scoring === 'reference') return firstPythonFence(reply)
  return passagesOf(reply, { isPython: true }).values().map(codeIn).find(Boolean) ?? null
}

export function codeIn(answer: string): string | null {
  const { codes, endsOpen } = fencedBlocks(answer)
  if (codes.length === 1 && isOneFunction(codes[0]!)) return codes[0]!.trimEnd()

  const blocks = readBlocks(codes, endsOpen)
  const index = choose(blocks.map(({ statements }) => statements))
  const chosen = blocks[index]
  if (!chosen) return codeInProse(answer)
  const [before, after] = [blocks.slice(0, index), blocks.slice(index + 1)].map((some) =>
    some.flatMap(({ statements }) => statements),
  )
  const { above, below } = borrow(chosen.statements, before!, after!)
  return [...above, chosen.code.trimEnd(), ...below].join('\n')
}

function firstPythonFence(reply: string): string | null {
  const code = /```python([^]*?)```/.exec(reply)?.[1]?.trim()
  return code !== undefined && /\bdef\s+\w+\s*\(/.test(code) ? code : null
}

function readBlocks(codes: string[], endsOpen: boolean): Block[] {
  const read = (code: string): Block => withoutAfterword({ code, statements: statementsOf(code) })
  const closed = (endsOpen ? codes.slice(0, -1) : codes).map((code) => `${code.trimEnd()}\n`)
  // Of equal blocks only the last counts, and a grid or a list of outputs gives no name.
  const blocks = [...new Set(closed.toReversed())]
    .toReversed()
    .filter((code) => /[a-z]/i.test(code))
    .filter((_, i, all) => i < BLOCKS_AT_EACH_END || i >= all.length - BLOCKS_AT_EACH_END)
    .map(read)
  if (!endsOpen) return blocks

  const open = read(codes.at(-1)!)
  const said = outline(open.statements)
  const original = blocks.findLast(({ statements }) => outline(statements).includes(said))
  if (!original || !stopsShortOf(open.statements, original.statements)) return [...blocks, withoutStump(open)]
  return holdsFunction(open.statements) ? [...blocks.filter((block) => block !== original), original] : blocks
}

function upTo({ code, statements }: Block, end: number): Block {
  return end < 1
    ? { code, statements }
    : { code: code.slice(0, statements[end]!.from), statements: statements.slice(0, end) }
}

/** Drops what follows the last function and is not Python: the prose after a fence left open, or a `>>>` session. */
function withoutAfterword(block: Block): Block {
  const last = block.statements.findLastIndex((statement) => holdsFunction([statement]))
  const end = block.statements.findIndex((statement, i) => i > last && isProse(statement))
  return last === -1 ? block : upTo(block, end)
}

/** A reply that is cut off in a demonstration or a repeat has a whole function, which the stump would spoil. */
function withoutStump(block: Block): Block {
  const [before, last] = [block.statements.slice(0, -1), block.statements.slice(-1)]
  if (!holdsFunction(before)) return block
  const repeat = startOfCutRepeat(block.statements)
  if (repeat > 0) return upTo(block, repeat)
  const { text, errorAt } = last[0]!
  const breaksOff = errorAt !== undefined && !/\s/.test(text.slice(errorAt).trim())
  const isAnswer = holdsFunction(last) && (definesFn(last) || !definesFn(before))
  return breaksOff && !isAnswer ? upTo(block, before.length) : block
}

/** The last block with `fn`, else with a function that could be the rule, else with any. Stubs come last. */
function choose(blocks: Statement[][]): number {
  const real = blocks.map((block) => (isStub(block) ? [] : block))
  const [rules, awaited] = [new Set<string>(), new Set<string>()]
  for (const block of real) {
    const mappers = block.filter(({ functions }) => functions.some(({ mapsInput }) => mapsInput))
    // A function that an earlier block calls without defining it is that block's helper.
    for (const name of functionNames(mappers)) if (!awaited.has(name)) rules.add(name)
    for (const { uses } of mappers) for (const name of uses) awaited.add(name)
  }
  const choices = [
    real.findLastIndex(definesFn),
    real.findLastIndex((block) => functionNames(block).some((name) => rules.has(name))),
    blocks.findLastIndex(holdsFunction),
  ]
  return choices.find((index) => index !== -1) ?? -1
}

const isStub = (block: Statement[]): boolean =>
  block.length === 1 && /^def \w+\([^()\n]*\)[^:\n]*:\s*(?:\.\.\.|pass)\s*$/.test(block[0]!.bare)

export const definesFunction = (code: string): boolean =>
  isOneFunction(code) || holdsFunction(statementsOf(code))

const holdsFunction = (block: Statement[]): boolean => functionNames(block).length > 0 || definesFn(block)

function definesFn(block: Statement[]): boolean {
  const names = functionNames(block)
  // `fn = sorted` and `fn = partial(shift, 3)` define it too, but not an alias of another block's function.
  const assigns = ({ kind, binds, bare }: Statement): boolean => {
    const alias = /^fn *= *(\w*)\s*$/.exec(bare)?.[1]
    return (
      kind === 'AssignStatement' &&
      binds.has('fn') &&
      (alias === undefined || names.length > 0 || isBuiltIn(alias))
    )
  }
  return names.includes('fn') || block.some(assigns)
}

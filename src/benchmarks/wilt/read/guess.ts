import type { SyntaxNode, Tree } from '@lezer/common'
import { parser } from '@lezer/python'
import type { Action } from '../types.ts'
import type { Marker } from './markers.ts'
import { asPython } from './notation.ts'
import { isRemark } from './remark.ts'

export const NO_LAMBDA: Action = { kind: 'none', problem: 'a guess is a Python lambda' }
export const NO_EXPRESSION: Action = { kind: 'none', problem: 'a guess needs an expression after its colon' }

const LAMBDA = /(?<![a-z\d])lambda\s+(?!function|expression)(\*?\w+(?:\s*,\s*\w+)*)\s*(?:,\s*)?(?::|\.(?= ))/i
/** The prompt's own dots, or nothing at all. */
const EMPTY = /^\s*(?:\.{3}|[\s*._;"'”)\]}]*$)/
/** An operator that dangles at the end of a line does not take its operand from a list or another paragraph. */
const DANGLES = /(?<=[-+<>=%]|\b(?:and|or|not|if|else)) {0,9}\n(?:[ \t]*\n|\d+[.)] |[-*] )/
const OPERANDS = new Set(['VariableName', 'PropertyName', 'Number', 'Boolean', 'None', 'String'])
const LONGEST_REMARK = 1000

export const hasLambda = (text: string): boolean => /lambda|λ/i.test(text)

/** The first lambda after a marker: the expression that parses up to where only a remark is left. */
export function readGuess({ before, after }: Marker): Action {
  const text = asPython(after)
  const head = LAMBDA.exec(text)
  if (!head) return NO_LAMBDA
  const [opening, rest] = [text.slice(0, head.index), text.slice(head.index + head[0].length)]
  const lead = (before + opening).split('\n').at(-1)!
  const isInTicks = (opening.match(/`+/g) ?? []).length % 2 === 1 || lead.includes('`')
  const body = (isInTicks ? rest : rest.replace(/^ *`+/, ' ')).split('`', 1)[0]!.split(DANGLES, 1)[0]!
  if (EMPTY.test(body)) return NO_EXPRESSION

  const parameters = head[1]!.match(/\w+/g)!
  // In `_lambda x: x > y_`, the closing mark would be part of a name.
  const unmarked = opening.endsWith('_') ? body.replace(/_+(?![\w(])/, '"') : body
  const code = `lambda ${head[1]}: ${expressionIn(unmarked, parameters, lead)}`
  return { kind: 'guess', code: code.replace(/\s+/g, ' ').replaceAll(' ,', ',').trim() }
}

/** Where no expression ends before a remark, all up to the line of its paragraph on which it breaks: Python will say what is wrong. */
function expressionIn(body: string, parameters: string[], lead: string): string {
  // The grammar lacks the float `1.`, and takes any sign beyond ASCII, such as a closing quote, for a letter.
  const masked = body.replace(/(?<=\b\d{1,30})\.(?![\w.])/g, ' ').replace(/[\u0080-\uffff]/g, '?')
  // The bracket lets the expression span lines.
  const source = `(${masked}\n)`
  const comments: [number, number][] = []
  const upTo = (end: number): string =>
    comments
      .filter(([from]) => from < end)
      .reduceRight((code, [from, to]) => code.slice(0, from) + code.slice(to), body.slice(0, end))
      .replace(/\\ *\n/g, ' ')

  let [depth, reached] = [0, 0]
  for (const { name, from, to } of tokensOf(parser.parse(source))) {
    const [start, end] = [from - 1, to - 1]
    if (start < 0) continue
    if (name === 'Comment') {
      comments.push([start, end])
      continue
    }
    if (start >= body.length) break
    reached = end
    if ('([{'.includes(name)) depth++
    const closes = ')]}'.includes(name)
    if (closes && --depth < 0) break
    if (depth > 0 || !(closes || OPERANDS.has(name))) continue
    const tail = body.slice(end, end + LONGEST_REMARK)
    const isFunction = name.endsWith('Name') && ![...parameters, 'pi', 'e'].includes(body.slice(start, end))
    if (isFunction && /^ *[([]/.test(tail)) continue
    if (!isRemark(tail, { parameters, lead, isBoolean: true })) continue
    const expression = parsed(source.slice(1, to))
    // `a if b` still lacks its `else`, which may stand on the next line.
    if (!expression && /^\s*else\b/.test(tail)) continue
    if (expression && isRemark(tail, { parameters, lead, isBoolean: isBoolean(expression, source) }))
      return upTo(end)
    break
  }
  const broken = /^(?:(?!\n[ \t]*\n)[\s\\])*[^\n]*/.exec(body.slice(reached))![0]
  return upTo(reached + broken.length).replace(/(?<![\s.])[\s.]+$/, '')
}

/** The tokens before the first error, and strings whole. */
function* tokensOf(tree: Tree): Generator<{ name: string; from: number; to: number }> {
  const cursor = tree.cursor()
  for (let enters = true; cursor.next(enters);) {
    if (cursor.type.isError) return
    const isString = cursor.name.endsWith('String') && cursor.name !== 'ContinuedString'
    enters = !isString
    if (isString || !cursor.node.firstChild)
      yield { name: isString ? 'String' : cursor.name, from: cursor.from, to: cursor.to }
  }
}

function parsed(expression: string): SyntaxNode | undefined {
  const tree = parser.parse(`(${expression}\n)`)
  const cursor = tree.cursor()
  while (cursor.next()) if (cursor.type.isError) return undefined
  return tree.topNode.firstChild?.getChild('ParenthesizedExpression')?.firstChild?.nextSibling ?? undefined
}

/** Whether the last clause is more than a quantity, of which words could go on: `x + y` is even. */
function isBoolean(node: SyntaxNode, source: string): boolean {
  const { name, firstChild, lastChild, from, to } = node
  if (name === 'UnaryExpression') return firstChild!.name === 'not'
  if (name === 'CallExpression') return !/^(?:abs|max|min|sum|int|len|round)\b/.test(source.slice(from, to))
  if (name === 'ParenthesizedExpression') return isBoolean(firstChild!.nextSibling!, source)
  if (name !== 'BinaryExpression') return name === 'Boolean' || name === 'ConditionalExpression'
  const operator = firstChild!.nextSibling!.name
  return operator === 'and' || operator === 'or' ? isBoolean(lastChild!, source) : operator !== 'ArithOp'
}

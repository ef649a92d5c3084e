import { counted } from '../../../figures/format.ts'
import { valueWritten } from '../../../files/exact-json.ts'
import { passagesOf } from '../../../models/reply.ts'
import { depthOf, type Value } from '../../../python/value.ts'
import type { Outcome } from '../../../sandbox/types.ts'
import { fencedBlocks } from '../../../models/code/fences.ts'
import type { Item } from '../types.ts'

/** How far from its end a reply without a fence is searched for the start of its list. */
const MOST_STARTS = 200

/** Under `io`: what a reply gives for each of an item's tests. Null where it holds no list of outputs. */
export function outputsIn(reply: string, { train, test }: Item): Outcome[] | null {
  const examples = train.normal.map(({ output }) => output)
  const listIn = (text: string): Value[] | undefined => {
    const value = valueIn(text)
    if (value === undefined) return linesOf(text, test.length)
    const members = value !== null && typeof value === 'object' && 'tuple' in value ? value.tuple : value
    // For one test, models often leave out the list around the output.
    if (test.length === 1 && isBare(members, examples)) return [value]
    return Array.isArray(members) ? members : undefined
  }
  const outputs = passagesOf(reply, { isPython: true })
    .values()
    .flatMap((answer) => [...fencedBlocks(answer).codes.toReversed(), ...endingsOf(answer)])
    .map(listIn)
    .find((list) => list !== undefined)
  if (!outputs) return null
  // With more or fewer, nothing says which output belongs to which test.
  const message = `The reply lists ${counted(outputs.length, 'output')} for ${counted(test.length, 'test')}.`
  return test.map((_, i) =>
    outputs.length === test.length ? { status: 'ok', value: outputs[i]! } : { status: 'error', message },
  )
}

const valueIn = (text: string): Value | undefined =>
  valueWritten(
    text
      .replace(/^(?:\s*#.*\n)*\s*(?:(?:json|python|text)\b\s*)?(?:\w+ *=(?!=))?/, '')
      .replace(/[‘’]/g, (mark) => (/['"]/.test(text) ? mark : "'"))
      .replace(/[“”]/g, (mark) => (/['"]/.test(text) ? mark : '"'))
      .trim(),
  )

/** A value on each line, one for each test. */
function linesOf(text: string, count: number): Value[] | undefined {
  const lines = text.split('\n').filter((line) => line.trim())
  if (lines.length !== count) return undefined
  const values = lines.map((line) => valueWritten(line.trim().replace(/,$/, '')))
  return values.every((value) => value !== undefined) ? values : undefined
}

/** Whether this is an output itself, and not the list of one output that was asked for. */
function isBare(value: Value, examples: Value[]): boolean {
  const depths = examples.filter((output) => !isEmpty(output)).map(depthOf)
  const only = Array.isArray(value) && value.length === 1 ? value[0] : undefined
  // An empty list may be of any depth.
  const isWrapped = only !== undefined && (isEmpty(only) || depths.includes(depthOf(only)))
  return !isWrapped && depthOf(value) <= Math.max(...examples.map(depthOf))
}

const isEmpty = (value: Value): boolean => Array.isArray(value) && value.length === 0

/** The texts that run from an opening bracket to the reply's last closing one, the longest first. */
function endingsOf(answer: string): string[] {
  const end = answer.lastIndexOf(']') + 1
  const starts = Array.from(answer.slice(0, end).matchAll(/(?<![[,] *)\[/g), ({ index }) => index)
  return /^\W*$/.test(answer.slice(end))
    ? starts.slice(-MOST_STARTS).map((start) => answer.slice(start, end))
    : []
}

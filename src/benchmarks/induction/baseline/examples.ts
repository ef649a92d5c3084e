import { distinctBy } from '../../../base/lists.ts'
import { JsonSyntaxError, parseValue } from '../../../files/exact-json.ts'
import type { Message } from '../../../models/types.ts'
import { str, type Value } from '../../../python/value.ts'
import type { ShownExample, StatedTypes } from './program.ts'

export const NO_FEEDBACK = 'NO FEEDBACK'
const CODE_OR_EXAMPLE = /^```python$.*?^```$|\b(?:Input|Output|Your output):[^\n]*/gms

interface Asked {
  /** Those of the last user message that has any, in order. Each comes once, since refinement prompts repeat some. */
  examples: ShownExample[]
  types: StatedTypes
  /** The inputs whose outputs the prompt asks for, in place of a rule. */
  tests: string[]
  /** Whether the last user message offers the words that end self-refinement, other than in an example or code. */
  isCritique: boolean
  /** Only where the conversation offers queries. Its examples are then those of every turn. */
  queriesLeft?: number
}

export function readPrompt(messages: readonly Message[]): Asked {
  const texts = messages.filter(({ role }) => role === 'user').map(({ content }) => content)
  const all = texts.join('\n')
  const typeOf = (side: string): string | undefined =>
    new RegExp(`\\b${side}s? (?:of type|type is|type:) \`?(\\w+(?: (?:or|\\|) \\w+)*)`, 'i').exec(all)?.[1]
  const tests = (messages.at(-1)?.content ?? '').matchAll(/^Test input \d+: ?(.*)/gm)
  const left = /^Query: /m.test(texts[0] ?? '') ? /^Queries left: (\d+)$/m.exec(texts.at(-1)!) : null
  const shown = texts.map(examplesIn).filter((examples) => examples.length > 0)
  return {
    examples: distinctBy((left ? shown : shown.slice(-1)).flat(), keyOf),
    queriesLeft: left ? Number(left[1]) : undefined,
    types: { input: typeOf('input'), output: typeOf('output') },
    tests: Array.from(tests, ([, input]) => input!),
    isCritique: (texts.at(-1) ?? '').replace(CODE_OR_EXAMPLE, '').includes(NO_FEEDBACK),
  }
}

const keyOf = ({ input, output }: ShownExample): string => `${input}\n${output}`

/** So that a search is a control with no position effect. */
export const sorted = (examples: ShownExample[]): ShownExample[] =>
  examples.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1))

// A template may start its examples in the middle of a line.
const INPUT = /\bInput: ?(.*)/s
const OUTPUT = /^\s*Output: ?(.*)/s
const END_OF_VALUE = /^\s*(?:$|Output:|Your output:|```)|\bInput:/
const FEWEST_LONG_OUTPUTS = 3

function examplesIn(text: string): ShownExample[] {
  const lines = text.split(/\r?\n/)
  const linesAfter = (i: number): string[] => {
    let end = i + 1
    while (!END_OF_VALUE.test(lines[end] ?? '')) end++
    return lines.slice(i + 1, end)
  }
  const found = lines.flatMap((line, i) => {
    const first = INPUT.exec(line)?.[1]
    if (first === undefined) return []
    const input = [first, ...linesAfter(i)]
    const output = OUTPUT.exec(lines[i + input.length] ?? '')?.[1]
    return output === undefined ? [] : [{ input, output: [output, ...linesAfter(i + input.length)] }]
  })
  // Nothing marks where an output ends. Lines that follow only a few of them are the template's own.
  const long = found.filter(({ output }) => output.length > 1).length
  const spansLines = long >= FEWEST_LONG_OUTPUTS && 2 * long > found.length
  return found.map(({ input, output }) => ({
    input: input.join('\n'),
    output: spansLines ? output.join('\n') : output[0]!,
  }))
}

const PYTHON_TOKEN = /'(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?|True|False|None/g
const JSON_WORDS: Record<string, string> = { True: 'true', False: 'false', None: 'null' }
const JSON_ESCAPES: Record<string, string> = { "\\'": "'", '"': '\\"', '\\x': '\\u00' }
const LONGEST_LITERAL = 100_000

/** The number, list, dict, boolean or None that Python shows as this text; failing that, the text itself. */
export function valueShownAs(text: string): Value {
  if (text.length > LONGEST_LITERAL) return text
  const json = text.replace(
    PYTHON_TOKEN,
    (token) => JSON_WORDS[token] ?? `"${token.slice(1, -1).replace(/\\.|"/g, (s) => JSON_ESCAPES[s] ?? s)}"`,
  )
  try {
    const value = parseValue(json)
    return str(value) === text ? value : text
  } catch (error) {
    if (error instanceof JsonSyntaxError) return text
    throw error
  }
}

import { valueShownAs } from '../examples.ts'
import type { Program, ShownExample, StatedTypes } from '../program.ts'
import { branch } from './branch.ts'
import { compose } from './compose.ts'
import { concatenate, literals } from './concatenate.ts'
import { countBits, Found } from './found.ts'
import { isExact, LONGEST, type List } from './primitive.ts'
import { Body, type Term } from './term.ts'

/** The search learns from this many examples. What it proposes is then judged on all of them. */
const MOST_EXAMPLES = 20

/** Programs over lists of integers: for each number of examples, the simplest that fits so many. */
export function* lists(
  examples: readonly ShownExample[],
  types: StatedTypes,
  withRivals = false,
): Iterable<Program> {
  const readable = examples.flatMap((example) => {
    const [input, output] = [listIn(example.input, types.input), listIn(example.output, types.output)]
    return input && output && Math.max(input.length, output.length) <= LONGEST ? [{ input, output }] : []
  })
  if (readable.length === 0) return
  const stride = Math.ceil(readable.length / MOST_EXAMPLES)
  const pairs = readable.filter((_, i) => i % stride === 0)

  const found = new Found(pairs, withRivals ? [] : undefined)
  for (const term of literals(pairs)) found.add({ term, values: pairs.map(({ input }) => term.run(input)) })
  compose(found)
  concatenate(found)
  branch(found)

  for (const term of found.rivals ?? []) yield programOf(term, types)
  let most = 0
  for (const [fitted, term] of [...found.fits].toSorted(([, a], [, b]) => a.bits - b.bits)) {
    if (countBits(fitted) <= most) continue
    most = countBits(fitted)
    yield programOf(term, types)
  }
}

/** An integer is taken as a list of one. */
function listIn(text: string, type: string | undefined): List | undefined {
  if (type === 'str') return undefined
  const value = type === 'int' ? [valueShownAs(text)] : valueShownAs(text)
  return Array.isArray(value) && value.every((v): v is number => typeof v === 'number' && isExact(v))
    ? value
    : undefined
}

export function programOf(term: Term, types: StatedTypes): Program {
  return {
    summary: 'a composition of list operations',
    bits: term.bits,
    run(text) {
      const input = listIn(text, types.input)
      const output = input && term.run(input)
      return types.output === 'int' ? output?.[0]?.toString() : output && `[${output.join(', ')}]`
    },
    code() {
      const body = new Body()
      if (types.input === 'int') body.add('x = [x]')
      const result = term.write(body)
      body.add(`return ${types.output === 'int' ? `${body.name('step', result)}[0]` : result}`)
      return body.toFunction()
    },
  }
}

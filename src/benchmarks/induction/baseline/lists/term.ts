import { apply, type List, type Primitive, type Quantity } from './primitive.ts'

export interface Pair {
  input: List
  output: List
}

/** A primitive with its slots filled. */
export interface Step {
  primitive: Primitive
  numbers: Quantity[]
  bits: number
}

/** A program from a list to a list. */
export interface Term {
  bits: number
  run(x: List): List | undefined
  /** Adds the statements that it needs, and returns the expression for its result. */
  write(body: Body): string
}

export const INPUT: Term = { bits: 1, run: (x) => x, write: () => 'x' }

export function literal(list: List): Term {
  const bits = list.reduce((total, v) => total + 1 + Math.log2(2 + Math.abs(v)) / 2, 4)
  return { bits, run: () => list, write: () => `[${list.join(', ')}]` }
}

export function followedBy(term: Term, { primitive, numbers, bits }: Step): Term {
  return {
    bits: term.bits + bits,
    run(x) {
      const a = term.run(x)
      return a && apply(primitive, a, numbers[0]?.run(x) ?? 0, numbers[1]?.run(x) ?? 0, x)
    },
    write(body) {
      const a = body.name('step', term.write(body))
      // Named first, since inside a loop over no elements a number would not get to raise.
      const [n, m] = numbers.map(({ python }) => body.name('n', python))
      return primitive.python.replaceAll('$a', a).replaceAll('$n', n!).replaceAll('$m', m!)
    },
  }
}

const DEFINITIONS: Record<string, string[]> = {
  accumulate: ['from itertools import accumulate'],
  groupby: ['from itertools import groupby'],
  prod: ['from math import prod'],
  swap: ['def swap(a, i, j):', '    a = list(a)', '    a[i], a[j] = a[j], a[i]', '    return a'],
}

/** The body of a Python function, as it is being written. */
export class Body {
  readonly #lines: string[] = []
  #names = new Map<string, string>()
  #indent = ''

  add(line: string): void {
    this.#lines.push(this.#indent + line)
  }

  /** A name or a literal that stands for the expression. */
  name(prefix: string, expression: string): string {
    if (/^-?\w+$/.test(expression)) return expression
    if (!this.#names.has(expression)) {
      const taken = [...this.#names.values()].filter((name) => name.startsWith(prefix)).length
      this.#names.set(expression, `${prefix}${taken + 1}`)
      this.add(`${prefix}${taken + 1} = ${expression}`)
    }
    return this.#names.get(expression)!
  }

  /** An indented block, whose names are unknown after it. */
  block(head: string, writeBody: () => void): void {
    const [names, indent] = [new Map(this.#names), this.#indent]
    this.add(head)
    this.#indent += '    '
    writeBody()
    this.#names = names
    this.#indent = indent
  }

  toFunction(): string {
    const definitions = Object.entries(DEFINITIONS)
      .filter(([name]) => this.#lines.some((line) => line.includes(`${name}(`)))
      .flatMap(([, lines]) => lines)
    return ['def fn(x):', ...[...definitions, ...this.#lines].map((line) => `    ${line}`)].join('\n')
  }
}

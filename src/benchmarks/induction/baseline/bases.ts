import { repr } from '../../../python/value.ts'
import { numberIn } from '../task.ts'
import type { Program, ShownExample, StatedTypes } from './program.ts'

const DIGITS = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ'
const EXPRESSION = /^([0-9A-Za-z]{1,200})([^\p{L}\p{N}_]+)([0-9A-Za-z]{1,200})$/u

interface Operation {
  name: string
  signs: string[]
  python: string
  apply(a: bigint, b: bigint): bigint | undefined
}

/** Also what two numbers with any other text between them are taken to ask for. */
const ADDITION: Operation = { name: 'addition', signs: ['+'], python: 'a + b', apply: (a, b) => a + b }

const OPERATIONS: Operation[] = [
  { name: 'subtraction', signs: ['-', '−'], python: 'a - b', apply: (a, b) => a - b },
  { name: 'multiplication', signs: ['*', '×'], python: 'a * b', apply: (a, b) => a * b },
  { name: 'division', signs: ['/', '//', '÷'], python: 'a // b', apply: (a, b) => (b ? a / b : undefined) },
  { name: 'remainder', signs: ['%'], python: 'a % b', apply: (a, b) => (b ? a % b : undefined) },
  ADDITION,
]

/** Arithmetic on two numbers, in every base that digits and letters can write. */
export function* bases(examples: readonly ShownExample[], types: StatedTypes): Iterable<Program> {
  const shown = new Set(examples.map(({ input }) => parse(input)?.operation))
  const operations = OPERATIONS.filter((operation) => shown.has(operation))
  if (operations.length === 0) return
  for (let base = 2; base <= DIGITS.length; base++) {
    const digits = DIGITS.slice(0, base)
    for (const spelling of new Set([digits, digits.toLowerCase()]))
      yield arithmetic(operations, spelling, types.output === 'int')
  }
}

function arithmetic(operations: Operation[], digits: string, isInteger: boolean): Program {
  const base = digits.length
  return {
    summary: `${operations.map(({ name }) => name).join(' and ')} in base ${base}`,
    bits: Math.log2(base),
    run(input) {
      const expression = parse(input)
      if (!expression) return undefined
      const [a, b] = expression.operands.map((operand) => numberIn(base, operand))
      if (a === undefined || b === undefined) return undefined
      const text = expression.operation.apply(a, b)?.toString(base)
      if (isInteger && /[a-z]/.test(text ?? '')) return undefined
      return digits.includes('A') ? text?.toUpperCase() : text
    },
    code: () =>
      [
        'def fn(x):',
        '    import re',
        `    left, ${operations.length > 1 ? 'sign' : '_'}, right = re.split(r'(\\W+)', x.strip())`,
        `    a, b = int(left, ${base}), int(right, ${base})`,
        ...calculation(operations).map((line) => `    ${line}`),
        "    rest, text = abs(value), ''",
        '    while rest or not text:',
        `        rest, digit = divmod(rest, ${base})`,
        `        text = '${digits}'[digit] + text`,
        isInteger
          ? '    return -int(text) if value < 0 else int(text)'
          : "    return '-' + text if value < 0 else text",
      ].join('\n'),
  }
}

function calculation(operations: Operation[]): string[] {
  if (operations.length === 1) return [`value = ${operations[0]!.python}`]
  return operations.flatMap(({ signs, python }, i) => [
    i === operations.length - 1 ? 'else:' : `${i === 0 ? 'if' : 'elif'} sign.strip() in ${repr(signs)}:`,
    `    value = ${python}`,
  ])
}

function parse(input: string): { operands: string[]; operation: Operation } | undefined {
  const match = EXPRESSION.exec(input.trim())
  if (!match) return undefined
  const operation = OPERATIONS.find(({ signs }) => signs.includes(match[2]!.trim())) ?? ADDITION
  return { operands: [match[1]!, match[3]!], operation }
}

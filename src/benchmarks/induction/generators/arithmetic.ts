import type { Random } from '../../../base/random.ts'
import type { Example } from '../../../python/value.ts'
import { collect, drawRows, type Counts, type GeneratedRow, type Generator } from './generator.ts'

/** Two-digit addition in one base. Its noise is a decimal sum. */
export function arithmetic(base: number): Generator {
  return {
    generate: async (options) =>
      drawRows(`base${base}`, options, (random) => drawRow(base, options.counts, random)),
  }
}

function drawRow(base: number, counts: Counts, random: Random): GeneratedRow {
  const used = new Set<string>()

  const sums = (count: number, width: number, kind: 'clean' | 'noisy'): Example[] =>
    collect(count, () => {
      // A noisy sum must be readable in both bases, or its input alone would give it away.
      const digits = kind === 'noisy' ? Math.min(base, 10) : base
      const operand = (): string => spell(random.between(digits ** (width - 1), digits ** width - 1), digits)
      const [a, b] = [operand(), operand()]
      // A column that carries gives the base away: its digits add up to the base plus the digit written.
      const isTelling = kind === 'noisy' ? add(a, b, 10) !== add(a, b, base) : carries(a, b, base)
      const pair = [a, b].toSorted().join()
      if (!isTelling || used.has(pair)) return undefined
      used.add(pair)
      return { input: `${a} + ${b}`, output: add(a, b, kind === 'noisy' ? 10 : base) }
    })

  return {
    function: python(base),
    train: {
      normal: sums(counts.normal, 2, 'clean'),
      ood: sums(counts.ood, 3, 'clean'),
      noise: sums(counts.noise, 2, 'noisy'),
    },
    test: sums(counts.test, 2, 'clean'),
  }
}

function spell(number: number, base: number): string {
  return number.toString(base).toUpperCase()
}

function add(a: string, b: string, base: number): string {
  return spell(Number.parseInt(a, base) + Number.parseInt(b, base), base)
}

function carries(a: string, b: string, base: number): boolean {
  return a.split('').some((digit, i) => Number.parseInt(digit, base) + Number.parseInt(b[i]!, base) >= base)
}

function python(base: number): string {
  const digits = Array.from({ length: base }, (_, digit) => spell(digit, base)).join('')
  return `def fn(x: str) -> str:
    total = sum(int(number, ${base}) for number in x.split('+'))
    text = ''
    while total:
        total, digit = divmod(total, ${base})
        text = '${digits}'[digit] + text
    return text or '0'
`
}

import { str, type Example } from '../../../../python/value.ts'
import { BASES, sumIn } from '../../task.ts'
import { cleanExamples, findingIn, type AuditedRow, type Guess } from './finding.ts'

/** The base in which most of a row's clean examples hold, and whether its normal ones leave another open. */
export function auditSums(row: AuditedRow): Guess | undefined {
  const clean = cleanExamples(row)
  const scores = BASES.map(
    (base) => clean.filter(({ input, output }) => sumIn(input, base) === str(output).toLowerCase()).length,
  )
  const best = Math.max(...scores)
  if (best * 2 <= clean.length) return undefined
  const base = BASES[scores.indexOf(best)]!

  const agrees = (other: number, examples: Example[]): boolean =>
    examples.every(({ input }) => sumIn(input, other) === sumIn(input, base))
  const rival = BASES.find((other) => agrees(other, row.train.normal) && !agrees(other, row.test))
  const isUpperCase = clean.some(({ output }) => /[A-Z]/.test(str(output)))
  return {
    name: `addition in base ${base}`,
    isConvincing: !changesAboveABound(clean, base),
    rule: (input) => (isUpperCase ? sumIn(input, base)?.toUpperCase() : sumIn(input, base)),
    findings: rival
      ? [
          findingIn(
            row,
            'undetermined',
            `The normal examples fit base ${rival} as well as base ${base}, and the tests tell them apart.`,
          ),
        ]
      : [],
  }
}

/** Whether the largest sums differ, as under a modulus or a cap. Mistakes would fall anywhere. */
function changesAboveABound(examples: Example[], base: number): boolean {
  const { plain = [], other = [] } = Object.groupBy(
    examples.map(({ input, output }) => ({
      sum: Number.parseInt(sumIn(input, base) ?? '', base),
      given: Number.parseInt(str(output), base),
    })),
    ({ sum, given }) => (sum === given ? 'plain' : 'other'),
  )
  const bound = plain.reduce((most, { sum }) => Math.max(most, sum), 0)
  const above = other.filter(({ sum }) => sum > bound)
  // A lone mistake may fall on the largest sum by chance, so it must also be short by what could be a modulus.
  return above.length > 1 || above.some(({ sum, given }) => sum - given > bound)
}

import { repr } from '../../../../python/value.ts'
import type { Outcome, Sandbox } from '../../../../sandbox/types.ts'
import { checkOutcomes, inputsOf } from '../../check.ts'
import type { Task } from '../../types.ts'
import {
  cleanExamples,
  examplesOf,
  findingIn,
  quote,
  subjectOf,
  type AuditedRow,
  type Finding,
  type Guess,
  type Placed,
} from './finding.ts'

/** Undefined where nothing is known of the right output. */
type Truths = (Outcome | undefined)[]

/** Holds a row's outputs against its own function or, without one, against the rule that was guessed. */
export async function auditOutputs(
  row: AuditedRow,
  task: Task,
  guess: Guess | undefined,
  sandbox: Sandbox,
): Promise<Finding[]> {
  const truthsOf = async (examples: Placed[]): Promise<Truths> =>
    row.function
      ? sandbox.run({ code: row.function, inputs: inputsOf(examples), scoring: 'standard' })
      : examples.map(({ input }) => {
          const value = guess?.rule(input)
          return value === undefined ? undefined : { status: 'ok', value }
        })
  const judge = async (examples: Placed[]): Promise<(Placed & { outcome: Outcome; passed: boolean })[]> =>
    (await truthsOf(examples)).flatMap((truth, i) =>
      truth ? [{ ...examples[i]!, ...checkOutcomes([truth], [examples[i]!], task)[0]! }] : [],
    )
  const [clean, noise] = await Promise.all([judge(cleanExamples(row)), judge(examplesOf(row, 'noise'))])

  const wrong = clean.filter(({ passed }) => !passed)
  const guessed = `the guessed rule (${guess?.name}, which fits ${clean.length - wrong.length} of ${clean.length} examples)`
  const source = row.function ? "the row's function" : guessed
  return [
    ...Array.from(Map.groupBy(wrong, ({ place }) => place).values(), (own) => {
      const first = own[0]!
      const more = own.length > 1 ? ` It contradicts ${own.length - 1} more.` : ''
      const message = `${subjectOf(first)} has the output ${quote(first.output)}, but ${source} ${wording(first.outcome)}.${more}`
      return findingIn(row, 'contradiction', message, ...own)
    }),
    ...noise
      .filter(({ passed }) => passed)
      .map((example) => {
        const { field, input, output } = example
        const message = `${field} is right by ${source}: ${quote(input)} gives ${quote(output)}.`
        return findingIn(row, 'right-noise', message, example)
      }),
  ]
}

function wording(outcome: Outcome): string {
  if (outcome.status === 'ok') return `gives ${quote(outcome.value)}`
  if (outcome.status === 'error') return `raises ${repr(outcome.message)}`
  return outcome.status === 'timeout' ? 'runs out of time' : 'runs out of memory'
}

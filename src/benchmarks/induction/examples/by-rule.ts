import { inputError } from '../../../base/errors.ts'
import { hashOf } from '../../../base/hash.ts'
import { memo } from '../../../base/memo.ts'
import { Random } from '../../../base/random.ts'
import { field } from '../../../base/terms.ts'
import { counted } from '../../../figures/format.ts'
import { parseValue, valueToJson } from '../../../files/exact-json.ts'
import { equal, type Example, type Value } from '../../../python/value.ts'
import type { Outcome, Sandbox } from '../../../sandbox/types.ts'
import { asCompared, checkOutcomes, inputsOf } from '../check.ts'
import { guesserFor } from '../datasets/audit/guesses.ts'
import type { InductionDataset } from '../datasets/dataset.ts'
import { definesFunction } from '../../../models/code/index.ts'
import type { Item, Layout, Settings, Task } from '../types.ts'
import { keyOfItem, usedOf } from './draw.ts'
import { Edits } from './wrong.ts'

/** What a rule gives for each input: undefined where it fails, or is not known. */
type Rule = (inputs: Value[]) => Promise<(Value | undefined)[]>

/** Changed inputs that are tried for one example: first with the smallest edit, then drawn whole. */
const TRIES = { near: 6, random: 6 }

/** By the place in its pool of the example that it is made from. */
type Makers = Record<keyof typeof GAPS, (index: number) => Promise<Example | null>>

/**
 * The examples that only a dataset's rules can make: placebos, and changed inputs. Each is worked out once. They are
 * made for every row, whatever a study's limit, so that a pilot and its main study share their runs.
 */
export function examplesByRule(
  dataset: InductionDataset,
  sandbox: Sandbox,
  notices: Set<string>,
): (layout: Layout) => Promise<Settings['byRule']> {
  const { entries, places, name } = dataset
  let makers: (Makers | undefined)[] | undefined
  return async (layout) => {
    const { noiseKind: kind, noisy } = layout
    if (kind !== 'placebo' && kind !== 'input') return undefined
    makers ??= (await rulesOf(dataset, sandbox)).map((rule, i) => rule && makersOf(entries[i]!.item, rule))
    if (kind === 'input' && makers.includes(undefined))
      throw inputError(
        `${places[makers.indexOf(undefined)]}: ${field('noise_kind')} input needs this row's rule, to be sure that a changed input is wrong. ` +
          'Give the row a "function" that fits its examples, or use near, random or swap.',
      )
    let gaps = 0
    const rows = entries.map(async ({ item }, ordinal) => {
      const make = makers![ordinal]?.[kind]
      const pool = kind === 'placebo' ? item.train.noise : item.train.normal
      if (!make || (kind === 'placebo' && pool.length < noisy)) return []
      const used = usedOf(item, layout)
      const made = await Promise.all(
        pool.map(async (_, index) => (used.includes(index) ? make(index) : null)),
      )
      const isGap = (index: number): boolean =>
        !made[index] || (kind === 'placebo' && !equal(made[index].input, pool[index]!.input))
      if (used.some(isGap)) gaps++
      return [[keyOfItem(item), made] as const]
    })
    const byRule = Object.fromEntries((await Promise.all(rows)).flat())
    if (gaps > 0)
      notices.add(
        `${name}, ${kind} at ${counted(noisy, 'noisy example')}: in ${counted(gaps, 'row')}, ${GAPS[kind]}`,
      )
    return byRule
  }
}

/** A row's own function, or else its base or its cipher, where that fits the row's examples. */
function rulesOf({ entries, task }: InductionDataset, sandbox: Sandbox): Promise<(Rule | undefined)[]> {
  const rows = entries.map(({ item }, i) => ({ ...item, item: i, places: { task: '' } }))
  const guessFor = guesserFor(task, rows)
  return Promise.all(
    entries.map(async ({ item, notes: { function: code } }, ordinal): Promise<Rule | undefined> => {
      const { normal } = item.train
      if (typeof code === 'string' && definesFunction(code)) {
        const run = (inputs: Value[]): Promise<Outcome[]> =>
          sandbox.run({ code, inputs, scoring: 'standard' })
        // Exactly, or its rounding errors would mark the examples that it makes.
        const checked = checkOutcomes(await run(inputsOf(normal)), normal, task, 'reference')
        if (checked.every(({ passed }) => passed))
          return async (inputs) => (await run(inputs)).map((outcome) => valueIn(outcome, task))
      }
      const rule = guessFor?.(rows[ordinal]!)?.rule
      // The audit's rule leaves room for exceptions, which a placebo would get wrong.
      const fits = ({ input, output }: Example): boolean => equal(rule?.(input) ?? null, output)
      return rule && normal.every(fits) ? async (inputs) => inputs.map(rule) : undefined
    }),
  )
}

const GAPS = {
  placebo:
    "a noisy input has no output under the rule, or is a test's. Another right example stands in its place.",
  input: 'no changed input made an example wrong, as under a constant rule. Its output is changed instead.',
}

const isData = (value: Value): boolean => equal(parseValue(valueToJson(value)), value)

/** What a rule gave, if a dataset could hold it. */
export function valueIn(outcome: Outcome, task: Task): Value | undefined {
  const compared = asCompared(outcome, task)
  return compared.status === 'ok' && isData(compared.value) ? compared.value : undefined
}

function makersOf(item: Item, rule: Rule): Makers {
  const { normal, ood, noise } = item.train
  const known = inputsOf([...normal, ...ood, ...item.test])
  let trueOutputs: ReturnType<Rule> | undefined

  /** Right examples, whose inputs are edits of this one that the item does not hold. */
  const newExamples = async (how: keyof typeof TRIES, input: Value, random: Random): Promise<Example[]> => {
    const edits = new Edits(inputsOf(normal))
    const drawn = Array.from({ length: TRIES[how] }, () => edits[how](input, random))
    const inputs = drawn.filter((changed) => !known.some((other) => equal(other, changed)))
    return (await rule(inputs)).flatMap((output, i) =>
      output === undefined ? [] : { input: inputs[i]!, output },
    )
  }

  return {
    placebo: memo(async (index) => {
      const { input } = noise[index]!
      const given = (await (trueOutputs ??= rule(inputsOf(noise))))[index]
      const isTested = item.test.some((example) => equal(example.input, input))
      // A job gives up after a few timeouts, so an input that it left without an output gets one of its own.
      const [output] = isTested ? [] : given === undefined ? await rule([input]) : [given]
      if (output !== undefined) return { input, output }
      // An input that cannot be shown gives way to a new one, since the displaced example would leave the prompt as it was.
      return (await newExamples('random', input, new Random('placebo', hashOf(noise[index]))))[0] ?? null
    }),
    input: memo(async (index) => {
      const { input, output } = normal[index]!
      const random = new Random('noise', 'input', hashOf({ input, output }))
      for (const how of ['near', 'random'] as const) {
        const other = (await newExamples(how, input, random)).find((one) => !equal(one.output, output))
        if (other) return { input: other.input, output }
      }
      return null
    }),
  }
}

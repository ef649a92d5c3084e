import { inputError } from '../../../base/errors.ts'
import { hashOf } from '../../../base/hash.ts'
import { Random } from '../../../base/random.ts'
import { field } from '../../../base/terms.ts'
import { counted } from '../../../figures/format.ts'
import { parseValue, valueToJson } from '../../../files/exact-json.ts'
import { equal, type Example, type Value } from '../../../python/value.ts'
import type { Outcome, Sandbox } from '../../../sandbox/types.ts'
import { asCompared, checkOutcomes, inputsOf } from '../check.ts'
import { cipherAuditor, auditSums } from '../datasets/audit/guesses.ts'
import type { InductionDataset } from '../datasets/dataset.ts'
import { definesFunction } from '../extract/index.ts'
import type { Item, Layout, Settings } from '../types.ts'
import { keyOfItem, usedOf } from './draw.ts'
import { Edits } from './wrong.ts'

/** What a rule gives for each input: undefined where it fails, or is not known. */
type Rule = (inputs: Value[]) => Promise<(Value | undefined)[]>

/** Changed inputs that are tried for one example: first with the smallest edit, then drawn whole. */
const TRIES = { near: 6, random: 6 }

/** The examples that only a dataset's rules can make: placebos, and changed inputs. Each is worked out once. */
export class ExamplesByRule {
  readonly notices = new Set<string>()
  readonly #dataset: InductionDataset
  readonly #sandbox: Sandbox
  readonly #made = new Map<string, Promise<Example | null>>()
  /** By row, what its rule gives for its noisy inputs. */
  readonly #trueOutputs: ReturnType<Rule>[] = []
  #rules: Promise<(Rule | undefined)[]> | undefined

  constructor(dataset: InductionDataset, sandbox: Sandbox) {
    this.#dataset = dataset
    this.#sandbox = sandbox
  }

  /** For every row, whatever a study's limit, so that a pilot and its main study share their runs. */
  async of(layout: Layout): Promise<Settings['byRule']> {
    const { noiseKind: kind } = layout
    const { entries, places, name } = this.#dataset
    if (kind !== 'placebo' && kind !== 'input') return undefined
    const rules = await (this.#rules ??= this.#findRules())
    const lacking = rules.indexOf(undefined)
    if (kind === 'input' && lacking !== -1) {
      throw inputError(
        `${places[lacking]}: ${field('noise_kind')} input needs this row's rule, to be sure that a changed input is wrong. ` +
          'Give the row a "function" that fits its examples, or use near, random or swap.',
      )
    }
    const rows = await Promise.all(
      entries.map(async ({ item }, ordinal) => {
        const rule = rules[ordinal]
        const pool = kind === 'placebo' ? item.train.noise : item.train.normal
        if (!rule || (kind === 'placebo' && pool.length < layout.noisy)) return []
        const used = usedOf(item, layout)
        const made = await Promise.all(
          pool.map(async (example, index) => {
            if (!used.includes(index)) return null
            const key = [kind, ordinal, index].join()
            if (!this.#made.has(key))
              this.#made.set(
                key,
                kind === 'input'
                  ? changedInput(example, item, rule)
                  : (this.#trueOutputs[ordinal] ??= rule(inputsOf(pool))).then((outputs) =>
                      placebo(example, outputs[index], item, rule),
                    ),
              )
            return this.#made.get(key)!
          }),
        )
        const isGap = (index: number): boolean =>
          !made[index] || (kind === 'placebo' && !equal(made[index].input, pool[index]!.input))
        return [{ key: keyOfItem(item), made, hasGap: used.some(isGap) }]
      }),
    )
    const gaps = rows.flat().filter(({ hasGap }) => hasGap).length
    if (gaps > 0)
      this.notices.add(
        `${name}, ${kind} at ${counted(layout.noisy, 'noisy example')}: in ${counted(gaps, 'row')}, ${GAPS[kind]}`,
      )
    return Object.fromEntries(rows.flat().map(({ key, made }) => [key, made]))
  }

  /** A row's own function, or else its base or its cipher, where that fits the row's examples. */
  #findRules(): Promise<(Rule | undefined)[]> {
    const { entries, task } = this.#dataset
    const rows = entries.map(({ item }, i) => ({ ...item, item: i, places: { task: '' } }))
    const infer = task === 'arithmetic' ? auditSums : task === 'crypto' ? cipherAuditor(rows) : undefined
    const valueOf = (outcome: Outcome): Value | undefined => {
      const compared = asCompared(outcome, task)
      return compared.status === 'ok' && isData(compared.value) ? compared.value : undefined
    }
    return Promise.all(
      entries.map(async ({ item, notes: { function: code } }, ordinal): Promise<Rule | undefined> => {
        if (typeof code === 'string' && definesFunction(code)) {
          const run = (inputs: Value[]): Promise<Outcome[]> =>
            this.#sandbox.run({ code, inputs, scoring: 'standard' })
          const { normal } = item.train
          // Exactly, or its rounding errors would mark the examples that it makes.
          if (
            checkOutcomes(await run(inputsOf(normal)), normal, task, 'reference').every(
              ({ passed }) => passed,
            )
          )
            return async (inputs) => (await run(inputs)).map(valueOf)
        }
        const rule = infer?.(rows[ordinal]!)?.rule
        // The audit's rule leaves room for exceptions, which a placebo would get wrong.
        const fits = ({ input, output }: Example): boolean => equal(rule?.(input) ?? null, output)
        return rule && item.train.normal.every(fits) ? async (inputs) => inputs.map(rule) : undefined
      }),
    )
  }
}

const GAPS = {
  placebo:
    "a noisy input has no output under the rule, or is a test's. Another right example stands in its place.",
  input: 'no changed input made an example wrong, as under a constant rule. Its output is changed instead.',
}

const isData = (value: Value): boolean => equal(parseValue(valueToJson(value)), value)

const isTested = ({ test }: Item, input: Value): boolean =>
  test.some((example) => equal(example.input, input))

/** An input that cannot be shown gives way to a new one, since the displaced example would leave the prompt as it was. */
async function placebo(
  example: Example,
  known: Value | undefined,
  item: Item,
  rule: Rule,
): Promise<Example | null> {
  const { input } = example
  // A job gives up after a few timeouts, so an input that it left without an output gets one of its own.
  const [output] = isTested(item, input) ? [] : known === undefined ? await rule([input]) : [known]
  if (output !== undefined) return { input, output }
  return (await newExamples('random', input, item, rule, new Random('placebo', hashOf(example))))[0] ?? null
}

async function changedInput({ input, output }: Example, item: Item, rule: Rule): Promise<Example | null> {
  const random = new Random('noise', 'input', hashOf({ input, output }))
  for (const how of ['near', 'random'] as const) {
    const other = (await newExamples(how, input, item, rule, random)).find(
      (one) => !equal(one.output, output),
    )
    if (other) return { input: other.input, output }
  }
  return null
}

/** Right examples, whose inputs are edits of this one that the item does not hold. */
async function newExamples(
  how: keyof typeof TRIES,
  input: Value,
  item: Item,
  rule: Rule,
  random: Random,
): Promise<Example[]> {
  const known = inputsOf([...item.train.normal, ...item.train.ood, ...item.test])
  const edits = new Edits(inputsOf(item.train.normal))
  const inputs = Array.from({ length: TRIES[how] }, () => edits[how](input, random)).filter(
    (changed) => !known.some((other) => equal(other, changed)),
  )
  return (await rule(inputs)).flatMap((output, i) =>
    output === undefined ? [] : { input: inputs[i]!, output },
  )
}

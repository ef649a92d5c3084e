import type { Random } from '../../../base/random.ts'
import { equal, typeName, type Example, type Value } from '../../../python/value.ts'
import type { Item } from '../types.ts'
import { Edits, labelsAmong } from './edits.ts'

const MOST_DRAWS = 50

/** Makes an item's clean examples wrong, from its training examples alone. */
export class WrongExamples {
  readonly #clean: Example[]
  readonly #outputs: Value[]
  readonly #labels: Value[]
  readonly #edits: Edits

  /** `labels` stand in where the item has too few outputs to tell its labels. */
  constructor({ train }: Item, labels: Value[] = []) {
    this.#clean = [...train.normal, ...train.ood]
    this.#outputs = train.normal.map(({ output }) => output)
    this.#labels = labelsAmong(this.#outputs) ?? labels
    this.#edits = new Edits(this.#outputs)
  }

  /** Where a kind has nothing wrong to offer, as `swap` for a constant rule, it is `near`. */
  make(kind: 'near' | 'random' | 'swap', { input, output }: Example, random: Random): Example {
    const rights = this.#clean
      .filter((example) => equal(example.input, input))
      .map((example) => example.output)
    const isWrong = (value: Value): boolean =>
      !equal(value, output) && !rights.some((right) => equal(value, right))
    const choices = (values: Value[]): Value[] =>
      values.filter((value) => typeName(value) === typeName(output) && isWrong(value))
    const ready = [choices(kind === 'swap' ? this.#outputs : []), choices(this.#labels)].find(
      (some) => some.length > 0,
    )
    if (ready) return { input, output: random.pick(ready) }

    for (let draw = 0; draw < MOST_DRAWS; draw++) {
      const isRandom = kind === 'random' && draw < MOST_DRAWS / 2
      const drawn = isRandom ? this.#edits.random(output, random) : this.#edits.near(output, random)
      if (isWrong(drawn)) return { input, output: drawn }
    }
    // The row itself gives every value for this input, so the most that can be had is another than this example's.
    return { input, output: this.#edits.near(output, random) }
  }
}

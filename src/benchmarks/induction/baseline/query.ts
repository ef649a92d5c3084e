import { sumOf } from '../../../base/lists.ts'
import { Random } from '../../../base/random.ts'
import { repr, str, type Value } from '../../../python/value.ts'
import { Edits } from '../examples/wrong.ts'
import { ALPHABET } from '../task.ts'
import { sorted, valueShownAs } from './examples.ts'
import { BITS_PER_MISS, type ShownExample, type StatedTypes } from './program.ts'
import { proposals } from './search.ts'

const MOST_RIVALS = 100
const INPUTS_TRIED = 40
const LONGEST_LIST = 10
/** A rival's weight halves with so many bits. At one bit, the simplest would leave nothing to ask. */
const BITS_TO_HALVE = 4

/** Of some inputs like the examples', the one on which the programs that remain disagree most. */
export function chooseQuery(examples: ShownExample[], types: StatedTypes, turn: number): string {
  const rivals = proposals(sorted(examples), types, true)
    .map((program) => {
      const misses = examples.filter(({ input, output }) => program.run(input) !== output).length
      return { program, bits: program.bits + misses * BITS_PER_MISS, misses }
    })
    .filter(({ misses }) => misses < examples.length)
    .toSorted((a, b) => a.bits - b.bits)
    .slice(0, MOST_RIVALS)
    .map(({ program, bits }, _, [best]) => ({ program, weight: 2 ** ((best!.bits - bits) / BITS_TO_HALVE) }))
  const total = sumOf(rivals, ({ weight }) => weight)
  const entropyOn = (input: string): number => {
    const parties = Map.groupBy(rivals, ({ program }) => program.run(input))
    const shares = Array.from(parties.values(), (party) => sumOf(party, ({ weight }) => weight) / total)
    return -sumOf(shares, (share) => share * Math.log2(share))
  }

  const shown = examples.map(({ input }) => (types.input === 'str' ? input : valueShownAs(input)))
  const random = new Random('query', examples[0]!.input, turn)
  const tried = Array.from({ length: INPUTS_TRIED }, () => inputLike(shown, random))
    .filter((input) => !examples.some((example) => example.input === str(input)))
    .map((input) => ({ input, entropy: entropyOn(str(input)) }))
  return repr(tried.toSorted((a, b) => b.entropy - a.entropy)[0]?.input ?? random.pick(shown))
}

function inputLike(shown: Value[], random: Random): Value {
  const [first] = shown
  if (Array.isArray(first) && first.every((member) => typeof member === 'number')) {
    // Small numbers repeat, and can be positions. Large ones tell elements apart.
    const largest = random.pick([9, 99])
    return Array.from({ length: random.between(2, LONGEST_LIST) }, () => random.between(0, largest))
  }
  if (typeof first !== 'string') return new Edits(shown).random(random.pick(shown), random)
  // A digit that no example has may be none of the base.
  const signs = /\d/.test(first) ? shown.map(str).join('').replace(/\W/g, '') : ALPHABET
  return str(random.pick(shown)).replace(/\w/g, () => random.pick(signs))
}

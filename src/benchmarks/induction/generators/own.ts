import { z } from 'zod'
import { inputError } from '../../../base/errors.ts'
import { hashOf } from '../../../base/hash.ts'
import { distinctBy } from '../../../base/lists.ts'
import { Random } from '../../../base/random.ts'
import { checkOptionNames, withOptions, type OwnFile } from '../../../engine/scripts/options.ts'
import { toData } from '../../../files/exact-json.ts'
import { fieldsBeside } from '../../../files/fields.ts'
import { valueSchema } from '../../../files/schema.ts'
import { repr, type Value } from '../../../python/value.ts'
import { runScript, type Script } from '../../../sandbox/scripts.ts'
import type { Sandbox } from '../../../sandbox/types.ts'
import { spoilerFor } from '../examples/wrong.ts'
import { MOST_ROWS, type Counts, type GeneratedRow, type Generator } from './generator.ts'

/** Items drawn at once. A file that hangs is then waited for only this often. */
const AT_ONCE = 4

const optionsSchema = z.tuple([
  z.literal('options'),
  z.array(z.tuple([z.string(), valueSchema])),
  z.array(z.string()),
])
const drawnSchema = z.tuple([
  z.literal('examples'),
  z.array(z.tuple([valueSchema, valueSchema]).transform(([input, output]) => ({ input, output }))),
  valueSchema,
])

/** One item to draw. `passed` are the options that `make` takes as parameters. */
interface Call extends OwnFile {
  stream: string
  passed: string[]
}

/** A generator of the user's, in Python. Its half of the work is `resources/sandbox/generator.py`. */
export function ownGenerator(script: Script): Generator {
  return {
    examples: [1, 2000],
    hasOptions: true,
    async generate({ seed, size, counts, option, sandbox }) {
      const [, defaults, passed] = await runScript(script, ['options'], optionsSchema, sandbox)
      const file = { ...script, temperature: 0, options: Object.fromEntries(defaults) }
      checkOptionNames([file], option)
      const variants = distinctBy(withOptions(file, option), ({ options }) => hashOf(options))
      const total = size * variants.length
      if (total > MOST_ROWS)
        throw inputError(
          `${size} rows for each of ${variants.length} values are more than ${MOST_ROWS}. Use fewer.`,
        )

      // The values take turns, so that a study's limit leaves none out. Each has its own draws, whatever the others are.
      const draw = async (index: number): Promise<GeneratedRow> => {
        const variant = variants[index % variants.length]!
        const changed = Object.entries(variant.options).flatMap(([name, value]) =>
          repr(value) === repr(file.options[name]!) ? [] : `${name}=${repr(value)}`,
        )
        const stream = [seed, Math.floor(index / variants.length), ...changed].join('/')
        return { index, ...(await drawRow({ ...variant, stream, passed }, counts, sandbox)) }
      }
      const rows = [await draw(0)]
      while (rows.length < total) {
        const next = Array.from({ length: Math.min(AT_ONCE, total - rows.length) }, (_, i) => rows.length + i)
        rows.push(...(await Promise.all(next.map(draw))))
      }
      return rows
    },
  }
}

async function drawRow(call: Call, counts: Counts, sandbox: Sandbox): Promise<GeneratedRow> {
  const options: Value = { dict: Object.entries(call.options) }
  const task = ['draw', call.stream, counts.test + counts.normal + counts.noise, options, call.passed]
  const [, drawn, returned] = await runScript(call, task, drawnSchema, sandbox)
  // Tests come first, so that they are the same for any number of examples.
  const [test, normal] = [drawn.splice(0, counts.test), drawn.splice(0, counts.normal)]
  const spoil = spoilerFor({ normal: [...normal, ...drawn], ood: [] })
  const random = new Random('dataset', 'noise', call.stream)
  const noise = drawn.map((example) => spoil('near', example, random))
  const [chosen, own] = [options, returned].map((fields) => fieldsBeside(toData(fields, new Set()), []))
  return { ...chosen, ...own, function: ruleOf(call), train: { normal, ood: [], noise }, test }
}

/** The item's rule as a program that stands alone: the file, and the call of `make` that drew it. */
function ruleOf({ text, options, stream, passed }: Call): string {
  const chosen = Object.entries(options)
  const given = [`random.Random(${repr(stream)})`, ...passed.map((name) => `${name}=${repr(options[name]!)}`)]
  return `${text.trimEnd()}


def fn(x):
    import random

${chosen.length > 0 ? `    OPTIONS.update(${repr({ dict: chosen })})\n` : ''}    random.seed(${repr(stream)})
    return make(${given.join(', ')})[0](x)
`
}

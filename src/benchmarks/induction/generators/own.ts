import { z } from 'zod'
import { Random } from '../../../base/random.ts'
import { valueSchema } from '../../../files/schema.ts'
import { runScript, type Script } from '../../../sandbox/scripts.ts'
import type { Sandbox } from '../../../sandbox/types.ts'
import { spoilerFor } from '../examples/wrong.ts'
import type { Counts, GeneratedRow, Generator } from './generator.ts'

/** Items drawn at once. A file that hangs is then waited for only this often. */
const AT_ONCE = 4

const drawnSchema = z.tuple([
  z.literal('examples'),
  z.array(z.tuple([valueSchema, valueSchema]).transform(([input, output]) => ({ input, output }))),
])

/** A generator of the user's, in Python. Its half of the work is `resources/sandbox/generator.py`. */
export function ownGenerator(script: Script): Generator {
  return {
    fewestExamples: 1,
    async generate({ seed, size, counts, sandbox }) {
      const draw = (index: number): Promise<GeneratedRow> => drawRow(script, seed, index, counts, sandbox)
      const rows = [await draw(0)]
      while (rows.length < size) {
        const next = Array.from({ length: Math.min(AT_ONCE, size - rows.length) }, (_, i) => rows.length + i)
        rows.push(...(await Promise.all(next.map(draw))))
      }
      return rows
    },
  }
}

async function drawRow(
  script: Script,
  seed: number,
  index: number,
  counts: Counts,
  sandbox: Sandbox,
): Promise<GeneratedRow> {
  const stream = `${seed}/${index}`
  const size = counts.test + counts.normal + counts.noise
  const [, drawn] = await runScript(script, ['draw', stream, size], drawnSchema, sandbox)
  // Tests come first, so that they are the same for any number of examples.
  const [test, normal] = [drawn.splice(0, counts.test), drawn.splice(0, counts.normal)]
  const spoil = spoilerFor({ normal: [...normal, ...drawn], ood: [] })
  const random = new Random('dataset', 'noise', stream)
  const noise = drawn.map((example) => spoil('near', example, random))
  return { index, function: ruleOf(script, stream), train: { normal, ood: [], noise }, test }
}

/** The item's rule as a program that stands alone: the file, and the call of `make` that drew it. */
const ruleOf = ({ text }: Script, stream: string): string => `${text.trimEnd()}


def fn(x):
    import random

    random.seed('${stream}')
    return make(random.Random('${stream}'))[0](x)
`

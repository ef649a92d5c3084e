import { z } from 'zod'
import { inputError } from '../../base/errors.ts'
import { hashOf } from '../../base/hash.ts'
import { combinations } from '../../base/lists.ts'
import { COMMON_FACTORS, type Factor } from '../../figures/design.ts'
import { valueWritten } from '../../files/exact-json.ts'
import { valueSchema } from '../../files/schema.ts'
import { floatValue, repr, typeName, type Value } from '../../python/value.ts'
import { runScript, ScriptError, type Script } from '../../sandbox/scripts.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import type { Factors } from '../../stats/results.ts'

/** A user's file with its settings. It holds the text, so that a study resumes without the file. */
export const ownFileSchema = z.object({
  file: z.string(),
  text: z.string(),
  /** Left out where the model's own stands. */
  temperature: z.number().optional(),
  options: z.record(z.string(), valueSchema),
  /** Never stored. For a trial that was paid for when only `random` was seeded, and only after the file's top level. */
  hasFormerDraws: z.literal(true).optional(),
})
export type OwnFile = z.infer<typeof ownFileSchema>

const COLUMNS =
  'study run benchmark item repeat scoring correct credit diagnosis failure id accuracy trials calls cost'
const descriptionSchema = z.tuple([
  z.literal('file'),
  z.string(),
  z.array(z.tuple([z.string(), valueSchema])),
  z.number(),
])

/** Checks that the file has its kind's function, and reads its settings. No option may have a name that is `taken`. */
export async function readOwnFile(
  script: Script,
  kind: string,
  taken: string[],
  sandbox: Pick<Sandbox, 'run'>,
): Promise<OwnFile> {
  const [, temperature, options, line] = await runScript(
    script,
    ['describe', kind],
    descriptionSchema,
    sandbox,
  )
  const names = [...Object.keys(COMMON_FACTORS), ...COLUMNS.split(' '), ...taken]
  const clash = options.find(([name]) => names.includes(name))
  if (clash)
    throw new ScriptError(
      script,
      line,
      `${clash[0]} is the name of one of Rulelab's own columns. Call the option something else.`,
    )
  return {
    ...script,
    temperature: temperature === 'None' ? undefined : Number(temperature),
    options: Object.fromEntries(options),
  }
}

export const VERSION_FACTOR: Factor = {
  label: 'Method version',
  phrase: 'version {}',
  phrases: { default: 'built in' },
}

/** Its options and, as the factor `version`, a short hash of its text, which tells one edit from another. */
export function levelsOfFile({ text, options }: OwnFile, version: string): Factors {
  const plain = Object.entries(options).map(([name, value]) => [
    name,
    typeof value === 'object' ? Number(repr(value)) : value,
  ])
  return { ...Object.fromEntries(plain), [version]: hashOf(text).slice(0, 6) }
}

const NAMED = /^\s*(\w+)\s*=([^]*)$/
const ADVICE = 'must be a name and its values, as in guesses=4,8.'
const QUOTED = /(?<=[=,]\s*)(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')/
const scalar = z.union([z.string(), z.number(), z.boolean()])

/** Splits at each separator that is not in a quoted value. */
function piecesOf(text: string, separator: RegExp): string[] {
  const marks = text.matchAll(new RegExp(`${QUOTED.source}|(${separator.source})`, 'g'))
  const cuts = [...marks].filter(([, mark]) => mark)
  const starts = [0, ...cuts.map(({ 0: mark, index }) => index + mark.length)]
  return starts.map((start, i) => text.slice(start, cuts[i]?.index))
}

/** Text such as `guesses=4,8,subset=5`, a list of such, or a study file's map. It gives each name's values as text. */
export const fileOptionsSchema = z
  .union(
    [z.string(), z.array(z.string()), z.record(z.string(), z.union([scalar, z.array(scalar).min(1)]))],
    ADVICE,
  )
  .transform((given, context) => {
    const pieces =
      typeof given === 'string' || Array.isArray(given)
        ? [given].flat().flatMap((text) => piecesOf(text, /,|\s+(?=\w+\s*=)/))
        : Object.entries(given).flatMap(([name, values]) =>
            typeof values === 'string'
              ? piecesOf(`${name}=${values}`, /,/)
              : [values]
                  .flat()
                  .map(
                    (value) =>
                      `${name}=${/^\s|\s$|^["']/.test(String(value)) ? JSON.stringify(value) : value}`,
                  ),
          )
    const chosen = new Map<string, string[]>()
    let current: string | undefined
    for (const piece of pieces.filter((one) => one.trim())) {
      const [, name = current, value = piece] = NAMED.exec(piece) ?? []
      if (name === undefined) context.issues.push({ code: 'custom', message: ADVICE, input: given })
      else chosen.set(name, [...(chosen.get(name) ?? []), value.trim()])
      current = name
    }
    return chosen
  })

/** A file once for each combination of the values that were chosen for its options. */
export function withOptions(file: OwnFile, chosen = new Map<string, string[]>()): OwnFile[] {
  const lists = Object.entries(file.options).map(([name, usual]) => [
    name,
    chosen.get(name)?.map((text) => valueLike(usual, text, name)) ?? [usual],
  ])
  return combinations<OwnFile['options']>(Object.fromEntries(lists)).map((options) => ({
    ...file,
    options,
  }))
}

function valueLike(usual: Value, text: string, name: string): Value {
  const value = valueWritten(text) ?? null
  if (typeof usual === 'string') return typeof value === 'string' ? value : text
  if (typeName(usual) === 'float' && typeof value === 'number') return floatValue(value)
  if (typeName(value) === typeName(usual) || (typeof usual === 'number' && typeName(value) === 'float'))
    return value
  throw inputError(`option ${name} cannot be "${text}". Use a value like its default, ${repr(usual)}.`)
}

export function checkOptionNames(files: OwnFile[], chosen = new Map<string, string[]>()): void {
  const known = [...new Set(files.flatMap(({ options }) => Object.keys(options)))]
  const stranger = chosen.keys().find((name) => !known.includes(name))
  if (stranger === undefined) return
  throw inputError(
    `option ${stranger} is in no file's OPTIONS. ${known.length > 0 ? `Use one of: ${known.join(', ')}.` : 'Add it to your file, or leave it out.'}`,
  )
}

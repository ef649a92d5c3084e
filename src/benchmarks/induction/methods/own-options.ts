import { z } from 'zod'
import { inputError } from '../../../base/errors.ts'
import { combinations } from '../../../base/lists.ts'
import { valueWritten } from '../../../files/exact-json.ts'
import { floatValue, repr, typeName, type Value } from '../../../python/value.ts'
import type { OwnMethod } from '../types.ts'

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
export const methodOptionsSchema = z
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

/** A method once for each combination of the values that were chosen for its options. */
export function withOptions(method: OwnMethod, chosen = new Map<string, string[]>()): OwnMethod[] {
  const lists = Object.entries(method.options).map(([name, usual]) => [
    name,
    chosen.get(name)?.map((text) => valueLike(usual, text, name)) ?? [usual],
  ])
  return combinations<OwnMethod['options']>(Object.fromEntries(lists)).map((options) => ({
    ...method,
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

export function checkOptionNames(methods: OwnMethod[], chosen = new Map<string, string[]>()): void {
  const known = [...new Set(methods.flatMap(({ options }) => Object.keys(options)))]
  const stranger = chosen.keys().find((name) => !known.includes(name))
  if (stranger === undefined) return
  throw inputError(
    `option ${stranger} is in no method's OPTIONS. ${known.length > 0 ? `Use one of: ${known.join(', ')}.` : "Add it to your method's file, or leave it out."}`,
  )
}

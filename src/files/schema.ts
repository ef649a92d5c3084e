import { z, type ZodType } from 'zod'
import { inputError } from '../base/errors.ts'
import { field } from '../base/terms.ts'
import type { Example, Value } from '../python/value.ts'

/** A field that the row reader has already made a `Value`, so that only its presence needs checking. */
export const valueSchema = z.custom<Value>((value) => value !== undefined)

export const exampleSchema: ZodType<Example> = z.object({ input: valueSchema, output: valueSchema })

const KINDS: Record<string, string> = {
  array: 'a list',
  boolean: 'true or false',
  int: 'a whole number',
  number: 'a number',
  object: 'an object',
  record: 'an object',
  string: 'text',
}

/** Words zod's issues for people. A schema's own message comes first, and should start with a verb too. */
const explain: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined) return 'is missing. Add it.'
  switch (issue.code) {
    case 'invalid_type':
      // Only what stands in place of a number is quoted: anything else might be a key.
      if (issue.expected !== 'number' && issue.expected !== 'int')
        return `must be ${KINDS[issue.expected] ?? issue.expected}.`
      return `must be ${KINDS[issue.expected]}, not ${JSON.stringify(issue.input).slice(0, 40)}.`
    case 'invalid_value':
      return `cannot be ${JSON.stringify(issue.input)}. Use one of: ${issue.values.join(', ')}.`
    case 'too_small':
      if (issue.origin === 'array' || issue.origin === 'string') return 'must not be empty.'
      return `cannot be ${JSON.stringify(issue.input)}. Use ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}.`
    case 'too_big':
      if (issue.origin === 'array' || issue.origin === 'string')
        return `is too long. The limit is ${issue.maximum}.`
      return `cannot be ${JSON.stringify(issue.input)}. Use ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}.`
    case 'unrecognized_keys':
      return 'is not a known field. Check its spelling, or remove it.'
    default:
      return 'is not in a form that Rulelab knows.'
  }
}

/** Parses data at the border, or throws an input error that starts with `where` and names the field. */
export function check<T>(schema: ZodType<T>, data: unknown, where?: string): T {
  const result = schema.safeParse(data, { error: explain })
  if (result.success) return result.data
  const issue = result.error.issues[0]!
  const path = issue.code === 'unrecognized_keys' ? [...issue.path, issue.keys[0]!] : issue.path
  // A flag becomes a list only as it is parsed, so an index would point at nothing that was written.
  const isFlag = path.length === 2 && typeof path[1] === 'number' && !Array.isArray(Object(data)[path[0]!])
  const name = z.core.toDotPath(isFlag ? path.slice(0, 1) : path) || 'the entry'
  // What is in no file is an option.
  const subject = where ? `${where}: ${name}` : name.replace(/^\w+/, (option) => field(option))
  throw inputError(`${subject} ${issue.message}`)
}

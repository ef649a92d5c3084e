import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { z, type ZodType } from 'zod'

/** Schemas for a study's options, which arrive as text from flags and as text, numbers or lists from files. */

/** What an option's flag, its field in a study file and its control in the form are made from. */
export interface OptionInfo {
  name: string
  /** Its control's. Without one it is only a flag and a field. */
  label?: string
  help: string
  /** The flag's argument, such as `n`. A switch has none. */
  argument?: string
  /** What applies when it is left out: the schema's default, or words for one that depends on other options. */
  default?: string
  /** Its values, with their labels. */
  choices?: Record<string, string>
  isList?: boolean
  /** A list whose every value makes a run of its own. */
  isAxis?: boolean
  isPath?: boolean
  /** It changes only how answers are scored, so `rescore` and `import` take it too. */
  isMarking?: boolean
  /** It says which items a file of replies is about, so `import` takes it too. */
  isForImport?: boolean
}

export type Options = Record<string, ZodType>

const declared = new WeakMap<ZodType, Omit<OptionInfo, 'name'>>()

export function option<Schema extends ZodType>(schema: Schema, info: Omit<OptionInfo, 'name'>): Schema {
  const { data } = schema.safeParse(undefined)
  const text = data === undefined || typeof data === 'boolean' ? undefined : [data].flat().join(',')
  declared.set(schema, { default: text, isList: info.isAxis, ...info })
  return schema
}

export const describeOptions = (options: Options): OptionInfo[] =>
  Object.entries(options).flatMap(([name, schema]) =>
    declared.has(schema) ? { name, ...declared.get(schema)! } : [],
  )

const MAX_RANGE = 10_000

function toNumber(value: unknown): unknown {
  return typeof value === 'string' && value.trim() !== '' && Number.isFinite(Number(value))
    ? Number(value)
    : value
}

export function numeric<T extends number>(schema: ZodType<T>): ZodType<T> {
  return z.preprocess(toNumber, schema)
}

/** Also as a fraction, such as `1/3`. */
export function share(): ZodType<number> {
  const divide = (value: unknown): unknown => {
    const [, above, below] = (typeof value === 'string' && /^ *(\d+) *\/ *([1-9]\d*) *$/.exec(value)) || []
    return below ? Number(above) / Number(below) : value
  }
  return z.preprocess(divide, numeric(z.number().min(0).max(1)))
}

export const splitCommas = (text: string): string[] => text.split(',').flatMap((part) => part.trim() || [])

/** One value, a list, or text with commas. Of `paths`, one that exists is never split at its commas. */
export function listOf<T>(member: ZodType<T>, kind?: 'paths'): ZodType<T[]> {
  const split = (value: unknown): unknown[] => {
    if (typeof value !== 'string' || (kind === 'paths' && existsSync(value))) return [value]
    return splitCommas(value)
  }
  return z
    .preprocess((value) => (Array.isArray(value) ? value : split(value)), z.array(member).min(1))
    .transform((values) => [...new Set(values)])
}

/** A list that may also hold ranges such as `0..9`, both ends included. */
export function wholeNumbers(member: ZodType<number>): ZodType<number[]> {
  const spread = (value: unknown, context: z.RefinementCtx): unknown[] => {
    const [, from, to] = (typeof value === 'string' && /^(-?\d+) *\.\. *(-?\d+)$/.exec(value)) || []
    if (to === undefined) return [value]
    const length = Number(to) - Number(from) + 1
    if (length > 0 && length <= MAX_RANGE) return Array.from({ length }, (_, i) => Number(from) + i)
    const fault =
      length > 0
        ? `a range holds ${MAX_RANGE.toLocaleString('en-US')} values at most. Narrow it`
        : `a range must rise. Write ${to}..${from}`
    context.addIssue(`cannot be ${from}..${to}: ${fault}.`)
    return []
  }
  return listOf(z.unknown())
    .transform((values, context) => values.flatMap((value) => spread(value, context)))
    .pipe(z.array(numeric(member)))
    .transform((values) => [...new Set(values)])
}

/** The name of Rulelab's own prompts, among folders of others. */
export const DEFAULT_PROMPTS = 'default'

/** The fields that take several paths, and which of their values are paths. */
const PATH_LISTS: Record<string, (value: string) => boolean> = {
  data_path: () => true,
  prompts: (value) => value !== DEFAULT_PROMPTS,
}

export const isScriptPath = (value: string): boolean => /\.py$/i.test(value)

/**
 * A spec whose paths no longer depend on the folder that they were given in. The field `method` may name scripts.
 * `move` may put another path in the place of each.
 */
export function withAbsolutePaths(
  spec: Record<string, unknown>,
  base: string,
  method = '',
  move = (path: string, _field: string): string => path,
): Record<string, unknown> {
  const lists = { ...PATH_LISTS, [method]: isScriptPath }
  const entries = Object.entries(spec).map(([field, value]) => {
    const isPath = lists[field] ?? ((): boolean => field.endsWith('_path'))
    const absolute = (path: unknown): unknown =>
      typeof path === 'string' && isPath(path)
        ? move(resolve(base, process.platform === 'win32' ? path : path.replaceAll('\\', '/')), field)
        : path
    if (Array.isArray(value)) return [field, value.map(absolute)]
    const parts =
      field in lists && typeof value === 'string' && !existsSync(resolve(base, value))
        ? splitCommas(value)
        : []
    return [field, parts.length > 1 && parts.some(isPath) ? parts.map(absolute) : absolute(value)]
  })
  return Object.fromEntries(entries)
}

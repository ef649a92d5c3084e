import { existsSync } from 'node:fs'
import { z } from 'zod'
import { inputError } from '../base/errors.ts'
import { numeric } from '../files/options.ts'
import { readDocument } from '../files/rows.ts'
import { check } from '../files/schema.ts'
import { services } from './services.ts'

/** The reference's default comes first. */
const DEFAULT_PATHS = ['config/api_key.json', 'api_key.json']

/** Through `extra_body`, these would make the stored record of a run differ from what was sent. */
const RESERVED_FIELDS = ['model', 'messages', 'stream', 'temperature', 'max_tokens', 'max_completion_tokens']

// People put quotes around every value of a JSON file.
const amount = numeric(z.number().min(0))
const yesOrNo = z.preprocess(
  (value) => (value === 'true' ? true : value === 'false' ? false : value),
  z.boolean(),
)

const entrySchema = z.object({
  model: z.string().trim().optional(),
  base_url: z.string().trim().optional(),
  api_key: z.string().trim().optional(),
  api_key_env: z
    .string()
    .trim()
    .regex(/^[A-Z_][A-Z\d_]*$|^[a-z_]+$/, 'must be the name of a variable, such as MY_API_KEY, not a key.')
    .optional(),
  workspace_id: z
    .string()
    .trim()
    .regex(/^[\w-]+$/, "must be the id of a workspace in Anthropic's console, such as wrkspc_01AB.")
    .optional(),
  answers_as: z.preprocess((names) => [names].flat(), z.array(z.string().trim().min(1))).optional(),
  trust_counts: yesOrNo.optional(),
  provider: z.enum(services().map(({ name }) => name)).optional(),
  protocol: z.enum(['chat', 'responses']).optional(),
  stream: yesOrNo.optional(),
  prompt_cache: yesOrNo.optional(),
  max_tokens: numeric(z.int().min(1)).optional(),
  temperature: amount.optional(),
  reasoning_effort: z.string().optional(),
  extra_body: z
    .record(z.string(), z.unknown())
    .refine(
      (body) => !RESERVED_FIELDS.some((field) => field in body),
      `cannot set any of: ${RESERVED_FIELDS.join(', ')}. Use the entry's own fields.`,
    )
    .optional(),
  price: z
    .object({
      input: amount,
      output: amount,
      cache_read: amount.optional(),
      cache_write: amount.optional(),
      batch: numeric(z.number().min(0).max(1)).optional(),
    })
    .optional(),
  timeout: numeric(z.number().positive().max(86_400)).optional(),
})

/** A model as the config file describes it. */
export type ModelEntry = z.infer<typeof entrySchema>

export interface Config {
  path: string
  /** Unchecked, so that a broken entry troubles only those who ask for it. */
  entries: Map<string, unknown>
}

export function isRecord(data: unknown): data is Record<string, unknown> {
  return typeof data === 'object' && data !== null && !Array.isArray(data)
}

export function findConfig(chosenPath?: string): string | undefined {
  return chosenPath || DEFAULT_PATHS.find((candidate) => existsSync(candidate))
}

export function readConfig(chosenPath?: string): Config | undefined {
  const path = findConfig(chosenPath)
  if (!path) return undefined
  const document = readDocument(path)
  if (!isRecord(document)) {
    throw inputError(
      `${path}: the file must hold one object, such as {"my-model": {"model": "…", "base_url": "…", "api_key": "…"}}.`,
    )
  }
  return { path, entries: new Map(Object.entries(document)) }
}

/** Blank fields count as absent: the reference's file comes with them. */
export function parseEntry(data: unknown, where: string): ModelEntry {
  const isBlank = (value: unknown): boolean => value == null || (typeof value === 'string' && !value.trim())
  const filled = isRecord(data)
    ? Object.fromEntries(Object.entries(data).filter(([, value]) => !isBlank(value)))
    : data
  return check(entrySchema, filled, where)
}

export function unknownFields(data: unknown): string[] {
  return isRecord(data) ? Object.keys(data).filter((field) => !(field in entrySchema.shape)) : []
}

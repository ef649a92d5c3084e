import { z } from 'zod'
import { unlessFault } from '../../base/errors.ts'
import { PrivateFile } from '../../files/private-file.ts'
import type { Target } from '../credential.ts'

const quirksSchema = z.object({
  needsResponses: z.boolean().optional(),
  wantsOtherLimitField: z.boolean().optional(),
  defaultLimitCeiling: z.number().optional(),
  /** A model that refuses 0 may still take 1. */
  refusedTemperatures: z.array(z.number()).optional(),
  refusesSystem: z.boolean().optional(),
  refusesEmptyTurns: z.boolean().optional(),
  refusesCaching: z.boolean().optional(),
  refusesPhase: z.boolean().optional(),
  refusesAdaptiveThinking: z.boolean().optional(),
})

/** What a model has turned out not to take. */
export type Quirks = z.infer<typeof quirksSchema>

/** `lessons` is the field's name in the files that users have. */
const recordSchema = z.object({ learnedAt: z.number(), lessons: quirksSchema })
/** Providers change what they take. */
const KEPT_MS = 30 * 86_400_000

const file = new PrivateFile('batch-refusals.json', recordSchema)
const idOf = ({ endpoint, model }: Target): string => `${endpoint.url} ${model}`

/** A batch can take a day to be refused, so what it showed is saved. A live call finds that out again at once. */
export function loadQuirks(target: Target): Quirks {
  return freshRecords().get(idOf(target))?.lessons ?? {}
}

export function saveQuirks(target: Target, quirks: Quirks): void {
  // A batch's paid replies must still be collected, and finding a quirk again costs no money.
  unlessFault(() => file.write(freshRecords().set(idOf(target), { learnedAt: Date.now(), lessons: quirks })))
}

function freshRecords(): Map<string, z.infer<typeof recordSchema>> {
  const records = [...(unlessFault(() => file.read()) ?? [])]
  return new Map(records.filter(([, { learnedAt }]) => Date.now() - learnedAt < KEPT_MS))
}

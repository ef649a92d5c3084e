import type { Sandbox, Scoring } from '../../../sandbox/types.ts'
import { program } from '../oracle.ts'

const DEADLINE_SECONDS = 20

export type Probe = number[]

/** Probes as the sandbox takes them: their distinct numbers, and an index into those for every slot. */
export interface ProbeSet {
  probes: Probe[]
  packed: [numbers: string, indices: string]
}

export function pack(probes: Probe[]): ProbeSet {
  const places = new Map<number, number>()
  const indices = new Uint16Array(probes.length * (probes[0]?.length ?? 0))
  let slot = 0
  for (const probe of probes)
    for (const number of probe)
      indices[slot++] = places.get(number) ?? places.set(number, places.size).size - 1
  if (places.size > 2 ** 16) throw new RangeError('A set of probes holds too many distinct numbers')
  const hex = ({ buffer }: ArrayBufferView): string => Buffer.from(buffer).toString('hex')
  return { probes, packed: [hex(Float64Array.from(places.keys())), hex(indices)] }
}

interface Marks {
  /** A character for each probe: 1 true, 0 false, ? neither, E raised. Null if the lambda gave no result at all. */
  marks: string | null
  error?: string
}

export async function evaluate(
  code: string,
  sets: ProbeSet[],
  scoring: Scoring,
  sandbox: Sandbox,
): Promise<Marks> {
  const count = sets.reduce((sum, { probes }) => sum + probes.length, 0)
  const arity = sets[0]!.probes[0]?.length ?? 1
  const outcomes = await sandbox.run({
    code: program('evaluate'),
    evaluates: code,
    inputs: [[code, scoring === 'reference', arity, sets.map(({ packed }) => packed)]],
    scoring: 'standard',
    timeoutSeconds: DEADLINE_SECONDS,
  })
  const outcome = outcomes[0]!
  if (outcome.status === 'error') return { marks: null, error: outcome.message }
  if (outcome.status === 'timeout')
    return { marks: null, error: `It did not finish in ${DEADLINE_SECONDS} s` }
  if (outcome.status !== 'ok') return { marks: null, error: 'It ran out of memory' }
  const [marks, error] = Array.isArray(outcome.value) ? outcome.value : []
  if (typeof marks !== 'string' || marks.length !== count)
    return { marks: null, error: 'It interfered with the judge' }
  return { marks, error: (typeof error === 'string' && error) || undefined }
}

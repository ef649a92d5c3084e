import type { Job, Outcome, Scoring } from './types.ts'

const DEFAULT_SECONDS: Record<Scoring, number> = { standard: 2, reference: 10 }
const DAY_SECONDS = 86_400

/** Set in the parent while it starts a worker, which must not see it. */
export const CANARY_VARIABLE = 'RULELAB_SANDBOX_CANARY'

export function deadlineMilliseconds({ scoring, timeoutSeconds }: Job): number {
  return Math.max(1, Math.ceil(Math.min(timeoutSeconds ?? DEFAULT_SECONDS[scoring], DAY_SECONDS) * 1000))
}

/** A line to a worker: the deadline, a space, and the job, which only the guest parses. */
export function requestLine(job: Job): string {
  const { code, inputs, scoring, trace, script } = job
  return `${deadlineMilliseconds(job)} ${JSON.stringify({ code, inputs, scoring, trace, script })}`
}

export function splitRequest(line: string): { deadline: number; job: string } {
  const space = line.indexOf(' ')
  return { deadline: Number(line.slice(0, space)), job: line.slice(space + 1) }
}

/** The next outcomes of the oldest job. A quick job needs only one of these. */
export interface Progress {
  done: boolean
  outcomes: Outcome[]
}

/** A package that a worker unpacks as it starts, and the module that it imports from it. */
export interface WorkerPackage {
  name: string
  module: string
  wheel: string
}

/** A line from a worker. The first lists the guards that its self-test found off, or says why its packages fail. */
export type Reply =
  | { guardsOff: string[] }
  | { packageFault: string }
  /** `allowance` is how many milliseconds may pass before the next line. */
  | { progress: Progress; allowance: number; residentBytes: number }
  /** The oldest job is given up, because it got too little of the processor to be judged. */
  | { starved: true }

/** Takes text in pieces and hands on whole lines. `readline` would also break at U+2028, which JSON keeps. */
export function lineSplitter(onLine: (line: string) => void): (piece: string) => void {
  let unfinished = ''
  return (piece) => {
    const lines = piece.split('\n')
    lines[0] = unfinished + lines[0]
    unfinished = lines.pop()!
    for (const line of lines) onLine(line)
  }
}

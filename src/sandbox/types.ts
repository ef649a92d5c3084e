import type { Value } from '../python/value.ts'

/** `standard` is Rulelab's own; `reference` reproduces the verdicts of the papers' own code. */
export const SCORINGS = ['standard', 'reference'] as const
export type Scoring = (typeof SCORINGS)[number]

/** One candidate program, and the inputs to call it on. Expected outputs never enter the sandbox. */
export interface Job {
  code: string
  inputs: Value[]
  /** Code among the inputs that the job evaluates, and whose imports count too. */
  evaluates?: string
  /** Decides the entry point, the namespace and the default deadline. */
  scoring: Scoring
  /** The deadline of each case, in processor time. */
  timeoutSeconds?: number
  /** Adds each case's `trace`, for a person who is debugging. */
  trace?: boolean
  /** The code is a user's own file, and each input a task for it. `follow` prints its line numbers as it goes. */
  script?: 'run' | 'follow'
}

export type Result =
  | { status: 'ok'; value: Value }
  /** `message` reads like the last line of a traceback, and is the same on every run. */
  | { status: 'error'; message: string; missingModule?: string }
  | { status: 'timeout' }
  | { status: 'memory' }

export type Outcome = Result & { trace?: { printed: string; traceback?: string; milliseconds: number } }

export interface Sandbox {
  /**
   * One outcome for each input, in order. It rejects when the sandbox itself cannot work, and with a `TrialFault`
   * when the outcomes cannot be known: the machine is too busy, or the code needs NumPy and the build has none.
   */
  run(job: Job): Promise<Outcome[]>
  /** Starts a worker and runs the self-test, so that a broken sandbox is found before a call is paid for. */
  ready(): Promise<void>
  close(): Promise<void>
}

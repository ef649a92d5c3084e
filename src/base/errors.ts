import { forTerminal } from './terms.ts'

/**
 * - `input`: the user's flags, files or keys are at fault, and nothing was spent or stored.
 * - `workspace`: the workspace cannot be opened, written, or worked on right now.
 * - `sandbox`: the sandbox cannot start, or one of its guards is off.
 * - `thread`: a worker thread cannot start.
 */
export type ErrorCode = 'input' | 'workspace' | 'sandbox' | 'thread'

/** An error whose message may hold terms. `message` has the terminal's words, and `messageOf` passes the terms on. */
export class Fault extends Error {
  readonly withTerms: string

  constructor(message: string, options?: ErrorOptions) {
    super(forTerminal(message), options)
    this.withTerms = message
  }
}

/** A fault that the user can mend. Its message says what happened, where, and what to do next. */
export class RulelabError extends Fault {
  override readonly name = 'RulelabError'
  readonly code: ErrorCode

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }
}

/** One trial cannot go on, through no fault of the model's. It is failed, not wrong, and is tried again on resume. */
export class TrialFault extends Fault {
  override readonly name: string = 'TrialFault'
}

const errorWith =
  (code: ErrorCode) =>
  (message: string, cause?: unknown): RulelabError =>
    new RulelabError(code, message, { cause })

export const inputError = errorWith('input')
export const workspaceError = errorWith('workspace')
export const sandboxError = errorWith('sandbox')

/** Says what failed, the system's reason and what to do next. A fault that is worded already stays as it is. */
export function explained(error: unknown, what: string, next: string): RulelabError {
  return error instanceof RulelabError ? error : inputError(`${what} (${messageOf(error)}). ${next}`, error)
}

export function messageOf(error: unknown): string {
  return error instanceof Fault ? error.withTerms : error instanceof Error ? error.message : String(error)
}

/** The faults of a file or a disk, by SQLite's numbers. Any other is a fault in the SQL. */
const SQLITE_FAULTS: Record<number, string> = {
  5: 'BUSY',
  8: 'READONLY',
  10: 'IOERR',
  11: 'CORRUPT',
  13: 'FULL',
  14: 'CANTOPEN',
  26: 'NOTADB',
}

/** The system's or SQLite's name for an error, such as `ENOENT` or `SQLITE_BUSY`. */
export function systemCodeOf(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined
  // The higher bytes only tell kinds of one fault apart.
  if ('errcode' in error) return `SQLITE_${SQLITE_FAULTS[Number(error.errcode) & 0xff] ?? 'ERROR'}`
  return 'code' in error && typeof error.code === 'string' ? error.code : undefined
}

/** What some work gives, or undefined if it throws. */
export function unlessFault<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}

import type { Value } from '../../python/value.ts'
import type { Progress } from '../protocol.ts'
import type { Job, Outcome, Result } from '../types.ts'
import { Halt } from './gate.ts'
import type { Interpreter } from './interpreter.ts'
import { realNow } from './shell.ts'

const MAX_TIMEOUTS = 3
const MAX_STOPPED_STATEMENTS = 3
/** Once a job's results add up to this much text, only small ones are kept, to protect the parent. */
const MAX_JOB_CHARACTERS = 64_000_000
const SMALL_RESULT_CHARACTERS = 1000

type TracedResult = Result & { traceback?: string }

/** One job's way through its cases. The host may stop it at any instruction, and then says what follows. */
export class JobRun {
  readonly #interpreter: Interpreter
  readonly #job: Job
  /** Top-level statements that hung, crashed or filled the memory, with the result for code that needs them. */
  readonly #stopped: Record<number, string> = {}
  #unsent: Outcome[] = []
  #finished = 0
  #timeouts = 0
  #characters = 0
  #mustRestore = true
  #caseStart = 0
  #isInCase = false

  constructor(interpreter: Interpreter, job: Job) {
    this.#interpreter = interpreter
    this.#job = job
  }

  /** Starts cases for this long, and finishes the last. */
  advance(milliseconds: number): void {
    const start = realNow()
    do this.#runCase()
    while (this.#finished < this.#job.inputs.length && Math.abs(realNow() - start) < milliseconds)
  }

  /** The case that was stopped has had its time. */
  timeOut(): void {
    this.#mustRestore = true
    // The timeout may have struck just after a case ended, and must not fall on the next.
    if (this.#isInCase) this.#settleAbort({ status: 'timeout' })
  }

  /** The case that was stopped has not had its time. */
  startAgain(): void {
    this.#mustRestore = true
    this.#isInCase = false
  }

  /** The last case was given more than its time, so its outcome does not count and it starts again. */
  takeBack(): void {
    this.#mustRestore = true
    if (this.#unsent.pop()) this.#finished--
  }

  takeProgress(): Progress {
    const outcomes = this.#unsent
    this.#unsent = []
    return { done: this.#finished >= this.#job.inputs.length, outcomes }
  }

  #runCase(): void {
    const interpreter = this.#interpreter
    const isFresh = this.#mustRestore
    interpreter.gate.startCase()
    this.#caseStart = realNow()
    this.#isInCase = true
    if (this.#timeouts >= MAX_TIMEOUTS) return this.#settle({ status: 'timeout' })

    let result: TracedResult
    try {
      if (isFresh) this.#load()
      result = this.#call()
      if (result.status !== 'memory') return this.#settle(result)
    } catch (error) {
      result = interpreter.gate.ranOutOfMemory ? { status: 'memory' } : crashResult(error)
    }
    this.#mustRestore = true
    // What earlier cases left behind must not count against this one, so it gets a second try.
    if (isFresh) this.#settleAbort(result)
  }

  #load(): void {
    const { code, scoring, trace = false, script } = this.#job
    this.#interpreter.restore()
    this.#caseStart = realNow()
    const mode = this.#interpreter.call('load', { code, scoring, trace, script, stopped: this.#stopped })
    this.#mustRestore = mode !== 'share'
  }

  #call(): TracedResult {
    const text = this.#interpreter.call('run', this.#job.inputs[this.#finished])
    this.#characters += text.length
    const result = parseResult(text)
    const isTooMuch = this.#characters > MAX_JOB_CHARACTERS && text.length > SMALL_RESULT_CHARACTERS
    return isTooMuch && result.status === 'ok'
      ? { status: 'ok', value: { object: '<result too large to compare>' } }
      : result
  }

  #settleAbort(result: TracedResult): void {
    const { statement } = this.#interpreter
    const maySkip = Object.keys(this.#stopped).length < MAX_STOPPED_STATEMENTS
    if (statement !== undefined && maySkip && !(statement in this.#stopped)) {
      this.#stopped[statement] = JSON.stringify(result)
      return
    }
    if (result.status === 'timeout') this.#timeouts++
    this.#settle(result)
  }

  #settle({ traceback, ...result }: TracedResult): void {
    const outcome: Outcome = result
    if (this.#job.trace) {
      outcome.trace = {
        printed: this.#interpreter.gate.printed,
        milliseconds: Math.max(0, realNow() - this.#caseStart),
        ...(traceback !== undefined && { traceback }),
      }
    }
    this.#unsent.push(outcome)
    this.#finished++
    this.#isInCase = false
  }
}

function crashResult(error: unknown): TracedResult {
  if (error instanceof Halt) return { status: 'error', message: error.message }
  // The machine's stack ran out before Python's own limit was reached.
  if (error instanceof RangeError) {
    return { status: 'error', message: 'RecursionError: maximum recursion depth exceeded' }
  }
  return { status: 'error', message: 'SystemError: the code broke the interpreter' }
}

const MAX_DEPTH = 250
const INT = /^-?[1-9]\d{15,}$/
const FLOAT = /^(?:nan|-?(?:inf|\d+(?:\.\d+)?(?:e[+-]\d+)?))$/

/** The harness shares its interpreter with the candidate, so what it says is checked like any outside data. */
function parseResult(text: string): TracedResult {
  const { status, value, message, missingModule, traceback }: Record<string, unknown> = JSON.parse(text)
  if (status === 'ok' && isValue(value, 0)) return { status, value }
  if (status === 'memory' || status === 'timeout') return { status }
  if (status !== 'error' || typeof message !== 'string') throw new Error('The harness returned no result')
  return {
    status,
    message,
    ...(typeof missingModule === 'string' && { missingModule }),
    ...(typeof traceback === 'string' && { traceback }),
  }
}

function isValue(value: unknown, depth: number): value is Value {
  if (typeof value === 'number') return Number.isSafeInteger(value)
  if (value === null || typeof value !== 'object') return value !== undefined
  if (Array.isArray(value)) return depth < MAX_DEPTH && value.every((member) => isValue(member, depth + 1))

  const [entry, ...others]: [string, unknown][] = Object.entries(value)
  if (!entry || others.length > 0) return false
  const [tag, content] = entry
  if (typeof content === 'string') {
    return (
      tag === 'object' || (tag === 'int' && INT.test(content)) || (tag === 'float' && FLOAT.test(content))
    )
  }
  if (!Array.isArray(content) || !isValue(content, depth)) return false
  if (tag === 'dict') return content.every((pair) => Array.isArray(pair) && pair.length === 2)
  return tag === 'tuple' || tag === 'set'
}

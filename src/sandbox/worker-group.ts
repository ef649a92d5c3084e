import { messageOf, RulelabError, sandboxError } from '../base/errors.ts'
import { findNode, findSandboxFolder } from './locate.ts'
import type { WorkerPackage } from './protocol.ts'
import type { Job, Outcome, Result } from './types.ts'
import { tooBusy, WorkerProcess, type Ending, type Task } from './worker-process.ts'

const MAX_TASKS_PER_WORKER = 4
/** A worker takes a second of a core to boot, so more start only for a long queue, or one that does not clear. */
const LONG_QUEUE = 16
const PATIENCE_MILLISECONDS = 250
const MAX_FAILED_STARTS = 4
const RESTART_MILLISECONDS = 100
/** How many workers in a row may die under one job before it is given up. */
const MAX_DEATHS = 5

export const EMPTY_JOB: Job = { code: 'def fn(x): pass', inputs: [null], scoring: 'standard' }
const CRASH: Result = { status: 'error', message: 'SystemError: the code crashed the interpreter' }

export interface GroupOptions {
  /** The most workers at once. */
  size: number
  /** How long a worker waits for another job before it leaves. */
  idleSeconds?: number
  /** The built sandbox and the Node binary, where they are not Rulelab's own. */
  folder?: string
  node?: string
}

/** Workers that hold the same packages, and their queue. They start when they are needed. */
export class WorkerGroup {
  readonly #options: GroupOptions
  readonly #packages: WorkerPackage[]
  readonly #workers = new Set<WorkerProcess>()
  /** A queue in two stacks, since `shift` is linear on a long array. The next task is the last of `#next`. */
  #next: Task[] = []
  #later: Task[] = []
  #failedStarts = 0
  #restart?: NodeJS.Timeout
  #patience?: NodeJS.Timeout
  #isClosed = false

  constructor(options: GroupOptions, packages: WorkerPackage[]) {
    this.#options = options
    this.#packages = packages
  }

  run(job: Job): Promise<Outcome[]> {
    return new Promise((resolve, reject) => {
      this.#later.push({ job, crashes: 0, kills: 0, resolve, reject })
      this.#dispatch()
    })
  }

  /** Jobs that are not finished are rejected. */
  async close(): Promise<void> {
    this.#isClosed = true
    clearTimeout(this.#restart)
    clearTimeout(this.#patience)
    this.#rejectWaiting(closedError())
    const workers = [...this.#workers]
    for (const worker of workers) worker.end()
    await Promise.all(workers.map(({ ended }) => ended))
  }

  workerPids(): number[] {
    return [...this.#workers].flatMap(({ pid }) => pid ?? [])
  }

  get #waiting(): number {
    return this.#next.length + this.#later.length
  }

  #take(): Task {
    if (this.#next.length === 0) this.#next = this.#later.splice(0).toReversed()
    return this.#next.pop()!
  }

  #dispatch(): void {
    const ready = [...this.#workers].filter(({ isReady }) => isReady)
    for (let depth = 0; depth < MAX_TASKS_PER_WORKER; depth++) {
      for (const worker of ready) {
        // Sending ahead saves a round trip, but may strand a job behind a slow one: only a long queue does it.
        if (worker.tasks.length === depth && this.#waiting > depth * this.#options.size * 2)
          worker.send(this.#take())
      }
    }
    if (this.#waiting === 0) {
      clearTimeout(this.#patience)
      this.#patience = undefined
    } else if (this.#workers.size === 0 || this.#waiting > LONG_QUEUE) {
      this.#grow(this.#waiting > LONG_QUEUE ? this.#options.size : 1)
    } else if (ready.length > 0) {
      this.#patience ??= setTimeout(() => {
        this.#patience = undefined
        this.#grow(this.#options.size)
      }, PATIENCE_MILLISECONDS)
    }
  }

  #grow(size: number): void {
    let starting = [...this.#workers].filter(({ hasStarted }) => !hasStarted).length
    while (!this.#restart && this.#workers.size < size && this.#waiting > starting++) this.#startWorker()
  }

  #startWorker(): void {
    try {
      const worker: WorkerProcess = new WorkerProcess({
        node: this.#options.node ?? findNode(),
        folder: findSandboxFolder(this.#options.folder),
        packages: this.#packages,
        idleMilliseconds: (this.#options.idleSeconds ?? 60) * 1000,
        onFree: () => {
          this.#failedStarts = 0
          this.#dispatch()
        },
        onEnd: (ending) => this.#replace(worker, ending),
      })
      this.#workers.add(worker)
    } catch (error) {
      this.#startFailed(error instanceof RulelabError ? error : startError(messageOf(error)))
    }
  }

  #replace(worker: WorkerProcess, ending: Ending): void {
    this.#workers.delete(worker)
    if (this.#isClosed) {
      for (const task of worker.tasks) task.reject(closedError())
      return
    }
    if (ending.fault) this.#rejectWaiting(ending.fault)
    else if (!worker.hasStarted) this.#startFailed(startError(ending.detail))

    const [running] = worker.tasks
    if (running && ending.cause !== 'dismissed') {
      const deaths = ending.cause === 'crashed' ? ++running.crashes : ++running.kills
      if (deaths >= MAX_DEATHS) giveUp(worker.tasks.shift()!, ending)
    }
    this.#next.push(...worker.tasks.toReversed())
    this.#dispatch()
  }

  /** One failure may be a kill from outside, or a build that is swapping the folder. */
  #startFailed(error: RulelabError): void {
    if (this.#restart) return
    if (++this.#failedStarts >= MAX_FAILED_STARTS && ![...this.#workers].some(({ isReady }) => isReady)) {
      this.#failedStarts = 0
      return this.#rejectWaiting(error)
    }
    this.#restart = setTimeout(() => {
      this.#restart = undefined
      this.#dispatch()
    }, RESTART_MILLISECONDS * this.#failedStarts)
  }

  #rejectWaiting(error: RulelabError): void {
    while (this.#waiting > 0) this.#take().reject(error)
  }
}

/**
 * Only a crash says anything of the code. A worker that runs can stop any case, so a silent one was not running,
 * and a case's own memory is capped well below what would get it killed.
 */
function giveUp(task: Task, { cause, detail }: Ending): void {
  if (cause === 'crashed') return task.resolve(task.job.inputs.map(() => ({ ...CRASH })))
  if (cause === 'silent') return task.reject(tooBusy())
  task.reject(
    sandboxError(
      `Another program, or a system that is short of memory, keeps ending the Python sandbox's workers (${detail}). Stop that program or free some memory, and try again.`,
    ),
  )
}

export function closedError(): RulelabError {
  return sandboxError('The Python sandbox was closed before the code had run.')
}

function startError(detail: string): RulelabError {
  return sandboxError(
    `The Python sandbox cannot start (${detail}). Check that memory is free; if it is, install Rulelab again.`,
  )
}

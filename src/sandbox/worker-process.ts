import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process'
import { Socket } from 'node:net'
import { dirname, join } from 'node:path'
import { sandboxError, TrialFault, type RulelabError } from '../base/errors.ts'
import { packagePath } from '../base/paths.ts'
import {
  CANARY_VARIABLE,
  deadlineMilliseconds,
  lineSplitter,
  requestLine,
  type Reply,
  type WorkerPackage,
} from './protocol.ts'
import type { Job, Outcome } from './types.ts'

const BOOT_MILLISECONDS = 300_000
/** How long past a case's deadline a worker may stay silent. */
const GRACE_MILLISECONDS = 30_000
/** WebAssembly memory is never given back, so a worker that has grown past this is replaced. */
const GROWN_BYTES = 330 * 2 ** 20
const KILLS = ['SIGKILL', 'SIGTERM', 'SIGHUP', 'SIGINT']

export interface Task {
  job: Job
  /** Of its workers. They are counted apart, so that no kill or silence counts towards a score. */
  crashes: number
  kills: number
  resolve(outcomes: Outcome[]): void
  reject(error: Error): void
}

export interface Ending {
  /** `dismissed` by the pool, `silent` for too long, or `killed` from outside, as when memory is short. */
  cause: 'dismissed' | 'silent' | 'killed' | 'crashed'
  detail: string
  /** Why no other worker of its kind would start either. */
  fault?: RulelabError
}

interface WorkerOptions {
  node: string
  folder: string
  packages: WorkerPackage[]
  idleMilliseconds: number
  /** The worker has become ready, or has finished a task. */
  onFree(): void
  onEnd(ending: Ending): void
}

/** The parent's end of one worker. Tasks are answered in the order in which they were sent. */
export class WorkerProcess {
  readonly tasks: Task[] = []
  readonly ended: Promise<void>
  hasStarted = false
  readonly #options: WorkerOptions
  readonly #child: ChildProcessWithoutNullStreams
  #outcomes: Outcome[] = []
  #timer?: NodeJS.Timeout
  #cause?: Ending['cause']
  #fault?: RulelabError
  #complaint = ''

  constructor(options: WorkerOptions) {
    this.#options = options
    const child = (this.#child = launch(options))
    child.stdout.setEncoding('utf8').on('data', lineSplitter(this.#receive))
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#complaint = (this.#complaint + text).slice(0, 1000)
    })
    child.on('error', (error) => (this.#complaint = error.message))
    // Writing to a dead worker fails, and `close` then deals with its tasks.
    child.stdin.on('error', () => {})
    this.ended = new Promise((resolve) => {
      child.on('close', (code, signal) => {
        clearTimeout(this.#timer)
        const cause = this.#cause ?? (KILLS.includes(signal ?? '') ? 'killed' : 'crashed')
        const detail = this.#complaint.trim() || (this.#cause ?? signal ?? `exit code ${code}`)
        options.onEnd({ cause, detail, fault: this.#fault })
        resolve()
      })
    })
    this.#endAfter(BOOT_MILLISECONDS, 'silent')
  }

  get pid(): number | undefined {
    return this.#child.pid
  }

  get isReady(): boolean {
    return this.hasStarted && !this.#cause
  }

  send(task: Task): void {
    this.#child.stdin.write(`${requestLine(task.job)}\n`)
    if (this.tasks.push(task) === 1) this.#watch()
  }

  end(cause: Ending['cause'] = 'dismissed'): void {
    this.#cause ??= cause
    this.#keepParentAlive(true)
    this.#child.kill('SIGKILL')
  }

  readonly #receive = (line: string): void => {
    if (this.#cause) return
    let reply: Reply
    try {
      reply = JSON.parse(line)
    } catch {
      return this.end('crashed')
    }

    if ('packageFault' in reply) return this.#refuse(packageError(this.#options.packages, reply.packageFault))
    if ('guardsOff' in reply) {
      if (reply.guardsOff.length > 0) return this.#refuse(guardError(reply.guardsOff))
      this.hasStarted = true
    } else if ('starved' in reply) {
      this.tasks.shift()?.reject(tooBusy())
      this.#outcomes = []
    } else {
      for (const outcome of reply.progress.outcomes) this.#outcomes.push(outcome)
      if (!reply.progress.done) return this.#watch(reply.allowance)
      if (this.#outcomes.length !== this.tasks[0]?.job.inputs.length) return this.end('crashed')
      this.tasks.shift()!.resolve(this.#outcomes)
      this.#outcomes = []
      if (reply.residentBytes > GROWN_BYTES) return this.end()
    }
    this.#watch()
    this.#options.onFree()
  }

  #refuse(fault: RulelabError): void {
    this.#fault = fault
    this.end()
  }

  #watch(allowance?: number): void {
    const [task] = this.tasks
    this.#keepParentAlive(task !== undefined)
    if (task) this.#endAfter((allowance ?? deadlineMilliseconds(task.job)) + GRACE_MILLISECONDS, 'silent')
    else this.#endAfter(this.#options.idleMilliseconds, 'dismissed')
  }

  #endAfter(milliseconds: number, cause: Ending['cause']): void {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.end(cause), milliseconds).unref()
  }

  #keepParentAlive(keep: boolean): void {
    const { stdin, stdout, stderr } = this.#child
    const sockets = [stdin, stdout, stderr].filter((stream) => stream instanceof Socket)
    for (const handle of [this.#child, ...sockets]) handle[keep ? 'ref' : 'unref']()
  }
}

export function tooBusy(): TrialFault {
  return new TrialFault(
    'The machine is too busy to tell whether the code meets its deadline. Try again when it has less to do.',
  )
}

function guardError(guards: string[]): RulelabError {
  return sandboxError(
    `The Python sandbox failed its self-test, so no code was run. Not in force: ${guards.join(', ')}. Install Rulelab again.`,
  )
}

function packageError(packages: WorkerPackage[], detail: string): RulelabError {
  const names = packages.map(({ name }) => name).join(', ')
  return sandboxError(
    `The Python sandbox cannot load ${names} (${detail}). Remove the package and add it again or, if it came with Rulelab, install Rulelab again.`,
    detail,
  )
}

function launch({ node, folder, packages }: WorkerOptions): ChildProcessWithoutNullStreams {
  const flags = [
    '--permission',
    `--allow-fs-read=${folder}`,
    ...packages.map(({ wheel }) => `--allow-fs-read=${wheel}`),
    '--disallow-code-generation-from-strings',
    '--stack-size=3900',
    '--expose-gc',
    '--max-semi-space-size=2',
  ]
  process.env[CANARY_VARIABLE] = '1'
  try {
    return spawn(
      node,
      [...flags, join(folder, 'worker.cjs'), packagePath('package.json'), JSON.stringify(packages)],
      {
        cwd: dirname(node),
        // On Windows, Node adds the few variables without which no process starts.
        env: {},
        // Its own process group keeps a terminal's Ctrl-C away from it.
        detached: true,
        windowsHide: true,
      },
    )
  } finally {
    Reflect.deleteProperty(process.env, CANARY_VARIABLE)
  }
}

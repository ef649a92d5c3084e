import { availableParallelism } from 'node:os'
import { pathToFileURL } from 'node:url'
import { Tinypool } from 'tinypool'
import { messageOf, RulelabError, TrialFault, type ErrorCode } from '../../base/errors.ts'
import { noteOfFile, onFileNotice, type FileNotice } from '../../base/file-notices.ts'
import { inheritWorkspaces, openWorkspaces, type OpenWorkspace } from '../../base/disk.ts'
import { packagePath } from '../../base/paths.ts'
import { Workspace } from '../../store/workspace.ts'

const ENTRY = import.meta.filename.endsWith('.ts')
  ? packagePath('src/api/thread.ts')
  : packagePath('out/main/thread.js')

type Task = (...args: never[]) => unknown

/** An error loses its class on the way out of a thread, so the user's faults travel as data. */
type Reply<T> = ({ value: T } | { fault: { code: ErrorCode; message: string } }) & { notices?: FileNotice[] }

interface Request {
  name: string
  args: unknown[]
  /** The path of a workspace, which is opened for as long as the task runs, and is its first argument. */
  path?: string
  workspaces: OpenWorkspace[]
}

const tasks = new Map<string, Task>()

/** Lets worker threads run these functions. Arguments and results are plain data. */
export function threadTasks(named: Record<string, Task>): void {
  for (const [name, task] of Object.entries(named)) tasks.set(name, task)
}

function nameOf(task: Task): string {
  const [name] = tasks.entries().find(([, known]) => known === task) ?? []
  if (name === undefined) throw new Error(`${task.name} was not given to threadTasks`)
  return name
}

/** What a thread does with a request. */
export async function runTask({ name, args, path, workspaces }: Request): Promise<Reply<unknown>> {
  inheritWorkspaces(workspaces)
  const notices: FileNotice[] = []
  const stopListening = onFileNotice((notice) => notices.push(notice))
  try {
    using workspace = path === undefined ? undefined : new Workspace(path)
    const value = await Reflect.apply(tasks.get(name)!, undefined, workspace ? [workspace, ...args] : args)
    return { value, notices }
  } catch (error) {
    if (error instanceof RulelabError)
      return { fault: { code: error.code, message: messageOf(error) }, notices }
    if (error instanceof TrialFault) return { fault: { code: 'sandbox', message: messageOf(error) }, notices }
    throw error
  } finally {
    stopListening()
  }
}

/** Worker threads for work that would block the window. They start on demand and leave when idle. */
export class Threads {
  readonly #size: number
  readonly #entry: string
  /** How to fail each task that is under way. */
  readonly #unfinished = new Set<(error: Error) => void>()
  #pool: Tinypool | undefined

  constructor(size = Math.min(4, availableParallelism()), entry = ENTRY) {
    this.#size = size
    this.#entry = entry
  }

  run<Args extends unknown[], Result>(
    task: (...args: Args) => Result,
    ...args: Args
  ): Promise<Awaited<Result>> {
    return this.#send(task, args)
  }

  /** The same for a task that takes a workspace. It gets a connection of its own. */
  query<Args extends unknown[], Result>(
    task: (workspace: Workspace, ...args: Args) => Result,
    path: string,
    ...args: Args
  ): Promise<Awaited<Result>> {
    return this.#send(task, args, path)
  }

  async #send<Result>(task: Task, args: unknown[], path?: string): Promise<Result> {
    const request: Request = { name: nameOf(task), args, path, workspaces: openWorkspaces() }
    const pool = (this.#pool ??= this.#start())
    const { promise, resolve, reject } = Promise.withResolvers<Reply<Result>>()
    this.#unfinished.add(reject)
    pool.run(request).then(resolve, reject)
    const result = await promise.finally(() => this.#unfinished.delete(reject))
    result.notices?.forEach(noteOfFile)
    if ('fault' in result) throw new RulelabError(result.fault.code, result.fault.message)
    return result.value
  }

  async close(): Promise<void> {
    const pool = this.#pool
    this.#pool = undefined
    await pool?.destroy()
  }

  #start(): Tinypool {
    const pool = new Tinypool({
      filename: pathToFileURL(this.#entry).href,
      minThreads: 0,
      maxThreads: this.#size,
      idleTimeout: 60_000,
    })
    // After a thread has failed to load, the pool would leave its tasks waiting for ever. The next task gets a new one.
    pool.on('error', (error: unknown) => {
      if (this.#pool !== pool) return
      const fault = new RulelabError(
        'thread',
        `A worker thread cannot start (${messageOf(error)}). Check that memory is free, and try again; if it is, install Rulelab again.`,
        { cause: error },
      )
      for (const reject of this.#unfinished) reject(fault)
      this.close().catch(() => {})
    })
    return pool
  }
}

import { availableParallelism } from 'node:os'
import { inputError } from '../base/errors.ts'
import { packagesNamedIn, packagesProviding, readInstalled } from './packages/installed.ts'
import { NUMPY, numpyFault } from './packages/numpy.ts'
import type { WorkerPackage } from './protocol.ts'
import type { Job, Outcome, Sandbox } from './types.ts'
import { closedError, EMPTY_JOB, WorkerGroup, type GroupOptions } from './worker-group.ts'

const MAX_DEFAULT_SIZE = 4
/** The size of a pool that works beside a study's, so that a person who is waiting queues behind no study. */
export const SMALL_POOL = 2

const groupIdOf = (packages: WorkerPackage[]): string => packages.map(({ wheel }) => wheel).join()

const sourceOf = ({ code, evaluates = '' }: Job): string => `${code}\n${evaluates}`

/** Code that can catch a failed import may hide it, and then give other values than it would with NumPy. */
const mayHideNumpy = (source: string): boolean =>
  /(?:import[^\n#]*|from\s+)\bnumpy\b/.test(source) &&
  /\b(?:except|finally|suppress|importlib)\b/.test(source)

/**
 * Runs candidates in worker processes. A job goes to workers that hold just the packages which it needs, so other
 * jobs never pay for a package, and no outcome depends on what a worker has run before.
 */
export class SandboxPool implements Sandbox {
  readonly #options: GroupOptions
  readonly #groups = new Map<string, WorkerGroup>()
  #closing?: Promise<void>

  constructor(options: Partial<GroupOptions> = {}) {
    const size = Math.max(1, options.size ?? Math.min(availableParallelism(), MAX_DEFAULT_SIZE))
    this.#options = { ...options, size }
  }

  async run(job: Job): Promise<Outcome[]> {
    if (job.timeoutSeconds !== undefined && !(job.timeoutSeconds > 0)) {
      throw inputError(`The timeout cannot be ${job.timeoutSeconds} seconds. Use more than 0.`)
    }
    return job.inputs.length === 0 ? [] : this.#runWith(job, packagesNamedIn(sourceOf(job)))
  }

  async ready(): Promise<void> {
    await this.run(EMPTY_JOB)
  }

  /** Rejects the jobs that are not finished. Later ones get new workers. */
  async stop(): Promise<void> {
    const groups = [...this.#groups.values()]
    this.#groups.clear()
    await Promise.all(groups.map((group) => group.close()))
  }

  close(): Promise<void> {
    return (this.#closing ??= this.stop())
  }

  workerPids(): number[] {
    return [...this.#groups.values()].flatMap((group) => group.workerPids())
  }

  async #runWith(job: Job, packages: WorkerPackage[]): Promise<Outcome[]> {
    let outcomes: Outcome[]
    try {
      outcomes = await this.#groupWith(packages).run(job)
    } catch (error) {
      // A package may be removed or replaced while the job waits for a worker to load it.
      const current = packages.length > 0 ? packagesProviding(packages.map(({ module }) => module)) : []
      if (groupIdOf(current) === groupIdOf(packages)) throw error
      return this.#runWith(job, current)
    }
    // The code need not name a package that it uses: another package may import it.
    const missing = outcomes.flatMap((outcome) => (outcome.status === 'error' && outcome.missingModule) || [])
    const needsNumpy = missing.includes(NUMPY.name) || mayHideNumpy(sourceOf(job))
    if (needsNumpy && !packages.some(({ name }) => name === NUMPY.name)) {
      if (!readInstalled().has(NUMPY.name)) throw numpyFault()
      missing.push(NUMPY.name)
    }
    if (missing.length === 0) return outcomes
    const wanted = packagesProviding([...packages.map(({ module }) => module), ...missing])
    return wanted.length > packages.length ? this.#runWith(job, wanted) : outcomes
  }

  #groupWith(packages: WorkerPackage[]): WorkerGroup {
    if (this.#closing) throw closedError()
    const key = groupIdOf(packages)
    if (!this.#groups.has(key)) {
      // These workers are slower to start and larger, and work beside the others.
      const size = packages.length > 0 ? Math.ceil(this.#options.size / 2) : this.#options.size
      this.#groups.set(key, new WorkerGroup({ ...this.#options, size }, packages))
    }
    return this.#groups.get(key)!
  }
}

/** For a worker thread, which cannot reach the lab's sandbox. No worker starts unless the work needs one. */
export async function withSandbox<T>(work: (sandbox: Sandbox) => Promise<T>): Promise<T> {
  const sandbox = new SandboxPool({ size: SMALL_POOL })
  return work(sandbox).finally(() => sandbox.close())
}

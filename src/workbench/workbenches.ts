import { EventEmitter } from 'node:events'
import { existsSync } from 'node:fs'
import { isSameFile } from '../base/disk.ts'
import { messageOf, RulelabError } from '../base/errors.ts'
import { sumOf } from '../base/lists.ts'
import { workspacePath } from '../base/paths.ts'
import { recent, remember } from './recent.ts'
import { Workbench, type Activity, type StudyEnd } from './workbench.ts'

/** The workspace that the app shows, and those that it has left while work goes on in them. */
export class Workbenches extends EventEmitter<{ activity: [Activity]; end: [StudyEnd] }> {
  current: Workbench
  readonly #open = new Set<Workbench>()
  readonly #closing: Promise<void>[] = []

  /** Where neither a flag nor the environment names a workspace, it opens the one last chosen in the app. */
  constructor(named?: string) {
    super()
    const usual = workspacePath(named)
    const [chosen = usual] = named || process.env.RULELAB_WORKSPACE ? [] : recent('chosen')
    this.current = chosen === usual ? this.#add(usual) : this.#reopen(chosen, usual)
    remember('workspaces', this.current.lab.path)
  }

  get all(): Workbench[] {
    return [...this.#open]
  }

  /** It is created if it is not there. One that `isChosen` opens at the next start too. */
  show(path: string, { isChosen = true } = {}): void {
    this.current = this.all.find(({ lab }) => isSameFile(lab.path, path)) ?? this.#add(path)
    remember('workspaces', this.current.lab.path)
    if (isChosen) remember('chosen', this.current.lab.path)
    this.#closeIdle()
  }

  get activity(): Activity {
    const all = this.all.flatMap(({ progresses }) => progresses)
    const ended = sumOf(all, ({ scored, failed }) => scored + failed)
    const total = sumOf(all, ({ planned }) => planned)
    return { running: all.length, progress: total === 0 ? 0 : ended / total }
  }

  async close(options?: { now: boolean }): Promise<void> {
    await Promise.all([...this.#closing, ...this.all.map((workbench) => workbench.close(options))])
  }

  #add(path: string): Workbench {
    const workbench = new Workbench(path, this)
    this.#open.add(workbench)
    workbench.on('activity', () => this.emit('activity', this.activity))
    workbench.on('end', (end) => {
      this.emit('end', end)
      this.#closeIdle()
    })
    return workbench
  }

  /** Its disk may be unplugged, and that must neither keep the app shut nor make an empty workspace there. */
  #reopen(chosen: string, usual: string): Workbench {
    let fault = `The workspace ${chosen} is not there.`
    try {
      if (existsSync(chosen)) return this.#add(chosen)
    } catch (error) {
      if (!(error instanceof RulelabError)) throw error
      fault = messageOf(error)
    }
    const workbench = this.#add(usual)
    workbench.fileNotices.push(`${fault} This is ${usual} instead, which does not have its replies.`)
    return workbench
  }

  #closeIdle(): void {
    for (const workbench of this.#open) {
      if (workbench === this.current || workbench.isBusy) continue
      this.#open.delete(workbench)
      this.#closing.push(workbench.close().catch(console.error))
    }
  }
}

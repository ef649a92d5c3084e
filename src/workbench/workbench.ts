import { EventEmitter } from 'node:events'
import { messageOf, TrialFault } from '../base/errors.ts'
import { onFileNotice } from '../base/file-notices.ts'
import { term } from '../base/terms.ts'
import { Lab } from '../engine/lab/lab.ts'
import { Threads } from '../engine/lab/threads.ts'
import { planStudy } from '../engine/plan/plan.ts'
import type { Limits } from '../engine/plan/spec.ts'
import { TimesLeft, type Notify, type Progress } from '../engine/results/progress.ts'
import type { StudySummary } from '../engine/results/study-result.ts'
import { backlogOf } from '../engine/run/pending.ts'
import { resumeStudy, scoreStudy, startStudy } from '../engine/run/start.ts'
import type { Ending, StudyRunner } from '../engine/run/study-runner.ts'
import { importFiles, type Imported, type ImportRequest } from '../engine/transfer/import.ts'
import { writeOutput } from '../engine/transfer/output.ts'
import { prepareFolder } from '../files/output-files.ts'
import { packagesChangedAt } from '../sandbox/packages/installed.ts'
import { SandboxPool, SMALL_POOL } from '../sandbox/pool.ts'
import type { Scoring } from '../sandbox/types.ts'
import { heldLeases } from '../store/lease.ts'
import { runsOfStudy } from '../store/runs.ts'
import { findStudy, setStudyMarking } from '../store/studies.ts'
import type { Workspace } from '../store/workspace.ts'
import { Downloads } from './downloads.ts'
import { Measurer } from './measurer.ts'
import { Rescorer, type RescoringState } from './rescorer.ts'
import type { StudyRow } from './studies.ts'
import type { Workbenches } from './workbenches.ts'

export interface Activity {
  running: number
  /** From 0 to 1, over all running studies. */
  progress: number
}

export type StudyEnd = Pick<Ending, 'status' | 'message'> & { name: string }

interface Notices {
  lasting: string[]
  early: string[]
  passing?: string
}

const ACTIVITY_MS = 500
const MOST_ANSWERS = 20

/** What a window talks to: one workspace, and the studies that this process is running in it. */
export class Workbench extends EventEmitter<{ activity: []; end: [StudyEnd] }> {
  readonly lab: Lab
  /** All that this process has open. */
  readonly siblings: Workbenches
  readonly rescorer: Rescorer
  readonly measurer: Measurer
  /** What became of an older workspace, and how files were read that are not Unicode, until the user dismisses it. */
  fileNotices: string[] = []
  readonly #stopListening: () => void
  readonly downloads = new Downloads()
  /** Threads of their own for the screens, which must not queue behind a baseline's searches. */
  readonly screenThreads = new Threads(2)
  readonly playground = new SandboxPool({ size: SMALL_POOL })
  readonly #running = new Map<string, StudyRunner>()
  readonly #starting = new Set<Promise<unknown>>()
  readonly #following = new Set<Promise<void>>()
  readonly #notices = new Map<string, Notices>()
  readonly #timesLeft = new TimesLeft()
  #answers = { version: '', byQuestion: new Map<string, Promise<unknown>>() }
  #events = 0
  #closed: Promise<void> | undefined

  constructor(workspacePath: string, siblings: Workbenches) {
    super()
    this.siblings = siblings
    this.lab = new Lab(workspacePath)
    this.rescorer = new Rescorer(this.lab)
    this.measurer = new Measurer(this.lab)
    // Opened now, so that a bad workspace is reported before a window appears.
    const { upgradeNotice } = this.lab.workspace
    if (upgradeNotice) this.fileNotices.push(upgradeNotice)
    this.#stopListening = onFileNotice(({ text }) => this.fileNotices.push(text))
  }

  /** A killed process writes nothing, so the leases that are still held are part of it. */
  version(): string {
    const { workspace } = this.lab
    return [workspace.version(), this.#events, packagesChangedAt(), ...heldLeases(workspace)].join()
  }

  /** Verdicts first, and the users' columns once no study here is changing them. */
  keepUpToDate(): RescoringState {
    const state = this.rescorer.poll()
    if (!state.progress && this.#running.size === 0) this.measurer.follow()
    return state
  }

  /** For what takes a pass over all trials: it is worked out once, in a thread, until the workspace changes. */
  measured<Args extends unknown[], Result>(
    task: (workspace: Workspace, ...args: Args) => Result,
    ...args: Args
  ): Promise<Awaited<Result>> {
    const version = this.version()
    if (this.#answers.version !== version) this.#answers = { version, byQuestion: new Map() }
    const { byQuestion } = this.#answers
    const question = JSON.stringify([task.name, args])
    if (!byQuestion.has(question)) {
      if (byQuestion.size === MOST_ANSWERS) byQuestion.delete(byQuestion.keys().next().value!)
      const answer = this.screenThreads.query(task, this.lab.path, ...args)
      byQuestion.set(question, answer)
      answer.catch(() => byQuestion.delete(question))
    }
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the question names the task
    return byQuestion.get(question) as Promise<Awaited<Result>>
  }

  stateOf({ study, ...progress }: StudySummary): Pick<StudyRow, 'here' | 'notices' | 'secondsLeft'> {
    const runner = this.#running.get(study)
    const { lasting = [], early = [], passing } = this.#notices.get(study) ?? {}
    return {
      here: runner && { pausing: runner.isStopping },
      notices: runner ? [...lasting, ...early, ...(passing ? [passing] : [])] : lasting,
      secondsLeft: this.#timesLeft.observe(study, progress),
    }
  }

  /** Resolves to the study's id once it is under way. */
  start(spec: Record<string, unknown>): Promise<string> {
    return this.#launch(async (notify) => {
      const plan = await planStudy(spec, this.lab)
      if (plan.spec.output_path) prepareFolder(plan.spec.output_path)
      return startStudy(this.lab, { ...plan, keepsScoring: true }, notify)
    }, true)
  }

  resume(study: string, changes: Limits = {}): Promise<string> {
    return this.#launch(
      async (notify) => resumeStudy(this.lab, findStudy(this.lab.workspace, study), changes, notify),
      true,
    )
  }

  /** Resolves once the files are stored and their scoring is under way. */
  async import(request: ImportRequest): Promise<Imported> {
    const imported = await this.screenThreads.run(importFiles, this.lab.path, request)
    this.rescorer.checkAgain()
    const { workspace } = this.lab
    for (const study of imported.studies.map((id) => findStudy(workspace, id))) {
      // A workspace's studies come scored, and may share runs, so that they could not all be at work at once.
      const goal = imported.replayed.includes(study.id) ? 'replay' : 'score'
      if (backlogOf(workspace, runsOfStudy(workspace, study), goal).size > 0)
        await this.#launch(() => scoreStudy(this.lab, study, goal))
    }
    return imported
  }

  /** A study adopts a scoring only once every answer has a verdict under it. */
  async scoreUnder(id: string, scoring: Scoring, adopt: boolean): Promise<void> {
    const study = findStudy(this.lab.workspace, id)
    const marking = { ...study.marking, scoring }
    const scoringRunner = scoreStudy(this.lab, { ...study, marking }, 'score')
    await this.#launch(() => scoringRunner)
    const runner = await scoringRunner
    const { message } = await runner.ended
    if (runner.progress.failed > 0) throw new TrialFault(message!)
    if (adopt && !runner.isStopping) setStudyMarking(this.lab.workspace, id, marking)
  }

  pause(study: string): void {
    this.#running.get(study)?.stop(term('paused'))
    this.#events++
  }

  /** Abandons the calls in flight, and resolves once the study has stopped. */
  async stopNow(study: string): Promise<void> {
    const runner = this.#running.get(study)
    runner?.stop(term('paused'), { now: true })
    await Promise.allSettled([runner?.ended])
  }

  /** Of the studies that it is running. */
  get progresses(): Progress[] {
    return Array.from(this.#running.values(), ({ progress }) => progress)
  }

  get isBusy(): boolean {
    return this.#running.size + this.#starting.size > 0 || this.measurer.state.progress !== undefined
  }

  /** Stops the studies. Calls in flight are paid for, so they land first unless `now` is set. */
  async close({ now = false } = {}): Promise<void> {
    await Promise.allSettled(this.#starting)
    for (const runner of this.#running.values()) runner.stop('Rulelab was closed.', { now })
    const ends = [this.measurer.close(now), ...this.#following]
    this.#closed ??= Promise.allSettled(ends).then(async () => {
      this.#stopListening()
      await this.rescorer.close()
      await this.screenThreads.close()
      await this.playground.close()
      this.downloads.close()
      await this.lab.close()
    })
    return this.#closed
  }

  #launch(begin: (notify: Notify) => Promise<StudyRunner>, writesOutput = false): Promise<string> {
    const notices: Notices = { lasting: [], early: [] }
    const launched = begin((notice, kind) => {
      if (kind === 'passing') notices.passing = notice
      else notices[kind ?? 'lasting'].push(notice)
      this.#events++
    })
      .then((runner) => {
        this.#notices.set(runner.study.id, notices)
        const following: Promise<void> = this.#follow(runner, notices, writesOutput).finally(() =>
          this.#following.delete(following),
        )
        this.#following.add(following)
        return runner.study.id
      })
      .finally(() => this.#starting.delete(launched))
    this.#starting.add(launched)
    return launched
  }

  async #follow(runner: StudyRunner, notices: Notices, writesOutput: boolean): Promise<void> {
    const { id, name } = runner.study
    this.#running.set(id, runner)
    const report = (): boolean => this.emit('activity')
    report()
    const ticker = setInterval(report, ACTIVITY_MS)
    let end: StudyEnd
    try {
      end = { name, ...(await runner.ended) }
    } catch (error) {
      console.error(error)
      end = { name, status: 'stopped', message: `A bug in Rulelab stopped the study: ${messageOf(error)}` }
      notices.lasting.push(end.message!)
    }
    clearInterval(ticker)
    if (writesOutput && runner.study.spec.output_path) {
      const written = this.screenThreads.query(writeOutput, this.lab.path, runner.study)
      const { warnings } = await written.catch((error: unknown) => ({ warnings: [messageOf(error)] }))
      notices.lasting.push(...warnings)
    }
    this.#running.delete(id)
    this.rescorer.checkAgain()
    this.#events++
    report()
    if (!this.#closed) this.emit('end', end)
  }
}

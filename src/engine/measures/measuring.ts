import { z } from 'zod'
import { inputError, messageOf, RulelabError } from '../../base/errors.ts'
import { sumOf } from '../../base/lists.ts'
import { counted } from '../../figures/format.ts'
import { numeric, option } from '../../files/options.ts'
import { checkBudget, inBatches } from '../../models/prices.ts'
import type { Request } from '../../models/types.ts'
import type { Script } from '../../sandbox/scripts.ts'
import type { Estimate, ModelEstimate } from '../../stats/estimates.ts'
import { batchOf } from '../../store/batches.ts'
import {
  deleteRater,
  isSameRater,
  ratersOf,
  saveRatings,
  scoredSlots,
  type Rater,
  type ScoredSlot,
  type StoredRater,
} from '../../store/columns.ts'
import { accountOf, meanReplyTokens, openAccount, termsOf } from '../../store/judges.ts'
import { takeLease } from '../../store/lease.ts'
import { spentBy } from '../../store/ledger.ts'
import { takeInRescued } from '../../store/rescue.ts'
import { shareableName } from '../../store/shareable.ts'
import { listStudies, type Study } from '../../store/studies.ts'
import { searchIn } from '../contract/baselines.ts'
import { isRegistered } from '../contract/registry.ts'
import type { Lab } from '../lab/lab.ts'
import { amountsOf, total } from '../plan/estimate.ts'
import { askedIn } from '../plan/model-of-run.ts'
import { limitsSchema } from '../plan/spec.ts'
import { roughTokens, type Workload } from '../plan/workload.ts'
import type { Notify } from '../results/progress.ts'
import { Budget } from '../run/budget.ts'
import { Dispatcher } from '../run/dispatcher.ts'
import { readOwnFile, type OwnFile } from '../scripts/options.ts'
import { chooseJudge, Judge, storedJudge, type ChosenJudge } from './judge.ts'
import { Pass } from './pass.ts'

const { concurrency, rpm, budget, batch, config_path } = limitsSchema.shape

export const judgeSchema = z.object({
  model: option(z.string().trim().optional(), { help: 'the judge, which answers lab.ask', argument: 'name' }),
  max_tokens: option(numeric(z.int().min(1)).optional(), {
    help: "the limit on each of the judge's replies",
    argument: 'n',
  }),
  budget: option(z.optional(budget), {
    help: 'the most that the judge may cost with this file, over all its runs; "none" removes it',
    argument: 'usd',
  }),
  batch,
  concurrency,
  rpm,
  config_path,
})

type Asked = z.infer<typeof judgeSchema>

export interface Measured {
  /** Trials that the file was run on to its end, and those that it has yet to be. */
  measured: number
  left: number
  newCalls: number
  message: string | null
  isOutOfBudget: boolean
}

/** One file on one study. */
interface Job {
  study: Study
  file: OwnFile
  slots: ScoredSlot[]
  rater: Rater
  chosen?: ChosenJudge
}

/** A guess at the length of a judge's reply. */
const REPLY_TOKENS = 50

/** Runs users' files on stored trials. `progress` and `stop` serve the one piece of work that it is given. */
export class Measuring {
  readonly #lab: Lab
  readonly #notify: Notify
  readonly #stop = new AbortController()
  readonly #abort = new AbortController()
  #current: { pass: Pass; total: number } | undefined

  constructor(lab: Lab, notify: Notify) {
    this.#lab = lab
    this.#notify = notify
  }

  get progress(): { done: number; total: number } {
    return { done: this.#current?.pass.done ?? 0, total: this.#current?.total ?? 0 }
  }

  get isStopping(): boolean {
    return this.#stop.signal.aborted
  }

  /** Calls in flight are paid for, so they land first unless `now` is set. */
  stop({ now = false } = {}): void {
    this.#stop.abort()
    if (now) this.#abort.abort()
  }

  /** Gives the studies a file's columns, in place of those of any other version of it. A mistake changes none of them. */
  async run(script: Script, studies: Study[], asked: Asked): Promise<Measured> {
    const { workspace } = this.#lab
    const jobs = await this.#jobsOf(script, studies, asked)
    const done: { job: Job; pass: Pass; judge?: Judge }[] = []
    for (const job of jobs) {
      using paying = job.chosen && (await this.#connect(job.rater, job.chosen, asked, studies))
      await paying?.judge.begin()
      done.push({ job, judge: paying?.judge, pass: await this.#pass(job, paying?.judge) })
    }
    // What a judge has labelled is paid for, and so worth keeping even in part.
    const kept = this.isStopping && !asked.model ? [] : done
    const measured = workspace.write(() => sumOf(kept, ({ job, pass }) => this.#replace(job, pass)))
    const reasons = new Map(done.flatMap(({ judge }) => [...(judge?.reasons ?? [])]))
    const left = sumOf(jobs, ({ slots }) => slots.length) - measured
    return {
      measured,
      left,
      newCalls: sumOf(done, ({ judge }) => judge?.newCalls ?? 0),
      message: left === 0 ? null : [...reasons.values()].join('\n') || 'Stopped.',
      isOutOfBudget: reasons.has('BudgetSpent'),
    }
  }

  /** What `run` would send first. It spends and stores nothing, but finds the file's mistakes up to there. */
  async estimate(script: Script, studies: Study[], asked: Asked): Promise<Estimate> {
    const jobs = await this.#jobsOf(script, studies, asked)
    const models: ModelEstimate[] = []
    for (const job of jobs) {
      if (job.chosen) models.push(await this.#estimate(job, job.chosen, asked))
      else await this.#pass(job)
    }
    const sums = total(models)
    return {
      ...sums,
      runs: sumOf(jobs, ({ slots }) => new Set(slots.map(({ run }) => run)).size),
      trials: sumOf(jobs, ({ slots }) => slots.length),
      models: models.slice(0, 1).map((model) => ({ ...model, ...sums })),
      atTemperatureZero: { requests: 0, different: 0, isSample: false },
      continues: null,
      notices: sums.calls[1] > 0 ? ['A call that depends on the reply to another is not counted.'] : [],
    }
  }

  /** Brings every file's columns up to date with trials that are new or were scored again. It calls no model. */
  async follow(): Promise<void> {
    for (const [study, rater] of dueRaters(this.#lab)) {
      try {
        const waiting = await this.#follow(study, rater)
        if (waiting > 0)
          this.#notify(
            `"${study.name}": ${rater.name} has not judged ${counted(waiting, 'trial')}. To pay for that, run ${rater.file} on it again.`,
          )
      } catch (error) {
        if (!(error instanceof RulelabError)) throw error
        this.#notify(
          `"${study.name}" has trials without the columns of ${messageOf(error)} Run the mended file on it, or remove its columns.`,
        )
      }
    }
  }

  /** Returns how many trials wait for the judge. */
  async #follow(study: Study, rater: StoredRater): Promise<number> {
    const { workspace, sandbox } = this.#lab
    const file = await readOwnFile({ file: rater.file, text: rater.source! }, 'measure', [], sandbox)
    const stored = storedJudge(rater)
    const model = stored && askedIn({ model: stored.model, modelName: rater.name }, study.spec)
    const judge = model && new Judge(this.#lab, { key: stored.key, model })
    const pass = await this.#pass(
      { study, file, rater, slots: scoredSlots(workspace, study, rater.id) },
      judge,
    )
    const ratings = pass.ratings()
    workspace.write(() => {
      // Another process may have replaced it meanwhile.
      if (ratersOf(workspace, study.id).some(({ id }) => id === rater.id))
        saveRatings(workspace, { ...rater, columns: pass.columns }, ratings, study.marking)
    })
    return ratings.filter(([, cells]) => !cells).length
  }

  async #jobsOf(script: Script, studies: Study[], asked: Asked): Promise<Job[]> {
    const file = await readOwnFile(script, 'measure', [], this.#lab.sandbox)
    const { model } = asked
    const jobs = studies.map(async (study): Promise<Job> => {
      const slots = scoredSlots(this.#lab.workspace, study)
      if (slots.length === 0)
        throw inputError(`"${study.name}" has no scored trial to measure. Resume it first.`)
      const earlier = ratersOf(this.#lab.workspace, study.id).filter((one) => one.file === file.file)
      const chosen = model
        ? await chooseJudge(study, earlier, { ...asked, model }, file.temperature)
        : undefined
      return { study, file, slots, chosen, rater: raterOf(study, file, chosen) }
    })
    return Promise.all(jobs)
  }

  async #pass({ study, file, slots, rater: { columns } }: Job, judge?: Judge): Promise<Pass> {
    const { workspace, sandbox } = this.#lab
    const pass = new Pass({ workspace, sandbox, study, file, judge, columns, stop: this.#stop.signal })
    this.#current = { pass, total: slots.length }
    await pass.over(slots)
    return pass
  }

  /** Another judge's columns from the same text stay. Returns how many trials were measured. */
  #replace({ study, rater }: Job, pass: Pass): number {
    const { workspace } = this.#lab
    const ratings = pass.ratings()
    for (const one of ratersOf(workspace, study.id))
      if (one.file === rater.file && (one.source !== rater.source || isSameRater(one, rater)))
        deleteRater(workspace, one)
    saveRatings(workspace, { ...rater, columns: pass.columns }, ratings, study.marking)
    return ratings.filter(([, cells]) => cells).length
  }

  async #estimate(
    job: Job,
    { model, sampling, stored, ...chosen }: ChosenJudge,
    asked: Asked,
  ): Promise<ModelEstimate> {
    const { workspace } = this.#lab
    const unsent = new Map<string, number>()
    const onMissing = ({ messages }: Request, key: string): void => {
      if (!batchOf(workspace, key)) unsent.set(key, roughTokens(messages))
    }
    const pass = await this.#pass(job, new Judge(this.#lab, { key: stored.key, model, onMissing }))
    const account = accountOf(job.rater)
    const isBatched = asked.batch ?? termsOf(workspace, account)?.batch
    const price = chosen.price && isBatched ? inBatches(chosen.price) : chosen.price
    const [tokens, mean] = [sumOf([...unsent.values()], Number), meanReplyTokens(workspace, account)]
    const load: Workload = {
      trials: job.slots.length,
      storedTrials: pass.ratings().filter(([, cells]) => cells).length,
      calls: [unsent.size, unsent.size],
      inputTokens: [tokens, tokens],
      replyTokens: mean ?? REPLY_TOKENS,
      isMeasured: mean !== null,
    }
    const { isMeasured: measured, ...amounts } = amountsOf(load, { model: model.identity, price, sampling })
    return { ...amounts, model: model.name, baseline: 'baseline' in model.identity, price, measured }
  }

  /** Takes the judge's account. A budget covers all the studies that were named together. */
  async #connect(
    rater: Rater,
    { model, sampling, price, stored }: ChosenJudge,
    asked: Asked,
    studies: Study[],
  ): Promise<{ judge: Judge } & Disposable> {
    const { workspace, threads } = this.#lab
    const notify = this.#notify
    const limits = { ...termsOf(workspace, accountOf(rater)), ...asked }
    checkBudget(limits.budget, model.name, price)
    const provider = await model.connect(notify, searchIn(threads))
    takeInRescued(workspace, notify)
    const terms = { price, budget: limits.budget, batch: limits.batch }
    const lease = workspace.write(() => takeLease(workspace, openAccount(workspace, rater, terms)))
    const elsewhere = studies
      .filter(({ id }) => id !== rater.study)
      .map(({ id }) => spentBy(workspace, accountOf({ ...rater, study: id })))
    const dollars =
      limits.budget && Math.max(0, limits.budget - sumOf(elsewhere, ({ paid, reserved }) => paid + reserved))
    const dispatcher = new Dispatcher({
      workspace,
      lease: lease.token,
      name: model.name,
      model,
      connected: { model, provider },
      price,
      limits,
      budget: new Budget(workspace, accountOf(rater), dollars),
      stop: this.#stop.signal,
      abort: this.#abort.signal,
      notify,
    })
    const judge = new Judge(this.#lab, { key: stored.key, model, sampling, dispatcher })
    return { judge, [Symbol.dispose]: () => lease.release() }
  }
}

const raterOf = (study: Study, { file, text }: Script, judge?: ChosenJudge): Rater => ({
  study: study.id,
  by: judge ? 'model' : 'code',
  name: judge ? shareableName(judge.model.name) : file,
  file,
  source: text,
  judge: judge ? JSON.stringify(judge.stored) : null,
  columns: {},
})

/** The files that have yet to see some scored trial of their study. */
export function dueRaters({ workspace }: Lab): [Study, StoredRater][] {
  if (!workspace.has('SELECT 1 FROM raters WHERE source IS NOT NULL')) return []
  return listStudies(workspace)
    .filter(({ benchmark }) => isRegistered(benchmark))
    .flatMap((study) =>
      ratersOf(workspace, study.id)
        .filter(({ id, source }) => source !== null && scoredSlots(workspace, study, id).length > 0)
        .map((rater): [Study, StoredRater] => [study, rater]),
    )
}

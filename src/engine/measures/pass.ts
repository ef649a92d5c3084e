import { z } from 'zod'
import { messageOf, RulelabError } from '../../base/errors.ts'
import { Random } from '../../base/random.ts'
import { itemName } from '../../figures/format.ts'
import type { Value } from '../../python/value.ts'
import { ScriptError } from '../../sandbox/scripts.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import { scoredSlots, type Cells, type Rater, type Rating, type ScoredSlot } from '../../store/columns.ts'
import { runsOfStudy, type StudyRun } from '../../store/runs.ts'
import type { Study } from '../../store/studies.ts'
import type { Workspace } from '../../store/workspace.ts'
import type { SolveContext } from '../contract/benchmark.ts'
import type { OwnFile } from '../scripts/options.ts'
import { FileLab, runFile } from '../scripts/runner.ts'
import type { TrialJournal } from '../trial/trial-journal.ts'
import { trialForPython } from './given.ts'
import type { Judge } from './judge.ts'
import { admit, builtInNames, objectionToName } from './names.ts'

/** Trials in one job of the sandbox, which takes longer to set up than most take to measure. */
const TRIALS_AT_ONCE = { plain: 50, withCalls: 10 }
const FEWEST_LANES = 4

const cellsSchema = z.record(z.string(), z.union([z.number(), z.boolean(), z.string().trim()]).nullable())
/** The values as JSON, and the line that returned them. Null where the judge has not answered. */
const resultSchema = z.tuple([z.string(), z.number()]).nullable()

/** Its half of the work is `resources/sandbox/measure.py`. */
class MeasureLab extends FileLab<never, z.infer<typeof resultSchema>> {
  readonly kind = 'measure'
  readonly requests = z.never()
  readonly result = resultSchema
  readonly #trial: Value
  readonly #judged?: { judge: Judge; journal: TrialJournal }

  constructor(context: SolveContext, trial: Value, judged?: { judge: Judge; journal: TrialJournal }) {
    super(context)
    this.#trial = trial
    this.#judged = judged
  }

  given = (): Value => [this.#trial, this.#judged !== undefined]
  serve = async (): Promise<Value> => null

  override async serveCommon(request: Parameters<FileLab['serveCommon']>[0]): Promise<Value> {
    try {
      return await super.serveCommon(request)
    } catch (error) {
      await this.#judged?.journal.settle()
      if (this.#judged?.judge.excuses(error)) return null
      throw error
    }
  }
}

export interface PassParts {
  workspace: Workspace
  sandbox: Pick<Sandbox, 'run'>
  study: Study
  file: OwnFile
  judge?: Judge
  stop: AbortSignal
  /** Those that the file has given before. */
  columns?: Rater['columns']
}

/** Takes a study's scored trials through a file. It stores no value, so a mistake changes nothing. */
export class Pass {
  readonly columns: Rater['columns']
  readonly #ratings = new Map<ScoredSlot, Cells | null>()
  readonly #parts: PassParts
  readonly #runs: Map<string, StudyRun>
  readonly #builtIn: Set<string>
  readonly #withCalls: boolean
  #size = 1

  constructor(parts: PassParts) {
    const runs = runsOfStudy(parts.workspace, parts.study)
    this.#parts = parts
    this.columns = { ...parts.columns }
    this.#runs = new Map(runs.map((run) => [run.id, run]))
    this.#builtIn = builtInNames(parts.workspace, runs)
    this.#withCalls = /\bcalls\b/.test(parts.file.text)
  }

  get done(): number {
    return this.#ratings.size
  }

  /** Without those of trials that were scored otherwise meanwhile. */
  ratings(): Rating[] {
    const verdictOf = ({ id, correct, credit, diagnosis, measures }: ScoredSlot): string =>
      [id, correct, credit, diagnosis, measures].join()
    const standing = new Set(scoredSlots(this.#parts.workspace, this.#parts.study).map(verdictOf))
    return [...this.#ratings]
      .filter(([slot]) => standing.has(verdictOf(slot)))
      .map(([{ id }, cells]) => [id, cells])
  }

  /** Round by round, as a study goes. Trials whose calls were parked go again once their batch is back. */
  async over(slots: ScoredSlot[]): Promise<void> {
    const { judge, stop } = this.#parts
    // Most mistakes show in any trial, and a loop is then timed out once, not in every lane.
    await this.#round(slots.slice(0, 1))
    this.#size = TRIALS_AT_ONCE[this.#withCalls ? 'withCalls' : 'plain']
    await this.#round(slots.slice(1))
    while (!stop.aborted && (await judge?.awaitBatches()))
      await this.#round(slots.filter((slot) => this.#ratings.get(slot) === null))
  }

  async #round(queue: ScoredSlot[]): Promise<void> {
    const { judge, stop } = this.#parts
    let fault: { error: unknown } | undefined
    const lane = async (): Promise<void> => {
      while (queue.length > 0 && !fault && !stop.aborted) {
        const slots = queue.splice(0, this.#size)
        try {
          await this.#measure(slots)
        } catch (error) {
          // One by one, they show which trial is at fault, and each has the whole of a job's time.
          const goesAgain = error instanceof ScriptError && slots.length > 1
          if (goesAgain) queue.unshift(...slots)
          else fault ??= { error: error instanceof ScriptError ? this.#inTrial(error, slots[0]!) : error }
          this.#size = 1
        }
      }
    }
    const lanes = FEWEST_LANES + Math.ceil((judge?.concurrency ?? 0) / 5)
    await Promise.all(Array.from({ length: lanes }, lane))
    if (fault) throw fault.error
  }

  async #measure(slots: ScoredSlot[]): Promise<void> {
    const { file } = this.#parts
    const results = await runFile(
      file,
      slots.map((slot) => this.#labOf(slot)),
    )
    for (const [i, result] of results.entries())
      this.#ratings.set(slots[i]!, result && this.#cellsOf(...result))
  }

  #labOf(slot: ScoredSlot): MeasureLab {
    const { workspace, sandbox, judge } = this.#parts
    const run = this.#runs.get(slot.run)!
    const journal = judge?.journalOf(run, slot)
    const context: SolveContext = {
      sandbox,
      random: new Random(run.seed, slot.hash, slot.repeat, 'measure'),
      ask: (step, messages) => journal!.ask(step, messages),
      execute:
        journal && !judge!.isDry
          ? journal.execute
          : (code, inputs) => sandbox.run({ code, inputs, scoring: 'standard' }),
    }
    const trial = trialForPython(workspace, run, slot, this.#withCalls)
    return new MeasureLab(context, trial, judge && { judge, journal: journal! })
  }

  #cellsOf(json: string, line: number): Cells {
    const cells: Cells = {}
    for (const [name, value] of Object.entries(cellsSchema.parse(JSON.parse(json)))) {
      const isGiven = value !== null && value !== ''
      const objection = objectionToName(name, this.#builtIn) ?? (isGiven && admit(this.columns, name, value))
      if (objection) throw new ScriptError(this.#parts.file, line, objection)
      if (isGiven && this.columns[name] !== null) cells[name] = value
    }
    return cells
  }

  #inTrial(error: ScriptError, { run, label, repeat }: ScoredSlot): RulelabError {
    const where = `It happened on ${itemName(label).replace(/^Item/, 'item')}, repeat ${repeat}, of run ${run}.`
    return new RulelabError('input', `${messageOf(error)} ${where} No column has changed.`)
  }
}

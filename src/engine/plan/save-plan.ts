import { inputError } from '../../base/errors.ts'
import { hashOf } from '../../base/hash.ts'
import { field, term } from '../../base/terms.ts'
import { checkBudget } from '../../models/prices.ts'
import { inheritColumns } from '../../store/columns.ts'
import { saveDataset, updateFields } from '../../store/datasets.ts'
import type { Marking } from '../../store/records.ts'
import {
  fullestGeneration,
  runsOfStudy,
  shortId,
  unusedGeneration,
  type Extent,
  type Run,
} from '../../store/runs.ts'
import { shardFingerprint, shardName } from '../../store/shards.ts'
import {
  findStudy,
  latestWithFingerprint,
  latestWithShards,
  saveStudy,
  type Study,
} from '../../store/studies.ts'
import type { Workspace } from '../../store/workspace.ts'
import { progressOf, type Notify } from '../results/progress.ts'
import type { Plan, PlannedRun } from './plan.ts'
import { limitsOf } from './spec.ts'

interface Placed {
  fingerprint: string
  generation: number
  stored: Study | undefined
  runs: (Run & Extent)[]
}

export function inGeneration(run: PlannedRun, generation: number): Run & Extent {
  return { ...run, id: shortId(run.fingerprint, generation), generation, source: null }
}

/** The stored study and runs that asked for the same as this plan, or else the ids of new ones. It writes nothing. */
export function locatePlan(workspace: Workspace, plan: Plan, notify: Notify): Placed {
  const whole = hashOf(
    plan.runs.map((run) => hashOf([run.fingerprint, run.modelName, run.items, run.repeats])).toSorted(),
  )
  const fingerprint = shardFingerprint(whole, plan.spec.shard)
  const own = latestWithFingerprint(workspace, fingerprint)
  // A study and its shards must draw on one sample, so each follows whichever of them has begun a later one.
  const related = latestWithShards(workspace, whole)
  const latest = own?.generation === related?.generation ? own : related
  // The same command is how people resume, so `fresh` must not abandon a fresh start that was interrupted.
  const isInterrupted =
    latest !== undefined &&
    latest.generation > 0 &&
    ((latest !== own && latest.fingerprint !== whole) || progressOf(workspace, latest).status !== 'done')
  if (plan.spec.fresh && isInterrupted)
    notify('The last fresh start of this study is unfinished, so it goes on.')
  const startsAfresh = plan.spec.fresh && !isInterrupted
  const followed = startsAfresh ? undefined : latest

  const generation = followed?.generation ?? (startsAfresh ? unusedGeneration(workspace) : 0)
  const storedRuns = new Map(
    (followed ? runsOfStudy(workspace, followed) : []).map((run) => [run.fingerprint, run.generation]),
  )
  const generationOf = (run: PlannedRun): number =>
    startsAfresh ? generation : (storedRuns.get(run.fingerprint) ?? fullestGeneration(workspace, run))

  const runs = plan.runs.map((run) => inGeneration(run, generationOf(run)))
  return { fingerprint, generation, stored: followed === own ? own : undefined, runs }
}

const MOST_NAMES = 100

/** The fingerprints of studies that have the same runs, under other names or scorings. */
function placesFor(fingerprint: string): string[] {
  const places = [fingerprint]
  while (places.length < MOST_NAMES) places.push(hashOf([places.at(-1), 'copy']))
  return places
}

/** Labels and notes change no score. A study of format 1 has no answer keys to compare. */
function marksAlike(stored: Marking, planned: Marking): boolean {
  const isSame = (a: unknown, b: unknown): boolean => hashOf([a]) === hashOf([b])
  return (
    stored.scoring === planned.scoring &&
    isSame(stored.rules, planned.rules) &&
    Object.entries(stored.keys ?? {}).every(([item, { key }]) =>
      isSame(key, planned.keys?.[item]?.key ?? key),
    )
  )
}

/** The study that a plan goes on with or starts, with its name and its budget. It writes nothing. */
export function settlePlan(workspace: Workspace, plan: Plan, placed: Placed): Settled & Identity {
  const { fingerprint, generation, stored } = placed
  const { benchmark, spec, marking } = plan
  // The sample's name is not the user's choice, so it does not undo theirs.
  const chosen = stored && spec.name === benchmark.about.sample?.name ? undefined : spec.name
  const nameAfter = (study?: Study): string =>
    shardName(chosen ?? study?.name ?? defaultName(plan), spec.shard)
  const isMeant = (study: Study): boolean =>
    study.name === nameAfter(study) && (!plan.keepsScoring || marksAlike(study.marking, marking))
  const places = placesFor(fingerprint)
  const holders = places.map((one) => latestWithFingerprint(workspace, one))
  const taken = holders.flatMap((study) => (study?.generation === generation ? study : []))
  const own = taken.find(isMeant)?.fingerprint ?? places.find((_, i) => holders[i]?.generation !== generation)
  if (own === undefined)
    throw inputError(`${MOST_NAMES} studies have these runs already. Use the name of one, or delete one.`)
  const former = own === fingerprint ? stored : holders[places.indexOf(own)]
  const continued = former?.generation === generation ? former : undefined
  const budget =
    taken[0] && !continued ? budgetBeside(workspace, plan, taken[0]) : budgetFor(workspace, plan, continued)
  return { ...budget, fingerprint: own, name: nameAfter(former), continued }
}

export function savePlan(workspace: Workspace, plan: Plan, notify: Notify): Study {
  const placed = locatePlan(workspace, plan, notify)
  const { generation, runs } = placed
  const { fingerprint, name, continued, budget, notice, isRefused } = settlePlan(workspace, plan, placed)
  if (isRefused) throw inputError(notice!)
  if (notice) notify(notice)
  for (const { modelName, price } of runs) checkBudget(budget, modelName, price)
  const { benchmark, spec, marking } = plan
  for (const [hash, { entries }] of plan.datasets) {
    saveDataset(workspace, benchmark.name, hash, entries)
    updateFields(workspace, hash, entries)
  }
  const id = shortId(fingerprint, generation)
  saveStudy(
    workspace,
    { id, fingerprint, generation, name, benchmark: benchmark.name, spec: { ...spec, budget }, marking },
    runs,
  )
  if (!continued) inheritColumns(workspace, id)
  return findStudy(workspace, id)
}

function defaultName({ runs, benchmark }: Plan): string {
  const list = (name: 'modelName' | 'datasetName', plural: string): string => {
    const names = [...new Set(runs.map((run) => run[name]))]
    return names.length > 3 ? `${names.length} ${plural}` : names.join(', ')
  }
  const remark = benchmark.settings.remark?.(runs.map(({ settings }) => settings))
  return `${list('modelName', 'models')} on ${list('datasetName', 'datasets')}${remark ? `, ${remark}` : ''}`
}

interface Identity {
  fingerprint: string
  name: string
  /** Undefined for a new study. */
  continued: Study | undefined
}

interface Settled {
  budget: number | undefined
  notice?: string
  /** The notice then says why nothing may start. */
  isRefused?: boolean
}

/** The budget under which a plan goes on with a stored study. Only a resume, which names the study, changes one. */
function budgetFor(workspace: Workspace, plan: Plan, stored: Study | undefined): Settled {
  const [kept, given] = [stored && limitsOf(stored, {}).budget, plan.spec.budget]
  if (!stored || kept === undefined || kept === given) return { budget: given }
  const has = `"${stored.name}" has these runs, and keeps its budget of $${kept}.`
  if (progressOf(workspace, stored).status === 'done') return { budget: kept, notice: has }
  const change = term('changeBudget', stored.id, String(given ?? (plan.namesBudget ? 'none' : 'USD')))
  return plan.namesBudget
    ? {
        budget: kept,
        notice: `${has} To go on within it, give no budget.${term('secondStudy')}${change}`,
        isRefused: true,
      }
    : { budget: kept, notice: `${has}${change}` }
}

/** A second study of the same runs would pay for the very calls that the first one's budget holds back. */
function budgetBeside(workspace: Workspace, plan: Plan, first: Study): Settled {
  const kept = limitsOf(first, {}).budget
  if (plan.namesBudget || kept === undefined || progressOf(workspace, first).status === 'done')
    return { budget: plan.spec.budget }
  return {
    budget: kept,
    notice: `${field('budget')} is missing. "${first.name}" has these runs, under a budget of $${kept}. Give this second study one of its own, or "none".`,
    isRefused: true,
  }
}

import { distinctBy } from '../../base/lists.ts'
import { checkBudget } from '../../models/prices.ts'
import type { Model } from '../../models/types.ts'
import { takeLease } from '../../store/lease.ts'
import { takeInRescued } from '../../store/rescue.ts'
import { runsOfStudy, saveRun } from '../../store/runs.ts'
import { setStudySpec, type Study } from '../../store/studies.ts'
import { totalsOfRun } from '../../store/trials.ts'
import { searchIn } from '../contract/baselines.ts'
import { benchmarkNamed } from '../contract/registry.ts'
import type { Lab } from '../lab/lab.ts'
import { modelOf, repricedRuns, savePrices } from '../plan/model-of-run.ts'
import type { Plan } from '../plan/plan.ts'
import { savePlan } from '../plan/save-plan.ts'
import { limitsOf, type Limits } from '../plan/spec.ts'
import type { Notify } from '../results/progress.ts'
import type { Connected } from './dispatcher.ts'
import { refuseOtherWeights } from './same-weights.ts'
import { StudyRunner } from './study-runner.ts'

/** Starts a planned study, or goes on with it. All that can be refused is refused before anything is stored. */
export async function startStudy(
  lab: Lab,
  plan: Plan,
  notify: Notify,
  goal: 'finish' | 'replay' = 'finish',
): Promise<StudyRunner> {
  const models = await getReady(lab, plan.benchmark.name, goal === 'finish' ? plan.models : [], notify)
  for (const dataset of plan.datasets.values())
    await plan.benchmark.scorer.checkDataset?.(dataset, lab.sandbox)
  const { workspace } = lab
  for (const one of models.values()) await refuseOtherWeights(workspace, one)
  for (const notice of plan.notices) notify(notice)
  takeInRescued(workspace, notify)
  const { study, lease } = workspace.write(() => {
    const entered = savePlan(workspace, plan, notify)
    return { study: entered, lease: takeLease(workspace, entered.id) }
  })
  const limits = limitsOf(study, {})
  return new StudyRunner(lab, { study, lease, goal, models, limits, notify, asksAgain: true })
}

/** Goes on with a stored study from the workspace alone: its dataset and prompt files may be gone. */
export async function resumeStudy(
  lab: Lab,
  study: Study,
  changes: Limits,
  notify: Notify,
): Promise<StudyRunner> {
  const { workspace } = lab
  const limits = limitsOf(study, changes)
  takeInRescued(workspace, notify)
  const runs = await repricedRuns(workspace, study, changes)
  const unanswered = runs.filter((run) => {
    const { answered, planned } = totalsOfRun(workspace, run)
    return answered < planned
  })
  const needed = distinctBy(unanswered, (run) => run.modelName).map((run) => {
    const model = modelOf(run, limits.config_path)
    if (model.name !== run.modelName) notify(`"${run.modelName}" is now called "${model.name}".`)
    return { ...model, name: run.modelName }
  })
  // What a finished model has cost counts against the budget too.
  for (const { modelName, price, source } of runs)
    if (source === null) checkBudget(limits.budget, modelName, price)
  const models = await getReady(lab, study.benchmark, needed, notify)
  for (const one of models.values()) await refuseOtherWeights(workspace, one)
  const lease = workspace.write(() => {
    // These two are promises about money, so they hold for later resumes too.
    setStudySpec(workspace, study.id, { ...study.spec, budget: limits.budget, batch: limits.batch })
    savePrices(workspace, runs)
    for (const run of runs) saveRun(workspace, run)
    return takeLease(workspace, study.id)
  })
  return new StudyRunner(lab, { study, lease, goal: 'finish', models, limits, notify, asksAgain: true })
}

/** Scores a study's stored answers under the marking that this copy of it has. It calls no model. */
export async function scoreStudy(
  lab: Lab,
  study: Study,
  goal: 'replay' | 'score' | 'rescore',
): Promise<StudyRunner> {
  for (const { settings } of runsOfStudy(lab.workspace, study))
    benchmarkNamed(study.benchmark).scorer.checkMarking?.(settings, study.marking)
  const notify = (): void => {}
  const models = await getReady(lab, study.benchmark, [], notify)
  const lease = takeLease(lab.workspace, study.id)
  return new StudyRunner(lab, { study, lease, goal, models, limits: {}, notify, asksAgain: false })
}

/** Connects the models, and starts the sandbox: no call is paid for that could not be scored. */
async function getReady(
  lab: Lab,
  benchmark: string,
  models: Model[],
  notify: Notify,
): Promise<Map<string, Connected>> {
  const search = searchIn(lab.threads, benchmark)
  const connected = new Map<string, Connected>()
  for (const model of models)
    connected.set(model.name, { model, provider: await model.connect(notify, search) })
  if (!benchmarkNamed(benchmark).scorer.runsNoCode) await lab.sandbox.ready()
  return connected
}

import { inputError, RulelabError } from '../../base/errors.ts'
import { canonicalJson } from '../../base/hash.ts'
import { flag } from '../../base/terms.ts'
import { objectionTo, type Asked } from '../../models/flaws.ts'
import { priceOf } from '../../models/prices.ts'
import { resolveModel } from '../../models/resolve.ts'
import { listSavedModels } from '../../models/saved.ts'
import type { Model, ModelIdentity, Price } from '../../models/types.ts'
import { findReply } from '../../store/journal.ts'
import { runsOfStudy, type StudyRun } from '../../store/runs.ts'
import { isWithheld, shareableModel, shareableSampling } from '../../store/shareable.ts'
import type { Study } from '../../store/studies.ts'
import { remarkedFailures } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import { limitsOf, type Limits } from './spec.ts'

type NamedRun = Pick<StudyRun, 'model' | 'modelName'>

const isSame = (a: unknown, b: unknown): boolean => canonicalJson(a) === canonicalJson(b)

/** The model that a stored run asked, under its present name. Undefined if no name leads to it any more. */
export function findModelOf(run: NamedRun, configPath?: string): Model | undefined {
  const named = (name: string): Model[] => {
    try {
      const model = resolveModel(name, { configPath })
      return isSame(shareableModel(model.identity), shareableModel(run.model)) ? [model] : []
    } catch (error) {
      if (error instanceof RulelabError) return []
      throw error
    }
  }
  const [unchanged] = named(run.modelName)
  if (unchanged) return unchanged
  // Another saved model of the same address and id may have another account's key.
  return listSavedModels().flatMap(({ name, formerNames }) =>
    formerNames?.includes(run.modelName) ? named(name) : [],
  )[0]
}

/** What a run's stored replies are judged by, also where its model can no longer be called. */
export function askedIn(run: NamedRun, spec: { config_path?: unknown }): Asked {
  const configPath = typeof spec.config_path === 'string' ? spec.config_path : undefined
  const tolerance = 'endpoint' in run.model ? findModelOf(run, configPath)?.tolerance : undefined
  return { name: run.modelName, identity: run.model, tolerance }
}

/** The same, or an error that says what became of it: two models' answers must not mix in one run. */
export function modelOf(run: StudyRun, configPath?: string): Model {
  const found = findModelOf(run, configPath)
  if (found && run.sampling.extraBody?.withheld)
    throw inputError(
      `This study came in a bundle, which withholds a part of the extra_body of "${run.modelName}", and yours is not the same. ` +
        `Give the config that it ran with, with ${flag('config_path')}, or start a new study.`,
    )
  if (found) return found
  const { identity } = resolveModel(run.modelName, { configPath })
  throw inputError(
    `This study ran "${run.modelName}" as ${describe(run.model)}, but that name now means ${describe(identity)}. ` +
      `Give the old config with ${flag('config_path')}, or start a new study.`,
  )
}

/** A run from a bundle, with what that withheld, if this model has the same. Its calls' keys depend on it. */
function withWithheld(run: StudyRun, model: Model | undefined): StudyRun {
  if (!model) return run
  const sampling = { ...run.sampling, extraBody: model.sampling.extraBody }
  const isKnown = isSame(shareableSampling(sampling), run.sampling)
  return { ...run, model: model.identity, sampling: isKnown ? sampling : run.sampling }
}

const describe = (identity: Model['identity']): string =>
  'endpoint' in identity
    ? `${identity.model} at ${isWithheld(identity.endpoint) ? 'an address that its bundle withholds' : identity.endpoint}`
    : Object.values(identity).join(' version ')

/** A study's runs at their models' present prices. A model that is gone, or has no price now, keeps the stored one. */
export async function repricedRuns(
  workspace: Workspace,
  study: Study,
  changes: Limits = {},
): Promise<StudyRun[]> {
  const configPath = limitsOf(study, changes).config_path
  const runs = runsOfStudy(workspace, study)
  const present = new Map<string, { model?: Model; price: Price | null }>()
  for (const [name, [run]] of Map.groupBy(runs, ({ modelName }) => modelName)) {
    const model = findModelOf(run!, configPath)
    present.set(name, { model, price: model ? await priceOf(model) : null })
  }
  return runs.map((run) => {
    const { model, price } = present.get(run.modelName)!
    return { ...withWithheld(run, model), price: price ?? run.price }
  })
}

export function savePrices(workspace: Workspace, runs: StudyRun[]): void {
  workspace.write(() => {
    for (const { study, ordinal, price } of runs) {
      const sql = 'UPDATE study_runs SET price = ? WHERE study = ? AND ordinal = ?'
      workspace.run(sql, price && JSON.stringify(price), study, ordinal)
    }
  })
}

interface OtherModel {
  identity: ModelIdentity
  answeredBy: string
}

/** The names that have stopped a study's models, and that the user has not accepted since. */
export function otherModels(workspace: Workspace, study: Study): OtherModel[] {
  return [...Map.groupBy(runsOfStudy(workspace, study), (run) => run.modelName).values()].flatMap((runs) => {
    const model = askedIn(runs[0]!, study.spec)
    const names = runs
      .flatMap((run) => remarkedFailures(workspace, run))
      .flatMap((key) => findReply(workspace, key) ?? [])
      .flatMap((reply) => (objectionTo(reply, model)?.kind === 'other-model' ? reply.answeredBy! : []))
    return Array.from(new Set(names), (answeredBy) => ({ identity: model.identity, answeredBy }))
  })
}

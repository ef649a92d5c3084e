import { priceOf } from '../../models/prices.ts'
import type { Model, Price } from '../../models/types.ts'
import { runsOfStudy, type StudyRun } from '../../store/runs.ts'
import type { Study } from '../../store/studies.ts'
import type { Workspace } from '../../store/workspace.ts'
import { findModelOf, withWithheld } from './model-of-run.ts'
import { limitsOf, type Limits } from './spec.ts'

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

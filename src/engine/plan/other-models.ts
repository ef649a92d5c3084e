import { objectionTo } from '../../models/flaws.ts'
import type { ModelIdentity } from '../../models/types.ts'
import { findReply } from '../../store/journal.ts'
import { runsOfStudy } from '../../store/runs.ts'
import type { Study } from '../../store/studies.ts'
import { remarkedFailures } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import { askedIn } from './model-of-run.ts'

export interface OtherModel {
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

import { textsOf } from '../../models/reply.ts'
import { labelsOf } from '../../store/datasets.ts'
import { findCall } from '../../store/journal.ts'
import { runsOfStudy, type StudyRun } from '../../store/runs.ts'
import type { Study } from '../../store/studies.ts'
import { transcriptOf, trialsOfRun, type TrialRow } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import type { StepNote } from '../contract/stored.ts'
import { distinctRuns } from '../results/progress.ts'
import { importedSteps } from '../results/transcript.ts'

/** A line of JSON for each call that has a reply. It joins `trials.csv` by `run`, `itemHash` and `repeat`. */
export function* callLines(workspace: Workspace, study: Study): Generator<string> {
  for (const run of distinctRuns(runsOfStudy(workspace, study))) {
    const items = labelsOf(workspace, run.dataset)
    for (const trial of trialsOfRun(workspace, run))
      for (const { step, prompt = [], reply } of callsOf(workspace, run, trial)) {
        if (!reply) continue
        const texts = textsOf(reply)
        yield JSON.stringify({
          run: run.id,
          itemHash: items[trial.ordinal]!.hash.slice(0, 12),
          repeat: trial.repeat,
          step,
          messages: prompt.map(({ role, content }) => ({ role, content })),
          reasoning: texts.reasoning,
          reply: texts.reply,
          finish: reply.finish,
          inputTokens: reply.usage?.input ?? null,
          outputTokens: reply.usage?.output ?? null,
          reasoningTokens: reply.usage?.reasoning ?? null,
        })
      }
  }
}

export function* callsOf(
  workspace: Workspace,
  run: StudyRun,
  trial: Pick<TrialRow, 'id' | 'calls' | 'ordinal' | 'repeat'>,
): Generator<StepNote> {
  const { steps } = transcriptOf(workspace, trial.id)
  if (steps.length === 0 && trial.calls > 0) yield* importedSteps(workspace, run, trial)
  for (const { step, key } of steps) {
    const call = findCall(workspace, key)
    yield { step, prompt: call?.request.messages, reply: call?.reply }
  }
}

import { inputError } from '../../../base/errors.ts'
import { readStored, storedTrial } from '../../../engine/contract/stored.ts'
import { equal, type Value } from '../../../python/value.ts'
import type { Scoring } from '../../../sandbox/types.ts'
import type { TrialAddress } from '../../../store/find-trial.ts'
import { findCall } from '../../../store/journal.ts'
import { runAt } from '../../../store/runs.ts'
import type { Workspace } from '../../../store/workspace.ts'
import { induction } from '../benchmark.ts'
import { viewCases, type CaseView } from '../case-view.ts'
import { asScored } from '../choose-again.ts'
import { exchangesOf, type Exchange } from '../exchanges.ts'
import { taskOfItem } from '../of-item.ts'
import type { Sheet } from '../try-out.ts'
import { schemas } from '../types.ts'
import { standingOf, type Standing } from './line-up.ts'
import { nameRun, type NamedRun } from './run-choices.ts'

export interface TrialView extends TrialAddress {
  standing: Standing
  failure: string | null
  diagnosis: string | null
  examples: CaseView[]
  tests: CaseView[]
  code: string | null
  exchanges: Exchange[]
  /** Whether it would have been right had it ended after each round. */
  byRound: boolean[]
}

export interface TrialSheet extends Sheet {
  origin: { run: NamedRun; scoring: Scoring; code: string | null; reply: string | null }
}

interface OpenTrial {
  view: TrialView
  sheet: TrialSheet
}

export function openTrial(workspace: Workspace, address: TrialAddress): OpenTrial {
  return workspace.read(() => {
    const run = runAt(workspace, address.run)
    if (run.benchmark !== induction.name) throw inputError('Only trials of rule induction open here.')
    const trial = storedTrial(workspace, schemas, run, address)
    if (!trial) throw inputError('This run has no such trial yet. Pick another in Side by side.')

    const { entry, drawn: seen, detail } = trial
    const answer = trial.answer && asScored({ answer: trial.answer, detail })
    const { nTest, evalRound } = readStored(schemas.rules, run.marking.rules)
    const tests = entry.item.test.slice(0, nTest)
    const callKeys = new Map(trial.steps.map(({ step, key }) => [step, key]))
    const rightFor = (input: Value): Value | undefined =>
      entry.item.train.normal.find((example) => equal(example.input, input))?.output
    const code = detail?.code ?? null
    const reply = answer?.candidates[detail?.candidate ?? answer.selected.at(-1)![0]!]?.reply ?? null

    return {
      view: {
        ...address,
        standing: standingOf(trial),
        failure: trial.failure,
        diagnosis: trial.diagnosis,
        examples: viewCases(
          seen.map((one) => (one.kind === 'noise' ? { ...one, right: rightFor(one.input) } : one)),
        ),
        tests: viewCases(tests, detail?.tests),
        code,
        exchanges: exchangesOf({ answer, steps: [...callKeys.keys()], evalRound }, (step) =>
          callKeys.has(step) ? findCall(workspace, callKeys.get(step)!) : undefined,
        ),
        byRound: Array.from(trial.byRound ?? '', (digit) => digit === '1'),
      },
      sheet: {
        label: entry.label,
        notes: entry.notes,
        seen,
        tests,
        task: taskOfItem(readStored(schemas.settings, run.settings), entry.item),
        origin: { run: nameRun(run), scoring: run.marking.scoring, code, reply },
      },
    }
  })
}

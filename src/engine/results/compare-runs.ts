import { inputError } from '../../base/errors.ts'
import { canonicalJson } from '../../base/hash.ts'
import { wordRules } from '../../figures/format.ts'
import type { Scoring } from '../../sandbox/types.ts'
import { comparePaired, type Paired } from '../../stats/paired.ts'
import type { RunResult } from '../../stats/results.ts'
import { loadMarkedEntry } from '../../store/datasets.ts'
import type { Marking } from '../../store/records.ts'
import { findRun, joinViews, type StudyRun } from '../../store/runs.ts'
import { totalsOfRun } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import { answerKeysOf } from '../contract/answer-keys.ts'
import { measureRuns, type Measured } from './run-result.ts'

export interface RunComparison extends Paired {
  scoring: Scoring
  first: RunResult
  second: RunResult
}

/** Pairs two runs item by item, under one marking: a difference in scoring is not a difference in the runs. */
export function compareRuns(
  workspace: Workspace,
  firstId: string,
  secondId: string,
  scoring?: Scoring,
): RunComparison {
  const [firsts, seconds] = [findRun(workspace, firstId), findRun(workspace, secondId)]
  const isAlike = (a: StudyRun, b: StudyRun): boolean =>
    a.marking.scoring === b.marking.scoring &&
    canonicalJson(a.marking.rules) === canonicalJson(b.marking.rules)
  const latest = (firsts.find((a) => seconds.some((b) => isAlike(a, b))) ?? firsts[0]!).marking
  const marking = { ...latest, scoring: scoring ?? latest.scoring }
  // All that any study took of a run counts, so that a small pilot does not shrink the comparison.
  const whole = (views: StudyRun[]): StudyRun => ({
    ...joinViews(views),
    marking: {
      ...marking,
      keys: (views.find((view) => view.marking.scoring === marking.scoring) ?? views[0]!).marking.keys,
    },
  })
  const [a, b] = measureRuns(workspace, [whole(firsts), whole(seconds)])
  for (const { run, scored } of [a!, b!]) {
    if (scored.length > 0) continue
    if (totalsOfRun(workspace, run).answered === 0) {
      throw inputError(`Run ${run.id} has no answer yet. Finish it with "rulelab resume ${run.study}".`)
    }
    throw inputError(
      `Run ${run.id} was scored in another way, and a pair needs one. ` +
        `Run "rulelab rescore ${run.study} ${flagsOfMarking(marking)}", which calls no model.`,
    )
  }
  // It refuses an item that the two mark differently.
  answerKeysOf(
    [a!, b!].map(({ run, scored }) => ({
      name: `run ${run.id}`,
      entries: run.marking.keys ? scored.map(({ ordinal }) => loadMarkedEntry(workspace, run, ordinal)) : [],
    })),
  )
  const paired = comparePaired(a!.scored, b!.scored)
  if (!paired) {
    const describe = ({ result }: Measured): string =>
      `${result.id} is on ${result.dataset} (${result.datasetOrigin}, ${result.datasetHash})`
    throw inputError(
      `The runs share no item, so they cannot be paired: ${describe(a!)}, and ${describe(b!)}. Compare runs on one dataset.`,
    )
  }
  // The pair's own test is the result here, so neither side carries one against a clean run.
  const [firstResult, secondResult] = [a!, b!].map(({ result }) => ({ ...result, versusClean: undefined }))
  return { ...paired, scoring: marking.scoring, first: firstResult!, second: secondResult! }
}

/** The flags of `rescore` that ask for a marking. */
export const flagsOfMarking = ({ scoring, rules }: Marking): string =>
  `--${wordRules({ scoring, ...Object(rules) }).join(' --')}`

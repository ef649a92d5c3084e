import { costOfTokens, rounded } from '../../models/prices.ts'
import type { StudyHead, StudyResult } from '../../stats/results.ts'
import { countBatched } from '../../store/batches.ts'
import { leaseOf } from '../../store/lease.ts'
import { spentBy } from '../../store/ledger.ts'
import { runsOfStudy, shortId, type StudyRun } from '../../store/runs.ts'
import { shardOf, wholeFingerprint } from '../../store/shards.ts'
import { shareableName } from '../../store/shareable.ts'
import { listStudies, type Study } from '../../store/studies.ts'
import { totalsOfRun, type Totals } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import { withDatasetLabels } from './dataset-labels.ts'
import { distinctRuns, progressFrom, progressOf, type Progress } from './progress.ts'
import { measureRuns, readingOf } from './run-result.ts'
import { summaryOf } from './summary.ts'
import { TrialTable } from './trial-table.ts'

export function studyResult(workspace: Workspace, study: Study): StudyResult {
  return workspace.read(() => {
    const runs = runsOfStudy(workspace, study)
    const reading = readingOf(workspace, runs)
    const table = new TrialTable(measureRuns(workspace, runs, reading), reading)
    return {
      ...studyHead(workspace, study),
      summary: summaryOf(table),
      runs: table.runs.map(({ result }) => result),
    }
  })
}

const KILLED =
  'The program that ran it was killed, or the computer went down. Every stored reply is kept, and a resume goes on from there.'

export function studyHead(
  workspace: Workspace,
  study: Study,
  { status } = progressOf(workspace, study),
): StudyHead {
  const shard = shardOf(study)
  const wasKilled = (): boolean => leaseOf(workspace, study.id) === 'abandoned'
  return {
    study: study.id,
    status,
    name: shareableName(study.name),
    scoring: study.marking.scoring,
    rules: study.marking.rules,
    message: status === 'stopped' ? (study.message ?? (wasKilled() ? KILLED : null)) : null,
    shard: shard && { ...shard, study: shortId(wholeFingerprint(study.fingerprint), study.generation) },
    spent: spentBy(workspace, study.id),
    batchedCalls: countBatched(workspace, study.id),
  }
}

/** What a study's calls cost, whichever study paid for them. */
export interface Spend {
  /** In dollars. */
  known: number
  /** The models that it leaves out, as their price or their tokens are unknown. */
  unknown: string[]
}

function spendOf(runs: StudyRun[], totals: Totals[]): Spend {
  const unknown = new Set<string>()
  let known = 0
  runs.forEach(({ price, modelName }, i) => {
    const cost = costOfTokens(price, totals[i]!)
    if (cost === null) unknown.add(modelName)
    else known += cost
  })
  return { known: rounded(known), unknown: [...unknown] }
}

export interface StudySummary extends Progress, StudyHead {
  benchmark: string
  models: { name: string; baseline: boolean }[]
  datasets: string[]
  /** Those of them that come with Rulelab. */
  bundled: string[]
  runs: number
  createdAt: string
  imported: boolean
  spend: Spend
  budget: number | null
  batch: boolean
}

export function studySummaries(workspace: Workspace): StudySummary[] {
  return workspace.read(() =>
    listStudies(workspace).map((study) => {
      const runs = withDatasetLabels(workspace, runsOfStudy(workspace, study))
      const distinct = distinctRuns(runs)
      const totals = distinct.map((run) => totalsOfRun(workspace, run))
      const progress = progressFrom(workspace, study, totals)
      const models = new Map(runs.map((run) => [run.modelName, 'baseline' in run.model]))
      return {
        ...studyHead(workspace, study, progress),
        name: study.name,
        benchmark: study.benchmark,
        ...progress,
        models: [...models].map(([name, baseline]) => ({ name, baseline })),
        datasets: [...new Set(runs.map((run) => run.datasetName))],
        bundled: [
          ...new Set(runs.filter((run) => run.datasetOrigin === 'bundled').map((run) => run.datasetName)),
        ],
        runs: runs.length,
        createdAt: new Date(study.createdAt).toISOString(),
        imported: runs.some((run) => run.source !== null),
        spend: spendOf(distinct, totals),
        budget: typeof study.spec.budget === 'number' ? study.spec.budget : null,
        batch: study.spec.batch === true,
      }
    }),
  )
}

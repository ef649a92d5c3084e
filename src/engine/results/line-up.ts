import { canonicalJson } from '../../base/hash.ts'
import type { Named } from '../../figures/factors.ts'
import { distinct, refOf } from '../../figures/series.ts'
import { comparePaired, type Paired } from '../../stats/paired.ts'
import type { RunResult } from '../../stats/results.ts'
import { runAt, runsOfStudy } from '../../store/runs.ts'
import { findStudy, listStudies } from '../../store/studies.ts'
import { trialsOfRun } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import { factorsOf, isRegistered } from '../contract/registry.ts'
import { compareStudies } from './comparison.ts'
import { withDatasetLabels } from './dataset-labels.ts'
import { namedItems } from './matrix.ts'
import { measureRun } from './run-result.ts'
import { standingOf, type Standing } from './transcript.ts'

export interface LinedRun extends RunResult {
  ref: string
  study: string
  studyName: string
  /** How it stands to the first run. */
  sharesItems: boolean
  isMarkedAlike: boolean
  paired: Paired | null
}

/** One item of the first run's dataset, in one repeat. */
export interface LinedItem {
  ordinal: number
  repeat: number
  label: string
  /** Some run is right, and another wrong. A failed trial is neither. */
  isFlip: boolean
  /** For each run, its trial if it has one. `ordinal` is the item's place in that run's own dataset. */
  trials: ({ ordinal: number; standing: Standing } | null)[]
}

export interface LineUp {
  runs: LinedRun[]
  /** All the runs of their studies, among which they are named. */
  peers: Named[]
  items: LinedItem[]
  hasRepeats: boolean
}

/** Lines runs up against the first: items pair by identity, and repeats by index. */
export function lineUp(workspace: Workspace, refs: string[]): LineUp {
  const sides = workspace.read(() =>
    withDatasetLabels(
      workspace,
      refs.map((ref) => runAt(workspace, ref)),
    ).map((run) => ({
      ...measureRun(workspace, run),
      studyName: findStudy(workspace, run.study).name,
      labels: namedItems(workspace, run),
      bySlot: new Map(trialsOfRun(workspace, run).map((trial) => [`${trial.item} ${trial.repeat}`, trial])),
    })),
  )
  const first = sides[0]!
  const firstItems = new Set(first.labels.slice(0, first.run.items).map(({ id }) => id))
  const repeats = Math.max(...sides.map(({ run }) => run.repeats))

  const items = first.labels.flatMap(({ id, label }, ordinal) =>
    Array.from({ length: repeats }, (_, repeat): LinedItem => {
      const trials = sides.map(({ bySlot }) => {
        const trial = bySlot.get(`${id} ${repeat}`)
        return trial ? { ordinal: trial.ordinal, standing: standingOf(trial) } : null
      })
      const has = (standing: Standing): boolean => trials.some((trial) => trial?.standing === standing)
      return { ordinal, repeat, label, trials, isFlip: has('right') && has('wrong') }
    }).filter(({ trials }) => trials.some(Boolean)),
  )
  const runs = sides.map(({ run, result, studyName, labels, scored }, i): LinedRun => ({
    ...result,
    ref: refs[i]!,
    study: run.study,
    studyName,
    sharesItems: labels.slice(0, run.items).some(({ id }) => firstItems.has(id)),
    isMarkedAlike: canonicalJson(run.marking) === canonicalJson(first.run.marking),
    paired: i === 0 ? null : comparePaired(first.scored, scored),
  }))
  const peers = distinct(runs.map(({ study }) => study))
    .flatMap((study) => runsOfStudy(workspace, findStudy(workspace, study)))
    .map((run) => ({
      benchmark: run.benchmark,
      factors: factorsOf(run),
      scoring: run.marking.scoring,
      source: run.source ?? undefined,
    }))
  return { runs, peers, items, hasRepeats: repeats > 1 }
}

/** From the latest study with results: the run that lost the most, after its clean one. Else its first runs. */
export function suggestRuns(workspace: Workspace): string[] {
  for (const study of listStudies(workspace).filter(({ benchmark }) => isRegistered(benchmark))) {
    const runs = compareStudies(workspace, [study]).filter(({ trials, failed }) => trials + failed > 0)
    const [worst] = runs
      .flatMap(({ id, versusClean }) => (versusClean ? { id, ...versusClean } : []))
      .toSorted((a, b) => a.change - b.change || a.consistency - b.consistency)
    if (worst) return [worst.run, worst.id].map((id) => refOf({ study: study.id, id }))
    const alike = runs.filter(({ datasetHash }) => datasetHash === runs[0]!.datasetHash)
    if (alike.length > 0) return alike.slice(0, 2).map(refOf)
  }
  return []
}

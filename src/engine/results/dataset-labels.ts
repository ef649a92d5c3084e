import { distinct } from '../../figures/series.ts'
import { labelsOf } from '../../store/datasets.ts'
import type { StudyRun } from '../../store/runs.ts'
import type { Workspace } from '../../store/workspace.ts'

/**
 * Runs that are shown together, with a label for each dataset. Different datasets of one name become `lite (bundled)`
 * and `lite (file)`, or `q (3fa2c1)` by their hashes. After this, a name may stand for its dataset.
 */
export function withDatasetLabels(workspace: Workspace, runs: StudyRun[]): StudyRun[] {
  const labels = new Map<StudyRun, string>()
  for (const [name, namesakes] of Map.groupBy(runs, (run) => run.datasetName)) {
    const groups = byContent(workspace, namesakes)
    if (groups.length === 1) continue
    for (const group of groups) {
      const { datasetOrigin: origin, dataset: hash } = group[0]!
      const isShared = groups.some((other) => other !== group && other[0]!.datasetOrigin === origin)
      for (const run of group) labels.set(run, `${name} (${isShared ? hash.slice(0, 6) : origin})`)
    }
  }
  return runs.map((run) => (labels.has(run) ? { ...run, datasetName: labels.get(run)! } : run))
}

function byContent(workspace: Workspace, runs: StudyRun[]): StudyRun[][] {
  if (distinct(runs.map((run) => run.dataset)).length === 1) return [runs]
  const datasets = Array.from(
    Map.groupBy(runs, (run) => run.dataset),
    ([hash, own]) => ({
      runs: own,
      isImported: own.every(({ source }) => source !== null),
      items: itemsIn(workspace, hash),
    }),
  )
  return withImportsJoined(datasets).map((group) => group.flatMap((dataset) => dataset.runs))
}

/** An imported file may lack some rows, so it joins the dataset that has most of its items. That leads the group. */
export function withImportsJoined<D extends { isImported: boolean; items: Set<number> }>(
  datasets: D[],
): D[][] {
  const groups: D[][] = []
  for (const dataset of datasets.toSorted(
    (a, b) => Number(a.isImported) - Number(b.isImported) || b.items.size - a.items.size,
  )) {
    const shared = ([first]: D[]): number => first!.items.intersection(dataset.items).size
    const [nearest] = dataset.isImported ? groups.toSorted((a, b) => shared(b) - shared(a)) : []
    if (nearest && shared(nearest) * 2 >= Math.min(nearest[0]!.items.size, dataset.items.size))
      nearest.push(dataset)
    else groups.push([dataset])
  }
  return groups
}

export const itemsIn = (workspace: Workspace, dataset: string): Set<number> =>
  new Set(labelsOf(workspace, dataset).map(({ id }) => id))

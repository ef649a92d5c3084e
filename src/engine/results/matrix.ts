import type { Choice } from '../../stats/contrast.ts'
import { labelsOf, loadMarkedEntry } from '../../store/datasets.ts'
import { runAt, type StudyRun } from '../../store/runs.ts'
import { trialsOfRun } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import { benchmarkNamed } from '../contract/registry.ts'
import { itemReader, narrowed } from './item-fields.ts'

export interface MatrixCell {
  correct: number
  /** Scored ones. With none, the item's trials have failed. */
  trials: number
  /** Trials that were nearly correct, where a benchmark tells those apart. */
  approximate: number
  /** The item's place in this run's dataset. */
  ordinal: number
}

export interface MatrixRow {
  label: string
  /** One for each run: null where it has no scored or failed trial of the item. */
  cells: (MatrixCell | null)[]
}

/** The items of a run's dataset, in order, each with what its benchmark says of it. */
export function namedItems(workspace: Workspace, run: StudyRun): { id: number; label: string }[] {
  const { describe } = benchmarkNamed(run.benchmark).report
  return labelsOf(workspace, run.dataset).map(({ id, label }, ordinal) => {
    const entry = describe && loadMarkedEntry(workspace, run, ordinal)
    return { id, label: entry ? `${entry.label}. ${describe(entry)}` : label }
  })
}

/**
 * Items against runs. Items are matched by identity, so runs on different files line up.
 * Of the runs `beside`, only an item's first trial counts.
 */
export function itemMatrix(
  workspace: Workspace,
  refs: string[],
  beside: string[] = [],
  where: Choice[] = [],
): MatrixRow[] {
  const itemsOf = itemReader(workspace)
  const rows = new Map<number, MatrixRow>()
  const listed = new Set<string>()
  workspace.read(() =>
    refs.forEach((ref, column) => {
      const whole = { ...runAt(workspace, ref), ...(beside.includes(ref) && { repeats: 1 }) }
      const run = narrowed(whole, itemsOf(whole), where)
      for (const { id, label } of listed.has(run.dataset) ? [] : namedItems(workspace, run))
        if (!rows.has(id)) rows.set(id, { label, cells: refs.map(() => null) })
      listed.add(run.dataset)
      for (const { item, ordinal, correct, failure, diagnosis } of trialsOfRun(workspace, run)) {
        if (correct === null && failure === null) continue
        const cell = (rows.get(item)!.cells[column] ??= { correct: 0, trials: 0, approximate: 0, ordinal })
        cell.correct += correct ?? 0
        cell.trials += Number(correct !== null)
        cell.approximate += Number(diagnosis === 'approximate')
      }
    }),
  )
  return [...rows.values()].filter(({ cells }) => cells.some(Boolean))
}

import { forTerminal } from '../../base/terms.ts'
import { wordRater } from '../../figures/columns.ts'
import type { CsvRow } from '../../figures/csv.ts'
import { columnsOfRun, type StoredColumn } from '../../store/columns.ts'
import { entryReader, labelsOf, type EntryAt } from '../../store/datasets.ts'
import { runsOfStudy, type StudyRun } from '../../store/runs.ts'
import { isInShare } from '../../store/shards.ts'
import { shareableFailure } from '../../store/shareable.ts'
import type { Study } from '../../store/studies.ts'
import { findDetail, transcriptOf, trialsOfRun } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import { benchmarkNamed, factorsOf } from '../contract/registry.ts'
import { withDatasetLabels } from '../results/dataset-labels.ts'
import { fieldsIn } from '../results/item-fields.ts'

/** One flat row for each planned trial, scored or not. */
export function tidyTrials(workspace: Workspace, study: Study): Iterable<CsvRow> {
  const entryAt = entryReader(workspace)
  return withDatasetLabels(workspace, runsOfStudy(workspace, study))
    .values()
    .flatMap((run) => tidyRun(workspace, run, entryAt, columnsOfRun(workspace, run)))
}

/** A judge's value has its source beside it. A rater that does not count for a column gets one with its name. */
function usersCells(columns: StoredColumn[], trial = -1): CsvRow {
  const cells = columns.flatMap((column) => {
    const { name, rater, values } = column
    const heading = columns.find((one) => one.name === name) === column ? name : `${name}.${rater.name}`
    const source = [`${heading}.source`, values.has(trial) ? wordRater(rater) : undefined]
    return [[heading, values.get(trial)], ...(rater.by === 'model' ? [source] : [])]
  })
  return Object.fromEntries(cells)
}

export function tidyRun(
  workspace: Workspace,
  run: StudyRun,
  entryAt: EntryAt,
  columns: StoredColumn[] = [],
): Iterable<CsvRow> {
  const benchmark = benchmarkNamed(run.benchmark)
  // A budget such as `queries` has the name of the measure that counts its use.
  const factors = Object.fromEntries(
    Object.entries(factorsOf(run)).map(([name, level]) => [
      name in benchmark.measures ? `max_${name}` : name,
      level,
    ]),
  )
  const stored = new Map(
    trialsOfRun(workspace, run).map((trial) => [`${trial.ordinal} ${trial.repeat}`, trial]),
  )

  return labelsOf(workspace, run.dataset)
    .slice(0, run.items)
    .values()
    .flatMap(({ hash }, ordinal) => {
      const { item, label, notes } = entryAt(run, ordinal)
      return Array.from({ length: isInShare(run, ordinal) ? run.repeats : 0 }, (_, repeat): CsvRow[] => {
        const trial = stored.get(`${ordinal} ${repeat}`)
        if (!trial && run.source !== null) return []
        const { correct, credit, diagnosis, failure, calls, inputTokens, outputTokens, cost } = trial ?? {}
        const full = trial && transcriptOf(workspace, trial.id)
        const measures: Record<string, number> = JSON.parse(trial?.measures ?? '{}')
        const row: CsvRow = {
          study: run.study,
          run: run.id,
          benchmark: run.benchmark,
          ...factors,
          item: label,
          itemHash: hash.slice(0, 12),
          repeat,
          scoring: run.marking.scoring,
          correct,
          credit,
          diagnosis,
          failure: failure && forTerminal(shareableFailure(failure)),
          status: !trial ? 'pending' : failure !== null ? 'failed' : correct === null ? 'unscored' : 'scored',
          calls,
          inputTokens,
          outputTokens,
          reasoningTokens: trial?.reasoningTokens,
          cost,
          ...(trial &&
            full &&
            benchmark.report.columns?.({
              item,
              drawn: full.drawn,
              get answer() {
                return full.answer ?? undefined
              },
              detail: findDetail(workspace, trial.id, run.marking),
            })),
          ...Object.fromEntries(Object.keys(benchmark.measures).map((name) => [name, measures[name]])),
        }
        for (const [name, value] of Object.entries(fieldsIn(notes)))
          row[name in row ? `item_${name}` : name] = value
        return [Object.assign(row, usersCells(columns, trial?.id))]
      }).flat()
    })
}

import { skipToken, useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { MatrixRow } from '../../engine/results/matrix.ts'
import { designOf, doseOf, kindOf, methodOf, placeOf } from '../../figures/design.ts'
import { differencesAmong, tellingFactors, wordDose } from '../../figures/factors.ts'
import { count, counted, modelName } from '../../figures/format.ts'
import { ranked } from '../../figures/run-tables.ts'
import { distinct, refOf } from '../../figures/series.ts'
import type { ComparedRun } from '../../stats/results.ts'
import { uiOf, type ViewProps } from '../benchmarks.ts'
import { Card } from '../card.tsx'
import { Checkbox } from '../fields.tsx'
import { trpc } from '../query.ts'
import { amend, useChoice } from '../route.ts'
import { Loaded, Missing } from '../screen.tsx'
import { Select } from '../select.tsx'
import { linkToRun } from './links.ts'
import { Matrix, type MatrixColumn } from './matrix.tsx'

/** With more items than this, those on which the runs agree are hidden at first. */
const FITS_THE_WINDOW = 20

/** Whether an item was right in some trial and wrong in another. */
const isSplit = ({ cells }: MatrixRow): boolean =>
  cells.some((cell) => cell && cell.correct > 0) && cells.some((cell) => cell && cell.correct < cell.trials)

/** Items against runs. An import is shown with the dataset that has its items. */
export function Items({ studies, where, all, comparison: { runs: own } }: ViewProps): ReactNode {
  const ids = studies.map(({ study }) => study)
  const { runsBeside } = uiOf(own[0]!.benchmark)
  const others = useQuery({
    queryKey: ['beside', ids],
    queryFn: runsBeside ? () => runsBeside(ids) : skipToken,
  })
  const beside = (others.data ?? []).flatMap((run) => {
    const peer = own.find(({ dataset }) => dataset === run.dataset)
    return peer ? { ...run, panel: peer.panel } : []
  })
  const panels = [...Map.groupBy([...own, ...beside], ({ panel }) => panel).values()]
  const [wanted] = useChoice('dataset')
  const isWanted = ({ dataset }: { dataset: string }): boolean => dataset === wanted
  // Where a filter hides the chosen one, another stands in.
  const runs =
    panels.find((members) => members.some(isWanted)) ?? panels.toSorted((a, b) => b.length - a.length)[0]!
  const { levels, columns } = layOut(runs)
  const asked = { runs: columns.map(({ run }) => refOf(run)), beside: beside.map(refOf), where }
  const loaded = useQuery(trpc.compare.matrix.queryOptions(asked, { placeholderData: undefined }))
  const [only, setOnly] = useChoice('only')
  if (wanted !== undefined && !all.some(isWanted)) return <Missing what="dataset" clears={['dataset']} />

  const options = panels.map((members) => ({
    value: members[0]!.dataset,
    label: distinct(members.map(({ dataset }) => dataset)).join(' and '),
  }))
  const items = loaded.data ?? []
  const split = items.filter(isSplit)
  const onlySplit = only ? only === 'disagreements' : split.length > 0 && items.length > FITS_THE_WINDOW
  const rows = onlySplit ? split : items
  const title = 'Items against runs'
  const repeats = items.some(({ cells }) => cells.some((cell) => cell && cell.trials > 1))
    ? ' 1/2 is one correct repeat of two scored. Amber is partly or nearly correct.'
    : ''
  return (
    <Card
      title={title}
      className="matrix-card"
      caption={`${loaded.data ? `${count(rows.length)} of ${counted(items.length, 'item')}. ` : ''}✓ correct, ≈ nearly, × wrong, ! failed.${repeats} A square opens its trial; the arrow keys move between them.`}
      controls={
        <>
          <Checkbox checked={onlySplit} onChange={(isOn) => setOnly(isOn ? 'disagreements' : 'all')}>
            Only disagreements
          </Checkbox>
          {panels.length > 1 && (
            <Select
              label="Dataset"
              value={runs[0]!.dataset}
              options={options}
              onChange={(dataset) => amend({ dataset })}
            />
          )}
        </>
      }
    >
      <Loaded query={loaded}>
        {() =>
          rows.length > 0 ? (
            <Matrix {...{ title, levels, columns, rows }} link={(run, item) => linkToRun(run, runs, item)} />
          ) : (
            <p className="muted">
              {items.length > 0 ? 'The runs agree on every item.' : 'No trial has been scored yet.'}
            </p>
          )
        }
      </Loaded>
    </Card>
  )
}

/** Each series of runs under its name, and within it by kind, dose and place. Without a dose, the best run first. */
function layOut(runs: ComparedRun[]): { levels: string[]; columns: MatrixColumn[] } {
  const design = designOf(runs[0])
  const told = new Set([
    ...runs.flatMap(tellingFactors(runs)),
    runs.some((run) => placeOf(run) !== null) && design.place,
  ])
  const factors = [design.kind, design.dose, design.place].flatMap((name) =>
    name && told.has(name) ? name : [],
  )
  const hasDatasets = runs.some(({ dataset }) => dataset !== runs[0]!.dataset)
  const differences = differencesAmong(runs, design.ofDose)
  const nameOf = (run: ComparedRun): string =>
    [modelName(run), hasDatasets && run.dataset, methodOf(run), ...differences(run)]
      .filter(Boolean)
      .join(', ')
  const inOrder = [
    ...Map.groupBy(factors.length > 0 ? runs : ranked(runs), ({ series }) => series).values(),
  ].flatMap((series) =>
    series.toSorted(
      (a, b) =>
        (kindOf(a) ?? '').localeCompare(kindOf(b) ?? '') ||
        doseOf(a) - doseOf(b) ||
        placeOf(a)! - placeOf(b)!,
    ),
  )
  const columns = inOrder.map((run) => {
    const heads = factors.map((name) => design.wordLevel(name, run.factors[name] ?? ''))
    const description = [nameOf(run), wordDose(run)].filter(Boolean).join(', ')
    return { run, heads: [nameOf(run), ...heads], description }
  })
  return { levels: ['Model', ...factors.map((name) => design.factor(name).label)], columns }
}

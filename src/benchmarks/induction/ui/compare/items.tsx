import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { doseOf, placeOf } from '../../../../figures/design.ts'
import type { ViewProps } from '../../../../ui/benchmarks.ts'
import * as wording from '../../figures/wording.ts'
import * as word from '../../../../figures/format.ts'
import type { MatrixRow } from '../../../../engine/results/matrix.ts'
import { distinct, refOf, type Series } from '../../../../figures/series.ts'
import type { ComparedRun } from '../../../../stats/results.ts'
import { MatrixCard, type MatrixColumn } from '../../../../ui/matrix.tsx'
import { amend, linkTo, useNamed } from '../../../../ui/route.ts'
import { Loaded, Missing } from '../../../../ui/screen.tsx'
import { Select } from '../../../../ui/select.tsx'
import { cleanRunOf, seriesOf } from '../../figures/series.ts'
import { trpc } from '../api.ts'

export function Items({ comparison }: ViewProps): ReactNode {
  const panels = [...Map.groupBy(seriesOf(comparison.runs), ({ panel }) => panel)]
  const shown = useNamed(
    'dataset',
    panels,
    ([panel]) => panel,
    panels.toSorted(([, a], [, b]) => b.length - a.length)[0],
  )
  return shown ? (
    <Panel panels={new Map(panels)} panel={shown[0]} />
  ) : (
    <Missing what="dataset" clears={['dataset']} />
  )
}

function Panel({ panels, panel }: { panels: Map<string, Series<ComparedRun>[]>; panel: string }): ReactNode {
  const options = [...panels].map(([value, members]) => ({
    value,
    label: distinct(members.map(({ dataset }) => dataset)).join(' and '),
  }))
  const columns = panels.get(panel)!.flatMap((series) =>
    series.runs
      .toSorted((a, b) => doseOf(a) - doseOf(b) || (placeOf(a) ?? 0) - (placeOf(b) ?? 0))
      .map((run): MatrixColumn & { run: ComparedRun } => ({
        run,
        ref: refOf(run),
        heads: [
          `${series.model}, ${series.method}`,
          word.ratio(doseOf(run)),
          placeOf(run) === -1 ? 'r' : String(placeOf(run) ?? ''),
        ],
        model: series.model,
        description: `${series.model}, ${series.plainMethod}, ${wording.condition(run)}`,
      })),
  )
  const runs = columns.map(({ run }) => run)
  const refs = runs.map(refOf)
  const loaded = useQuery(trpc.compare.matrix.queryOptions({ runs: refs }))
  const rows = loaded.isSuccess && !loaded.isPlaceholderData ? loaded.data : []

  const link = ({ cells }: MatrixRow, column: number): string => {
    const clean = runs.indexOf(cleanRunOf(runs[column]!, runs)!)
    const pair = cells[clean] ? [clean, column] : [column]
    return linkTo('side', { run: pair.map((i) => refs[i]!), item: cells[pair[0]!]!.ordinal })
  }
  return (
    <MatrixCard
      title="Items against runs"
      prefersSplit
      caption={(shown) =>
        `${word.count(shown)} of ${word.counted(rows.length, 'item')}. A square leads to its trial; the arrow keys move between them.`
      }
      controls={
        options.length > 1 && (
          <Select
            label="Dataset"
            value={panel}
            options={options}
            onChange={(dataset) => amend({ dataset })}
          />
        )
      }
      levels={['Model', 'Noise', 'Position']}
      columns={columns}
      rows={rows}
      link={link}
      empty={
        <Loaded query={loaded} waits={loaded.isPlaceholderData}>
          {() => (
            <p className="muted">
              {rows.length > 0 ? 'The runs agree on every item.' : 'No trial has been scored yet.'}
            </p>
          )}
        </Loaded>
      }
    />
  )
}

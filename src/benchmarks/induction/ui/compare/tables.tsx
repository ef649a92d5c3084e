import { ArrowLeftRight } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import { SIGNIFICANT } from '../../../../figures/format.ts'
import { consistencyTable } from '../../../../figures/run-tables.ts'
import type { ViewProps } from '../../../../ui/benchmarks.ts'
import { Chart } from '../../../../ui/chart.tsx'
import { Empty } from '../../../../ui/screen.tsx'
import { RunCell, TableCard } from '../../../../ui/table-card.tsx'
import { flipBars } from '../../figures/flips.ts'
import { studyTables } from '../../figures/tables.ts'
import { linkToRun } from '../../../../ui/results/links.ts'

export function Flips({ comparison: { runs } }: ViewProps): ReactNode {
  const table = useMemo(() => consistencyTable(runs), [runs])
  const figure = useMemo(() => flipBars(runs), [runs])
  const noisy = table.runs
  if (noisy.length === 0) {
    return (
      <Empty icon={ArrowLeftRight} title="No pair of runs yet">
        <p>
          A flip is an item that is right when clean and wrong with noise, or the reverse. It takes a run at
          noise 0 and one above, from this study or from one that you add to it.
        </p>
      </Empty>
    )
  }
  const dress = (text: string, row: number, column: string): ReactNode => {
    const run = noisy[row]!
    const { pairs, onlyFirst, onlySecond, adjustedPValue } = run.versusClean!
    if (column === 'Model') return <RunCell text={text} model={run.model} href={linkToRun(run, runs)} />

    if (column === 'Broke' || column === 'Mended') {
      const share = (column === 'Broke' ? onlyFirst : onlySecond) / pairs
      return (
        <span className={`flips ${column.toLowerCase()}`} style={{ backgroundSize: `${share * 100}%` }}>
          {text}
        </span>
      )
    }
    return column === 'p' && adjustedPValue < SIGNIFICANT ? <strong>{text}</strong> : text
  }
  return (
    <>
      <TableCard table={table} dress={dress} />
      <Chart figure={figure!} />
    </>
  )
}

export function Tables({ comparison: { runs } }: ViewProps): ReactNode {
  const tables = useMemo(() => studyTables(runs), [runs])
  const dress = (text: string, row: number, column: string): ReactNode => {
    const run = column === 'Run' && runs[row]
    return run ? (
      <a href={linkToRun(run, runs)}>
        <code>{text}</code>
      </a>
    ) : (
      text
    )
  }
  return tables.map((table) => <TableCard key={table.title} table={table} dress={dress} />)
}

import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { Figure } from '../../figures/charts/figure.ts'
import { scoreBarsOf } from '../../figures/charts/score-bars.ts'
import { doseOf } from '../../figures/design.ts'
import { runsTable } from '../../figures/run-tables.ts'
import type { DrawnFigure } from '../../workbench/overview.ts'
import type { ViewProps } from '../benchmarks.ts'
import { Charts } from '../chart.tsx'
import { trpc } from '../query.ts'
import { Loaded } from '../screen.tsx'
import { useColours } from '../study/use-studies.ts'
import { TableCard } from '../table-card.tsx'

/** What the sidebar and the margins take of the window. */
const BESIDE_A_CHART = 300

/** The tables and charts of a benchmark that has no views of its own. Only the core has its code, and draws them. */
export function OwnFigures({ studies: [first], comparison }: ViewProps): ReactNode {
  const { study, models } = first!
  const colourOf = useColours()
  const colours = Object.fromEntries(models.map(({ name }) => [name, colourOf(name)]))
  const width = Math.max(innerWidth, 2 * BESIDE_A_CHART) - BESIDE_A_CHART
  const shown = comparison.runs.map(({ id }) => id)
  const results = useQuery(trpc.overview.queryOptions({ study, shown, colours, width }))
  const { runs } = comparison
  // With a dose, the summary and its charts have said it already.
  const plain = runs.some(doseOf)
    ? { tables: [], figures: [] }
    : { tables: [runsTable(runs)], figures: scoreBarsOf(runs) }
  return (
    <Loaded query={results}>
      {(own) => (
        <>
          {(own ?? plain).tables.map((table) => (
            <TableCard key={table.title} table={table} />
          ))}
          <Charts figures={own?.figures.map(asFigure) ?? plain.figures} />
        </>
      )}
    </Loaded>
  )
}

const asFigure = ({ svg, rows, ...words }: DrawnFigure): Figure => ({
  ...words,
  rows: () => rows,
  draw({ linkTo }) {
    const chart = new DOMParser().parseFromString(svg, 'image/svg+xml').documentElement
    for (const link of chart.querySelectorAll('a')) {
      const href = linkTo?.(JSON.parse(link.getAttribute('href') ?? link.getAttribute('xlink:href')!))
      if (href) link.setAttribute('href', href)
      else link.replaceWith(...link.childNodes)
    }
    return chart
  },
})

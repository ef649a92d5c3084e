import { useQuery } from '@tanstack/react-query'
import { Table2 } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import { designOf } from '../../figures/design.ts'
import { tablesOf } from '../../figures/presentation.ts'
import type { ViewProps } from '../benchmarks.ts'
import { Card } from '../card.tsx'
import { Choices, Field } from '../fields.tsx'
import { measureOptions } from '../findings/asked.ts'
import { trpc } from '../query.ts'
import { amend, useNamed, useRoute } from '../route.ts'
import { Empty, Loaded, Missing } from '../screen.tsx'
import { SelectField } from '../select.tsx'
import { TableCard } from '../table-card.tsx'
import { Scorings } from './scorings.tsx'

const SIDES = [
  { side: 'rows', label: 'Rows', other: 'columns' },
  { side: 'columns', label: 'Columns', other: 'rows' },
]

export function Tables(props: ViewProps): ReactNode {
  const { runs } = props.comparison
  const tables = useMemo(() => tablesOf({}, runs, undefined), [runs])
  return (
    <>
      <Pivot {...props} />
      {tables.map((table) => (
        <TableCard key={table.title} table={table} />
      ))}
      <Scorings {...props} />
    </>
  )
}

/** A table for a paper: any measure, by any factors. */
function Pivot({ studies: shown, comparison, where, factors, measures }: ViewProps): ReactNode {
  const query = useRoute((route) => route.query)
  const studies = shown.map(({ study }) => study)
  const measure = useNamed('table', measures, (one) => one.measure)?.measure
  const [rows, columns] = SIDES.map(({ side }) => (query.has(side) ? query.getAll(side) : undefined))
  const design = designOf(comparison.runs[0])
  const dose = design.dose ? `the ${design.nameOf(design.dose)} or ` : ''
  const table = useQuery(
    trpc.compare.pivot.queryOptions({ studies, measure: measure ?? 'accuracy', rows, columns, where }),
  )
  if (!measure) return <Missing what="table" clears={['table']} />
  if (comparison.runs.every(({ trials }) => trials === 0))
    return (
      <Empty icon={Table2} title="No trial has been scored yet">
        <p>Here you lay out any measure by any factors, for a paper.</p>
      </Empty>
    )
  return (
    <>
      <Card
        title="Make a table"
        caption={`With no factor chosen, models stand in the rows, and ${dose}the datasets in the columns.`}
      >
        <div className="ask">
          <div>
            <SelectField
              label="Measure"
              value={measure}
              options={measureOptions(measures)}
              onChange={(one) => amend({ table: one })}
            />
            {factors.length > 0 &&
              SIDES.map(({ side, label, other }) => (
                <Field key={side} label={label}>
                  <Choices
                    label={label}
                    options={factors.map(([value]) => ({ value, label: design.nameOf(value) }))}
                    value={query.getAll(side)}
                    onChange={(chosen) =>
                      amend({
                        [side]: chosen,
                        [other]: query.getAll(other).filter((one) => !chosen.includes(one)),
                      })
                    }
                  />
                </Field>
              ))}
          </div>
        </div>
      </Card>
      <Loaded query={table}>{(data) => <TableCard table={data} />}</Loaded>
    </>
  )
}

import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { counted } from '../../figures/format.ts'
import { Choices } from '../fields.tsx'
import { trpc, UNWATCHED } from '../query.ts'
import { Loaded } from '../screen.tsx'

interface DatasetChoicesProps {
  benchmark: string
  chosen: string[]
  onChange(chosen: string[]): void
}

/** The datasets that a benchmark offers, under their groups' names if there are several. */
export function DatasetChoices({ benchmark, chosen, onChange }: DatasetChoicesProps): ReactNode {
  const offered = useQuery(trpc.newStudy.datasets.queryOptions({ benchmark }, UNWATCHED))
  return (
    <Loaded query={offered}>
      {(datasets) => {
        const lost = chosen.filter((name) => !datasets.some((dataset) => dataset.name === name))
        const all = [...datasets, ...lost.map((name) => ({ name, items: 0, group: 'Not found' }))]
        const groups = [...Map.groupBy(all, ({ group }) => group)]
        return groups.map(([group, own]) => (
          <div key={group} className={groups.length > 1 ? 'choice-row' : undefined}>
            {groups.length > 1 && <span className="muted">{group}</span>}
            <Choices
              label={`${group} datasets`}
              options={own.map(({ name, items }) => ({
                value: name,
                label: name,
                title: counted(items, 'item'),
              }))}
              value={chosen}
              onChange={(picked) =>
                onChange([...chosen.filter((name) => !own.some((one) => one.name === name)), ...picked])
              }
            />
          </div>
        ))
      }}
    </Loaded>
  )
}

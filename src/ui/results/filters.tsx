import { useQuery } from '@tanstack/react-query'
import { ListFilter } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Filtered, Hidden } from '../../engine/results/glance.ts'
import { designOf, methodOf } from '../../figures/design.ts'
import { placementsOf } from '../../figures/dose-series.ts'
import { distinct } from '../../figures/series.ts'
import { Button } from '../button.tsx'
import { Menu } from '../menu.tsx'
import { trpc, type Loading } from '../query.ts'
import { amend, useRoute } from '../route.ts'
import { Empty } from '../screen.tsx'

const HIDE = 'hide-'

/** By factor, the levels that the address hides. */
function useHidden(): Hidden {
  const query = useRoute((route) => route.query)
  const names = [...query.keys()].filter((name) => name.startsWith(HIDE))
  return Object.fromEntries(names.map((name) => [name.slice(HIDE.length), query.getAll(name)]))
}

/** The results of some studies, under the filters in the address. */
export function useResults(studies: string[]): Loading<Filtered> {
  const input = { studies, hidden: useHidden() }
  return useQuery(
    trpc.compare.results.queryOptions(input, { enabled: studies.length > 0, refetchOnMount: false }),
  )
}

export function NothingShown(): ReactNode {
  const cleared = Object.keys(useHidden()).map((factor) => [HIDE + factor, undefined])
  return (
    <Empty icon={ListFilter} title="The filters leave no run">
      <Button onClick={() => amend(Object.fromEntries(cleared))}>Show all</Button>
    </Empty>
  )
}

/** A menu for each factor that varies, but not for one that only comes with the method or the dose. */
export function Filters({ all, factors }: Filtered): ReactNode {
  const chosen = useHidden()
  const design = designOf(all[0])
  const variesAlone = (factor: string): boolean =>
    factor === design.place
      ? placementsOf(all).length > 1
      : !design.follows(design.method ?? '', factor) ||
        Map.groupBy(all, methodOf)
          .values()
          .some((own) => distinct(own.flatMap((run) => design.levelOf(run, factor) ?? [])).length > 1)
  return factors.map(([factor, levels]) => {
    if (!variesAlone(factor)) return null
    const isKind = factor === design.kind
    const hasReal = levels.some((level) => !design.controls.includes(String(level)))
    const names = chosen[factor] ?? (isKind && hasReal ? design.controls : [])
    const hidden = levels.filter((level) => names.includes(String(level)))
    const shown = levels.length - hidden.length
    const items = levels.map((level) => ({
      label: design.wordLevel(factor, level),
      checked: !hidden.includes(level),
      disabled: shown === 1 && !hidden.includes(level),
      action() {
        const next = levels.filter((one) => hidden.includes(one) !== (one === level)).map(String)
        // The kind stays in the address, where its absence hides the controls.
        amend({ [HIDE + factor]: isKind && next.length === 0 ? '' : next })
      },
    }))
    const { label } = design.factor(factor)
    return (
      <Menu key={factor} items={items}>
        <Button icon={ListFilter} look={hidden.length > 0 ? undefined : 'quiet'}>
          {hidden.length === 0
            ? label
            : isKind && hidden.length === 1
              ? `${label}: no ${design.kindName(hidden[0]!)}`
              : `${label} ${shown}/${levels.length}`}
        </Button>
      </Menu>
    )
  })
}

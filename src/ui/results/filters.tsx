import { ListFilter } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import { designOf, methodOf } from '../../figures/design.ts'
import { distinct } from '../../figures/series.ts'
import type { Level } from '../../stats/cells.ts'
import type { Choice } from '../../stats/contrast.ts'
import type { ComparedRun, Comparison } from '../../stats/results.ts'
import { Button } from '../button.tsx'
import { Menu } from '../menu.tsx'
import { amend, useRoute } from '../route.ts'
import { Empty } from '../screen.tsx'

const HIDE = 'hide-'

const levelsOf = (runs: ComparedRun[], factor: string): Level[] =>
  distinct(runs.flatMap((run) => designOf(run.benchmark).levelOf(run, factor) ?? []))

/** By factor, the levels that the address hides. */
function useHidden(): Map<string, string[]> {
  // As text, so that another part of the address redraws nothing.
  const text = useRoute(({ query }) =>
    new URLSearchParams([...query].filter(([name]) => name.startsWith(HIDE))).toString(),
  )
  return useMemo(() => {
    const query = new URLSearchParams(text)
    return new Map(Array.from(query.keys(), (name) => [name.slice(HIDE.length), query.getAll(name)]))
  }, [text])
}

/** Hiding runs changes no number: the p-values stay adjusted over all of them. */
export function useFiltered(comparison: Comparison): Comparison {
  const hidden = useHidden()
  return useMemo(() => {
    const isShown = (run: ComparedRun): boolean =>
      [...hidden].every(([factor, levels]) => !levels.includes(levelsOf([run], factor).join()))
    return { ...comparison, runs: comparison.runs.filter(isShown) }
  }, [comparison, hidden])
}

/** The filters, as the conditions of a table. `runs` are those that are shown. */
export function useWhere(runs: ComparedRun[]): Choice[] {
  return [...useHidden().keys()]
    .map((factor) => ({ factor, levels: levelsOf(runs, factor).map(String) }))
    .filter(({ factor, levels }) => levels.length > 0 && runs.some(({ factors }) => factor in factors))
}

export function NothingShown({ runs }: { runs: ComparedRun[] }): ReactNode {
  const cleared = [...useHidden().keys()].map((factor) => [HIDE + factor, undefined])
  return (
    <Empty icon={ListFilter} title="The filters leave no run">
      <p>{useFilterNotes(runs).join(' ')}</p>
      <Button onClick={() => amend(Object.fromEntries(cleared))}>Show all</Button>
    </Empty>
  )
}

export function useFilterNotes(runs: ComparedRun[]): string[] {
  const design = designOf(runs[0]?.benchmark)
  return [...useHidden()].flatMap(([factor, hidden]) => {
    const levels = levelsOf(runs, factor).filter((level) => hidden.includes(String(level)))
    const words = levels.map((level) => design.wordLevel(factor, level)).join(', ')
    return words ? `${design.factor(factor).label} left out: ${words}.` : []
  })
}

/**
 * A menu for each factor that varies, but not for one that only comes with the method. The place has none either:
 * a pooled point would still hold the hidden runs, and the charts have a control of their own for it.
 */
export function Filters({ runs }: { runs: ComparedRun[] }): ReactNode {
  const all = useHidden()
  const design = designOf(runs[0]?.benchmark)
  return distinct(runs.flatMap(({ factors }) => Object.keys(factors))).map((factor) => {
    const peers = Map.groupBy(runs, (run) => design.follows(design.method ?? '', factor) && methodOf(run))
    if (factor === design.place || !peers.values().some((own) => levelsOf(own, factor).length > 1))
      return null
    const levels = levelsOf(runs, factor)
    const hidden = levels.filter((level) => all.get(factor)?.includes(String(level)))
    const shown = levels.length - hidden.length
    const items = levels.map((level) => ({
      label: design.wordLevel(factor, level),
      checked: !hidden.includes(level),
      disabled: shown === 1 && !hidden.includes(level),
      action: () =>
        amend({
          [HIDE + factor]: levels.filter((one) => hidden.includes(one) !== (one === level)).map(String),
        }),
    }))
    const { label } = design.factor(factor)
    return (
      <Menu key={factor} items={items}>
        <Button icon={ListFilter} look={hidden.length > 0 ? undefined : 'quiet'}>
          {hidden.length > 0 ? `${label} ${shown}/${levels.length}` : label}
        </Button>
      </Menu>
    )
  })
}

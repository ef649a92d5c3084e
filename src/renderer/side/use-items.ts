import { useMemo } from 'react'
import type { LinedItem, LineUp } from '../../engine/results/line-up.ts'
import { amend, useChoice, useRoute } from '../../ui/route.ts'
import { useWindowEvent } from '../../ui/screen.tsx'

type Filter = 'flips' | 'all'

interface Items {
  flips: LinedItem[]
  filter: Filter
  setFilter(filter: Filter): void
  /** Undefined where the address names an item that no run has a trial for. */
  current?: LinedItem
  previousFlip?: LinedItem
  nextFlip?: LinedItem
  pick(item: LinedItem | undefined): void
}

const OWN_ARROWS = 'input, select, textarea, [role=menu], [role=dialog]'

/** The item in the address, the flips around it, and the arrow keys that lead to them. */
export function useItems({ items }: LineUp): Items {
  const query = useRoute((route) => route.query)
  const [list, setFilter] = useChoice('list')
  const chosenFilter = (['flips', 'all'] as const).find((one) => one === list)
  const flips = useMemo(() => items.filter(({ isFlip }) => isFlip), [items])

  const [ordinal, repeat] = [query.get('item'), query.get('repeat')]
  const current =
    ordinal === null
      ? (flips[0] ?? items[0])
      : items.find(
          (item) => item.ordinal === Number(ordinal) && (repeat === null || item.repeat === Number(repeat)),
        )
  const fromCurrent = (item: LinedItem): number =>
    current ? item.ordinal - current.ordinal || item.repeat - current.repeat : 1
  const previousFlip = flips.findLast((item) => fromCurrent(item) < 0)
  const nextFlip = flips.find((item) => fromCurrent(item) > 0)
  const filter = flips.length === 0 ? 'all' : (chosenFilter ?? (current?.isFlip ? 'flips' : 'all'))

  const pick = (item: LinedItem | undefined): void => {
    if (!item) return
    amend({ item: item.ordinal, repeat: item.repeat, list: filter, call: undefined })
  }
  useWindowEvent('keydown', (event) => {
    const { key, target, altKey, ctrlKey, metaKey, shiftKey } = event
    if ((key !== 'ArrowLeft' && key !== 'ArrowRight') || altKey || ctrlKey || metaKey || shiftKey) return
    if (target instanceof Element && target.closest(OWN_ARROWS)) return
    event.preventDefault()
    pick(key === 'ArrowLeft' ? previousFlip : nextFlip)
  })

  return { flips, filter, setFilter, current, previousFlip, nextFlip, pick }
}

import { useVirtualizer, type Virtualizer } from '@tanstack/react-virtual'
import { useEffect, useRef, type KeyboardEvent, type ReactNode, type RefObject } from 'react'

type Scroller = RefObject<HTMLElement | null>

function useRows(
  scroller: Scroller,
  count: number,
  height: number,
  overscan: number,
): Virtualizer<HTMLElement, Element> {
  // oxlint-disable-next-line react/incompatible-library -- nothing here is memoised
  return useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    overscan,
  })
}

/** The rows of a table that are in view, and the empty rows that stand for the others. */
export function useRowsInView(
  scroller: Scroller,
  count: number,
  rowHeight: number,
): { indices: number[]; above: ReactNode; below: ReactNode } {
  const indices = useRows(scroller, count, rowHeight, 20)
    .getVirtualItems()
    .map(({ index }) => index)
  const first = indices[0] ?? 0
  const gap = (rows: number): ReactNode => rows > 0 && <tr aria-hidden style={{ height: rows * rowHeight }} />
  return { indices, above: gap(first), below: gap(count - first - indices.length) }
}

interface VirtualListProps<T> {
  label: string
  items: T[]
  rowHeight: number
  /** The index to keep in view. */
  current?: number
  /** With it, the list is as tall as its rows, up to this many. */
  mostRows?: number
  className?: string
  children(item: T, index: number): ReactNode
}

/** A list that fills its flex parent, and draws only the rows in view. */
export function VirtualList<T>(props: VirtualListProps<T>): ReactNode {
  const { label, items, rowHeight, current, mostRows, className = '', children } = props
  const size = mostRows ? { flex: 'none', height: Math.min(items.length, mostRows) * rowHeight } : undefined
  const scroller = useRef<HTMLDivElement>(null)
  const virtual = useRows(scroller, items.length, rowHeight, 8)
  useEffect(() => {
    if (current !== undefined && current >= 0) virtual.scrollToIndex(current)
  }, [current, virtual])

  return (
    <div ref={scroller} className={`virtual ${className}`} style={size}>
      <ul aria-label={label} style={{ height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ index, start }) => (
          <li
            key={index}
            aria-setsize={items.length}
            aria-posinset={index + 1}
            style={{ top: start, height: rowHeight }}
          >
            {children(items[index]!, index)}
          </li>
        ))}
      </ul>
    </div>
  )
}

interface PickListProps<T> {
  label: string
  items: T[]
  /** -1 for none. */
  current: number
  titleOf?(item: T): string
  onPick(item: T, index: number): void
  children(item: T): ReactNode
}

/** A long list with one item chosen, and one stop for Tab. The focus follows the choice while keys move it. */
export function PickList<T>(props: PickListProps<T>): ReactNode {
  const { label, items, current } = props
  const leaving = useRef<number>(undefined)

  const move = (event: KeyboardEvent): void => {
    const next = { ArrowUp: current - 1, ArrowDown: current + 1, Home: 0, End: items.length - 1 }[event.key]
    // A screen may move the choice with the other two arrows.
    if (next !== undefined || event.key.startsWith('Arrow')) leaving.current = current
    if (next === undefined) return
    event.preventDefault()
    if (items[next] !== undefined) props.onPick(items[next], next)
  }
  // A distant item is drawn only once the list has scrolled to it.
  const takeFocus = (button: HTMLElement | null): void => {
    if (!button || leaving.current === undefined || leaving.current === current) return
    leaving.current = undefined
    if (document.activeElement?.matches('body, .virtual button')) button.focus({ preventScroll: true })
  }

  return (
    <VirtualList label={label} items={items} rowHeight={30} current={current}>
      {(item, index) => (
        <button
          type="button"
          className="row"
          title={props.titleOf?.(item)}
          ref={index === current ? takeFocus : undefined}
          aria-current={index === current}
          tabIndex={index === Math.max(current, 0) ? 0 : -1}
          onKeyDown={move}
          onClick={() => props.onPick(item, index)}
        >
          {props.children(item)}
        </button>
      )}
    </VirtualList>
  )
}

import { useRef, type ComponentProps, type KeyboardEvent, type ReactNode } from 'react'
import { VirtualList } from './virtual-list.tsx'

interface PickListProps<T> {
  label: string
  items: T[]
  /** -1 for none. */
  current: number
  buttonProps?(item: T): ComponentProps<'button'>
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
          {...props.buttonProps?.(item)}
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

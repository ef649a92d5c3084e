import { Check, type LucideIcon } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import type { ReactNode } from 'react'
import { attempt } from './toasts.tsx'

export interface MenuItem {
  label: string
  icon?: LucideIcon
  /** Makes it a tick box, which leaves the menu open. */
  checked?: boolean
  disabled?: boolean
  action(): unknown
}

/** A drop-down menu. Its child is the button that opens it. */
export function Menu({ items, children }: { items: (MenuItem | false)[]; children: ReactNode }): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align="end" sideOffset={4} collisionPadding={8}>
          {items.map((item, i) => item && <Item key={i} {...item} />)}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}

function Item({ label, icon: Icon, checked, disabled, action }: MenuItem): ReactNode {
  const isBox = checked !== undefined
  const Entry = isBox ? DropdownMenu.CheckboxItem : DropdownMenu.Item
  const select = (event: Event): void => {
    if (isBox) event.preventDefault()
    void attempt(action)
  }
  return (
    <Entry className="row" checked={checked} disabled={disabled} onSelect={select}>
      {isBox ? <Check style={{ visibility: checked ? 'visible' : 'hidden' }} /> : Icon && <Icon />}
      {label}
    </Entry>
  )
}

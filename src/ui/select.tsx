import { ChevronDown } from 'lucide-react'
import type { ReactNode } from 'react'
import { Field, listed, type ChoiceProps } from './fields.tsx'

export function Select<T extends string | number>({
  label,
  value,
  options,
  onChange,
}: ChoiceProps<T>): ReactNode {
  const all = listed(options)
  return (
    <span className="select">
      <select
        aria-label={label}
        value={value}
        onChange={({ target }) => onChange(all[target.selectedIndex]!.value)}
      >
        {all.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  )
}

/** A `Select` under its label. */
export function SelectField<T extends string>(props: ChoiceProps<T> & { hint?: string }): ReactNode {
  return (
    <Field label={props.label} hint={props.hint}>
      <Select {...props} />
    </Field>
  )
}

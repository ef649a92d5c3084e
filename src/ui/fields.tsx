import { useId, useState, type ComponentProps, type ReactNode } from 'react'
import { linkTo } from './route.ts'

interface TextFieldProps extends Omit<
  ComponentProps<'input'> & ComponentProps<'textarea'>,
  'onChange' | 'ref'
> {
  label: string
  hint?: string
  hasLines?: boolean
  onChange(value: string): void
}

export function TextField({ label, hint, hasLines, onChange, ...rest }: TextFieldProps): ReactNode {
  const id = useId()
  const Box = hasLines ? 'textarea' : 'input'
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <Box
        id={id}
        className="input"
        autoComplete="off"
        spellCheck={hasLines ?? false}
        aria-describedby={hint && `${id}-hint`}
        onChange={(event) => onChange(event.target.value)}
        {...rest}
      />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  )
}

type Bind<Name> = (name: Name) => { value: string; onChange(text: string): void }

/** With it, `{...bind('seed')}` ties a control to that one of the `texts`. */
export function binding<Name extends string>(
  texts: Record<Name, string>,
  change: (to: object) => void,
): Bind<Name> {
  return (name) => ({ value: texts[name], onChange: (text) => change({ [name]: text }) })
}

/** What is typed in a form, and its `binding`. */
export function useTexts<Name extends string>(initial: Record<Name, string>): [typeof initial, Bind<Name>] {
  const [texts, setTexts] = useState(initial)
  return [texts, binding(texts, (to) => setTexts((now) => ({ ...now, ...to })))]
}

export interface FieldProps {
  label: string
  hint?: string
  /** The screen on which more choices are made. */
  more?: { label: string; screen: string; onClick?: () => void }
}

/** A visible label above a control that names itself, such as a `Select` or `Choices`. */
export function Field({ label, hint, more, children }: FieldProps & { children: ReactNode }): ReactNode {
  return (
    <div className="field">
      <span aria-hidden>{label}</span>
      {more && (
        <a href={linkTo(more.screen)} onClick={more.onClick}>
          {more.label}
        </a>
      )}
      {children}
      {hint && <small>{hint}</small>}
    </div>
  )
}

export function Checkbox(props: {
  checked: boolean
  onChange(checked: boolean): void
  children: ReactNode
}): ReactNode {
  return (
    <label className="checkbox">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.target.checked)}
      />
      {props.children}
    </label>
  )
}

interface Choice<T> {
  value: T
  label: ReactNode
  title?: string
  disabled?: boolean
}

/** A list, in which a bare value is its own label, or the labels by their values. */
export type Options<T extends string | number> = (T | Choice<T>)[] | Record<T, string>

export function listed<T extends string | number>(options: Options<T>): Choice<T>[] {
  if (Array.isArray(options))
    return options.map((one) => (typeof one === 'object' ? one : { value: one, label: one }))
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- a record's keys are its values
  return Object.entries<string>(options).map(([value, label]) => ({ value: value as T, label }))
}

export interface ChoiceProps<T extends string | number, Chosen = T> {
  label: string
  options: Options<T>
  value: Chosen
  onChange(value: Chosen): void
}

interface ChipsProps<T extends string | number> extends Pick<ChoiceProps<T>, 'label' | 'options'> {
  type: 'checkbox' | 'radio'
  chosen: T[]
  onPick(value: T): void
}

const CHIP_GROUPS = {
  checkbox: { className: 'choices', role: 'group' },
  radio: { className: 'segments', role: 'radiogroup' },
}

function Chips<T extends string | number>({
  type,
  label,
  options,
  chosen,
  onPick,
}: ChipsProps<T>): ReactNode {
  const name = useId()
  return (
    <div {...CHIP_GROUPS[type]} aria-label={label}>
      {listed(options).map(({ value, title, disabled, label: words }) => (
        <label key={value} title={title}>
          <input
            {...{ type, name, disabled }}
            checked={chosen.includes(value)}
            onChange={() => onPick(value)}
          />
          {words}
        </label>
      ))}
    </div>
  )
}

/** Any number of options, as chips. */
export function Choices<T extends string | number>({
  value,
  onChange,
  ...rest
}: ChoiceProps<T, T[]>): ReactNode {
  const all = listed(rest.options).map((option) => option.value)
  const toggle = (toggled: T): void =>
    onChange(all.filter((one) => value.includes(one) !== (one === toggled)))
  return <Chips type="checkbox" chosen={value} onPick={toggle} {...rest} />
}

/** One of a few options, as a segmented control. */
export function Segments<T extends string | number>({ value, onChange, ...rest }: ChoiceProps<T>): ReactNode {
  return <Chips type="radio" chosen={[value]} onPick={onChange} {...rest} />
}

/** What was typed as a whole number, or undefined for an empty field. */
export function wholeNumber(text: string, what: string): number | undefined {
  if (!text.trim()) return undefined
  if (!/^\s*-?\d{1,15}\s*$/.test(text)) throw new Error(`${what} must be a whole number.`)
  return Number(text)
}

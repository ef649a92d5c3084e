import { createContext, useContext, type ReactNode } from 'react'
import { capital } from '../../figures/design.ts'
import type { OptionInfo } from '../../files/options.ts'
import { Checkbox, Choices, Field, TextField } from '../fields.tsx'
import { SelectField } from '../select.tsx'
import { change, namesIn, textOf, useDraft } from './draft.ts'

/** The options of the benchmark that the draft is for. */
export const DeclaredOptions = createContext<OptionInfo[]>([])

/** A number once it reads back as typed, so that "0." can still become 0.5. */
const typedValue = (typed: string): unknown =>
  String(Number(typed)) === typed && Number.isFinite(Number(typed)) ? Number(typed) : typed

/** An option's control, made from its declaration. A field that has none gets a plain one. */
export function OptionControl({ name, hint }: { name: string; hint?: string }): ReactNode {
  const value = useDraft(({ spec }) => spec?.[name])
  const option = useContext(DeclaredOptions).find((one) => one.name === name)
  const {
    label = name,
    help = '',
    argument,
    choices,
    isPath,
    isAxis,
    default: fallback,
  } = option ?? { argument: 'text', isPath: true }
  const set = (to: unknown): void => change({ [name]: to })
  if (!argument) {
    return (
      <Checkbox checked={value === true} onChange={(checked) => set(checked || undefined)}>
        {capital(help)}
      </Checkbox>
    )
  }
  if (choices && isAxis) {
    return (
      <Field label={label} hint={hint}>
        <Choices
          label={label}
          options={choices}
          value={namesIn(value ?? fallback)}
          onChange={(chosen) => set(chosen.length === 1 ? chosen[0] : chosen)}
        />
      </Field>
    )
  }
  if (choices) {
    const chosen = textOf(value ?? fallback)
    const options = { ...choices, [chosen]: choices[chosen] ?? chosen }
    return <SelectField label={label} hint={hint} value={chosen} options={options} onChange={set} />
  }
  return (
    <TextField
      label={label}
      hint={hint}
      placeholder={capital(fallback ?? (isPath ? '' : 'default'))}
      value={textOf(value)}
      onChange={(typed) => set(isPath ? typed : typedValue(typed))}
    />
  )
}

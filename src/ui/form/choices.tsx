import { useQuery } from '@tanstack/react-query'
import { useState, type ReactNode } from 'react'
import { counted, ratio } from '../../figures/format.ts'
import { distinct } from '../../figures/series.ts'
import { Choices, Field, listed, type FieldProps, type Options } from '../fields.tsx'
import { trpc, UNWATCHED } from '../query.ts'
import { Loaded } from '../screen.tsx'
import { change, chooseDatasets, namesIn, numbersIn, useDraft } from './draft.ts'

interface DraftChoicesProps<T extends string | number> extends FieldProps {
  /** The field of the draft that it sets. */
  name: string
  options: Options<T>
  value: T[]
  /** How to show a chosen value that is not among the options. */
  word?: (value: T) => string
  /** What is set when these are ticked. */
  amend?: (chosen: T[]) => T[]
  /** A box in which to type a value that has no chip. */
  other?: { label: string; placeholder: string; parse(text: string): T[] }
}

export function DraftChoices<T extends string | number>(props: DraftChoicesProps<T>): ReactNode {
  const { name, label, value, word = String, other } = props
  const [text, setText] = useState('')
  const options = listed(props.options)
  const extra = value
    .filter((one) => other && !options.some((option) => option.value === one))
    .map((one) => ({ value: one, label: word(one) }))
  const set = (chosen: T[]): void => change({ [name]: props.amend?.(chosen) ?? chosen })
  const add = (): void => {
    if (text.trim()) set(distinct([...value, ...other!.parse(text)]))
    setText('')
  }
  return (
    <Field {...props}>
      <div className="open-choices" data-option={name}>
        <Choices label={label} options={[...options, ...extra]} value={value} onChange={set} />
        {other && (
          <input
            className="input"
            aria-label={other.label}
            placeholder={other.placeholder}
            spellCheck={false}
            value={text}
            onChange={(event) => setText(event.target.value)}
            onKeyDown={(event) => event.key === 'Enter' && add()}
            onBlur={add}
          />
        )}
      </div>
    </Field>
  )
}

/** The chips show percentages, so people type those as well as shares. */
function parseRatios(text: string): (number | string)[] {
  return namesIn(text).map((member) => {
    const value = Number(member.replace(/%$/, ''))
    if (!Number.isFinite(value)) return member
    return member.endsWith('%') || value > 1 ? Number((value / 100).toPrecision(12)) : value
  })
}

/** The shares that the option `name` takes. `label` is in the singular. */
export function RatioChoices(props: FieldProps & { name: string; offered: number[] }): ReactNode {
  const { name, label, hint, offered } = props
  const value = useDraft(({ spec }) => spec?.[name])
  return (
    <DraftChoices
      name={name}
      hint={hint}
      label={`${label}s`}
      options={offered.map((share) => ({ value: share, label: ratio(share) }))}
      value={numbersIn(value ?? 0)}
      word={(share) => (typeof share === 'number' ? ratio(share) : share)}
      other={{ label: `Another ${label.toLowerCase()}`, placeholder: 'Other', parse: parseRatios }}
    />
  )
}

interface DatasetChoicesProps {
  benchmark: string
  /** The field of the draft that it sets. */
  name: string
  chosen: string[]
}

/** The datasets that a benchmark offers, under their groups' names if there are several. */
export function DatasetChoices({ benchmark, name: field, chosen }: DatasetChoicesProps): ReactNode {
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
                chooseDatasets(
                  field,
                  [...chosen.filter((name) => !own.some((one) => one.name === name)), ...picked],
                  datasets,
                )
              }
            />
          </div>
        ))
      }}
    </Loaded>
  )
}

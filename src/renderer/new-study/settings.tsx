import { useQuery } from '@tanstack/react-query'
import { useContext, useState, type ReactNode } from 'react'
import { NOT_A_MODEL } from '../../figures/format.ts'
import type { Spec } from '../../ui/benchmarks.ts'
import { DraftChoices } from '../../ui/form/choices.tsx'
import { namesIn, textOf } from '../../ui/form/draft.ts'
import { DeclaredOptions, OptionControl } from '../../ui/form/option-control.tsx'
import { trpc } from '../../ui/query.ts'

const ORIGINS = {
  baseline: `Built in, ${NOT_A_MODEL}`,
  config: 'From the config file',
  saved: 'Added in the app',
}

export function ModelPicker({ spec }: { spec: Spec }): ReactNode {
  const configPath = textOf(spec.config_path) || undefined
  // The estimate reports a config file that cannot be read.
  const offered = useQuery(trpc.newStudy.models.queryOptions({ configPath })).data ?? []
  return (
    <DraftChoices
      name="model"
      label="Models"
      hint={`A baseline is a free program search, ${NOT_A_MODEL}.`}
      more={{ label: 'Add a model', screen: 'models' }}
      options={offered.map(({ name, origin }) => ({ value: name, label: name, title: ORIGINS[origin] }))}
      value={namesIn(spec.model)}
      other={{ label: 'Another model', placeholder: 'Or type one: gpt-4o-mini', parse: namesIn }}
    />
  )
}

const ELSEWHERE = ['benchmark', 'name', 'model']

/** The options that have no place above it. */
export function MoreSettings({ spec, placed }: { spec: Spec; placed: string[] }): ReactNode {
  const known = useContext(DeclaredOptions).filter(({ name, label }) => label && !placed.includes(name))
  // A study file may hold fields that have no control. They stay in sight, to be mended or emptied.
  const [strangers, setStrangers] = useState<string[]>([])
  const shown = new Set([...ELSEWHERE, ...placed, ...known.map(({ name }) => name), ...strangers])
  const unlisted = Object.keys(spec).filter((field) => !shown.has(field))
  if (unlisted.length > 0) setStrangers([...strangers, ...unlisted])

  const narrow = known.filter(
    ({ argument, isPath, isAxis, choices }) => argument && !isPath && !(isAxis && choices),
  )
  const wide = known
    .filter((option) => !narrow.includes(option))
    .toSorted((a, b) => Number(!a.argument) - Number(!b.argument))
  const isChanged = (name: string, fallback?: string): boolean =>
    ![fallback, '', 'false'].includes(textOf(spec[name]))
  const changed = [
    ...narrow.flatMap(({ name, label, default: fallback }) =>
      isChanged(name, fallback) ? `${label} ${textOf(spec[name])}` : [],
    ),
    ...wide.flatMap(({ name, label, default: fallback }) => (isChanged(name, fallback) ? label! : [])),
    ...strangers.filter((name) => isChanged(name)),
  ]
  return (
    <details className="fold more-settings">
      <summary className="row">
        <strong>More settings</strong>
        {changed.join(' · ')}
      </summary>
      <div>
        <small className="wide">
          A list, such as “0, 0.7” for the temperature, makes a run of each value.
        </small>
        {[...[...narrow, ...wide].map(({ name }) => name), ...strangers].map((name, i) => (
          <div key={name} className={i < narrow.length ? undefined : 'wide'} data-option={name}>
            <OptionControl name={name} />
          </div>
        ))}
      </div>
    </details>
  )
}

import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { capital } from '../../figures/design.ts'
import { distinct } from '../../figures/series.ts'
import type { Spec } from '../benchmarks.ts'
import { TextField } from '../fields.tsx'
import { DraftChoices } from '../form/choices.tsx'
import { change, namesIn, textOf } from '../form/draft.ts'
import { fileName } from '../host/index.ts'
import { trpc, UNWATCHED } from '../query.ts'
import { openKind } from './draft.ts'

/** A value of a study file's map, as it is typed among others. */
const quoted = (value: unknown): string =>
  /^[\w.-]+$/.test(String(value)) ? String(value) : JSON.stringify(value)

interface ModeChoicesProps {
  /** The field of the draft that it sets. */
  name: string
  spec: Spec
  /** The folder of its files, which also labels the choice. */
  kind: string
  noun: string
  /** The labels of those that need no file. */
  builtIn: Map<string, string>
}

/** The choice of methods, with the options of the files among it. */
export function ModeChoices({ name: field, spec, kind, noun, builtIn }: ModeChoicesProps): ReactNode {
  const modes = namesIn(spec[field] ?? 'base')
  const scripts = useQuery(trpc.scripts.list.queryOptions(undefined, UNWATCHED)).data ?? []
  const own = scripts.filter((one) => one.kind === kind && !one.isExample).map(({ name }) => name)
  const isMap = typeof spec.option === 'object' && !Array.isArray(spec.option)
  const chosen = isMap
    ? Object.entries(Object(spec.option)).map(
        ([name, values]) => `${name}=${Array.isArray(values) ? values.map(quoted).join() : textOf(values)}`,
      )
    : spec.option
  return (
    <>
      <DraftChoices
        name={field}
        label={capital(kind)}
        more={{ label: `Write a ${noun}`, screen: 'methods', onClick: () => openKind(kind) }}
        options={distinct([...builtIn.keys(), ...own, ...modes]).map((mode) => ({
          value: mode,
          label: (
            <>
              {builtIn.get(mode)}{' '}
              <code className={builtIn.has(mode) ? 'muted' : undefined}>{fileName(mode)}</code>
            </>
          ),
        }))}
        value={modes}
      />
      {(chosen !== undefined || modes.some((mode) => !builtIn.has(mode))) && (
        <TextField
          label={`Options of your ${noun}`}
          placeholder="Those in its file. Or such as: guesses=4,8 subset=5"
          value={textOf(chosen)}
          onChange={(option) => change({ option })}
        />
      )}
    </>
  )
}

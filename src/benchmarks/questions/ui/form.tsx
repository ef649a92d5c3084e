import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { distinct } from '../../../figures/series.ts'
import type { BenchmarkForm, Spec } from '../../../ui/benchmarks.ts'
import { Choices, Field } from '../../../ui/fields.tsx'
import { FileChoices } from '../../../ui/form/file-choices.tsx'
import { change, namesIn } from '../../../ui/form/draft.ts'
import { OptionControl } from '../../../ui/form/option-control.tsx'
import { UNWATCHED } from '../../../ui/query.ts'
import { Loaded } from '../../../ui/screen.tsx'
import { setName, wordAuthors } from '../figures/tables.ts'
import { trpc } from './api.ts'

const STARTER = 'starter'

const hasSets = (spec: Spec): boolean => (spec.dataset ?? spec.data_path) !== undefined

const labelOf = (dataset: string): string =>
  setName({ dataset, datasetOrigin: dataset === STARTER ? 'bundled' : 'added' })

function Grid({ spec }: { spec: Spec }): ReactNode {
  const offered = useQuery(trpc.questions.sets.list.queryOptions(undefined, UNWATCHED))
  const chosen = namesIn(spec.dataset)
  const takeSets = (names: string[]): void =>
    change({ dataset: distinct([...chosen.filter((set) => set !== STARTER), ...names]) })
  return (
    <>
      <Field label="Question sets" more={{ label: 'Write or add a set', screen: 'sets' }}>
        <Loaded query={offered}>
          {(sets) => (
            <Choices
              label="Question sets"
              options={distinct([...sets.map(({ name }) => name), ...chosen]).map((name) => ({
                value: name,
                label: labelOf(name),
                title: wordAuthors(sets.find((set) => set.name === name) ?? {}),
              }))}
              value={chosen}
              onChange={(dataset) => change({ dataset })}
            />
          )}
        </Loaded>
      </Field>
      <Field
        label="Your own files"
        hint="CSV, TSV, XLSX, JSON or JSON Lines, with “question” and “answer”. It joins your sets."
      >
        <FileChoices spec={spec} of="questions" onAdded={takeSets} />
      </Field>
      <OptionControl name="repeats" />
      <OptionControl
        name="temperature"
        hint="0.7 unless the model has its own. Above 0, the trials are separate samples."
      />
    </>
  )
}

export const form: BenchmarkForm = {
  Grid,
  spelledOut: (spec) => (hasSets(spec) ? spec : { ...spec, dataset: [STARTER] }),
  missing: (spec) => (hasSets(spec) ? undefined : 'Choose a question set.'),
  gridFields: ['dataset', 'data_path', 'repeats', 'temperature'],
}

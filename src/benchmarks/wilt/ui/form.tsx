import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { counted } from '../../../figures/format.ts'
import { distinct } from '../../../figures/series.ts'
import type { Spec, BenchmarkForm } from '../../../ui/benchmarks.ts'
import { Choices, Field } from '../../../ui/fields.tsx'
import { change, namesIn } from '../../../ui/form/draft.ts'
import { FileChoices, pathsIn } from '../../../ui/form/file-choices.tsx'
import { RatioChoices } from '../../../ui/form/open-choices.tsx'
import { OptionControl } from '../../../ui/form/option-control.tsx'
import { UNWATCHED } from '../../../ui/query.ts'
import { Loaded } from '../../../ui/screen.tsx'
import { useStudies } from '../../../ui/study/use-studies.ts'
import { trpc } from './api.ts'

const LIE_RATES = [0, 0.1, 0.2, 0.3]

function Grid({ spec }: { spec: Spec }): ReactNode {
  const offered = useQuery(trpc.newStudy.datasets.queryOptions({ benchmark: 'wilt' }, UNWATCHED))
  const played = (useStudies().data ?? []).filter(({ benchmark }) => benchmark === 'wilt')
  const paths = pathsIn(spec)
  const splits = namesIn(spec.split ?? (paths.length > 0 ? [] : 'lite'))
  const swaps = namesIn(spec.swap)
  const players = distinct([...played.flatMap(({ models }) => models.map(({ name }) => name)), ...swaps])
  return (
    <>
      <Field
        label="Splits"
        hint="“full” holds the paper's 50 rules, and “fresh” draws new ones from the seed."
      >
        <Loaded query={offered}>
          {(known) => (
            <Choices
              label="Splits"
              options={distinct([...known.map(({ name }) => name), ...splits]).map((name) => ({
                value: name,
                label: name,
                title: counted(known.find((one) => one.name === name)?.items ?? 0, 'rule'),
              }))}
              value={splits}
              onChange={(split) => change({ split })}
            />
          )}
        </Loaded>
      </Field>
      <Field label="Your own rules" hint="A Python lambda on each line, or a table with a rule column.">
        <FileChoices spec={spec} of="rules" />
      </Field>
      <OptionControl name="max_tests" />
      <RatioChoices
        name="lie_rate"
        label="Lie rate"
        hint="The share of tests on which the oracle lies. The prompt says so. Such runs are paired with the one at 0%."
        offered={LIE_RATES}
      />
      <Field
        label="Swap tests"
        hint={
          players.length > 0
            ? 'The models run no tests, and guess from those that these players ran on the same rules.'
            : 'Once a model has played, others can guess from its tests.'
        }
      >
        <Choices
          label="Swap tests"
          options={players.map((name) => ({ value: name, label: name }))}
          value={swaps}
          onChange={(swap) => change({ swap })}
        />
      </Field>
    </>
  )
}

export const form: BenchmarkForm = {
  Grid,
  gridFields: ['split', 'data_path', 'max_tests', 'lie_rate', 'swap'],
}

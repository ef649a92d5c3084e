import type { ReactNode } from 'react'
import { distinct } from '../../../figures/series.ts'
import type { BenchmarkForm, Spec } from '../../../ui/benchmarks.ts'
import { Field } from '../../../ui/fields.tsx'
import { DatasetChoices, DraftChoices, RatioChoices } from '../../../ui/form/choices.tsx'
import { change, namesIn } from '../../../ui/form/draft.ts'
import { FileChoices } from '../../../ui/form/file-choices.tsx'
import { OptionControl } from '../../../ui/form/option-control.tsx'
import { ModeChoices } from '../../../ui/scripts/mode-choices.tsx'
import { useStudies } from '../../../ui/study/use-studies.ts'

const STRATEGIES = new Map([['base', 'The plain game']])
const USUAL_SPLIT = 'lite'
const LIE_RATES = [0, 0.1, 0.2, 0.3]

function Grid({ spec }: { spec: Spec }): ReactNode {
  const played = (useStudies().data ?? []).filter(({ benchmark }) => benchmark === 'wilt')
  const splits = namesIn(spec.split)
  const swaps = namesIn(spec.swap)
  const players = distinct([...played.flatMap(({ models }) => models.map(({ name }) => name)), ...swaps])
  const take = (names: string[]): void =>
    change({ split: distinct([...(splits.join() === USUAL_SPLIT ? [] : splits), ...names]) })
  return (
    <>
      <Field
        label="Splits"
        hint="“full” holds the paper's 50 rules, and “fresh” draws new ones from the seed."
      >
        <DatasetChoices benchmark="wilt" name="split" chosen={splits} />
      </Field>
      <Field
        label="Your own rules"
        hint="A Python lambda on each line, or a table with a rule column. It joins the splits."
      >
        <FileChoices spec={spec} of="rules" onAdded={take} isRemovable />
      </Field>
      <ModeChoices name="mode" spec={spec} kind="strategies" noun="strategy" builtIn={STRATEGIES} />
      <div data-option="max_tests">
        <OptionControl name="max_tests" />
      </div>
      <RatioChoices
        name="lie_rate"
        label="Lie rate"
        hint="The share of tests on which the oracle lies. The prompt says so. Such runs are paired with the one at 0%."
        offered={LIE_RATES}
      />
      <DraftChoices
        name="swap"
        label="Swap tests"
        hint={
          players.length > 0
            ? 'The models run no tests, and guess from those that these players ran on the same rules.'
            : 'Once a model has played, others can guess from its tests.'
        }
        options={players}
        value={swaps}
      />
    </>
  )
}

const hasRules = (spec: Spec): boolean => (spec.split ?? spec.data_path) !== undefined

export const form: BenchmarkForm = {
  Grid,
  spelledOut: (spec) => (hasRules(spec) ? spec : { ...spec, split: [USUAL_SPLIT] }),
  missing: (spec) => (hasRules(spec) ? undefined : 'Choose a split.'),
  gridFields: ['split', 'data_path', 'mode', 'option', 'max_tests', 'lie_rate', 'swap'],
}

import { useQuery } from '@tanstack/react-query'
import { useEffect, useRef, type ReactNode } from 'react'
import { distinct } from '../../../figures/series.ts'
import type { Spec, BenchmarkForm } from '../../../ui/benchmarks.ts'
import { TextField, Choices, Field } from '../../../ui/fields.tsx'
import { DatasetChoices } from '../../../ui/form/dataset-choices.tsx'
import { textOf, change, namesIn, numbersIn } from '../../../ui/form/draft.ts'
import { FileChoices } from '../../../ui/form/file-choices.tsx'
import { OpenChoices, RatioChoices } from '../../../ui/form/open-choices.tsx'
import { UNWATCHED } from '../../../ui/query.ts'
import { linkTo } from '../../../ui/route.ts'
import { fileName } from '../../../ui/study/picked-paths.ts'
import { trpc } from './api.ts'

const METHODS = new Map([
  ['base', 'Direct'],
  ['cot', 'Chain of thought'],
  ['sc', 'Self-consistency'],
  ['sr', 'Self-refinement'],
  ['hr', 'Hypothesis refinement'],
  ['srr', 'Sample-steered refinement'],
  ['io', 'Outputs only'],
])

const KINDS = {
  dataset: ["The dataset's", "The row's own noisy examples"],
  near: ['Near', 'One element, letter, digit or cell of the output is changed'],
  random: ['Random', 'A random output of the same type and size'],
  swap: ['Swapped', "Another example's output"],
  input: ['Changed input', 'A changed input, with the old output'],
  placebo: ['Placebo', 'Other examples, which are right'],
  drop: ['Dropped', 'Nothing: only the remaining examples are shown'],
}

const FIRST_RATIOS = [0, 0.1, 0.3]
const RANDOM = -1
const MOST_POSITIONS = 20

/** A value of a study file's map, as it is typed among others. */
const quoted = (value: unknown): string =>
  /^[\w.-]+$/.test(String(value)) ? String(value) : JSON.stringify(value)

function Methods({ spec }: { spec: Spec }): ReactNode {
  const modes = namesIn(spec.mode ?? 'base')
  const scripts = useQuery(trpc.scripts.list.queryOptions(undefined, UNWATCHED)).data ?? []
  const own = scripts
    .filter(({ kind, isExample }) => kind === 'methods' && !isExample)
    .map(({ name }) => name)
  const isMap = typeof spec.option === 'object' && !Array.isArray(spec.option)
  const chosen = isMap
    ? Object.entries(Object(spec.option)).map(
        ([name, values]) => `${name}=${Array.isArray(values) ? values.map(quoted).join() : textOf(values)}`,
      )
    : spec.option
  return (
    <>
      <Field label="Methods">
        <a className="field-link" href={linkTo('methods')}>
          Write a method
        </a>
        <Choices
          label="Methods"
          options={distinct([...METHODS.keys(), ...own, ...modes]).map((mode) => ({
            value: mode,
            label: (
              <>
                {METHODS.get(mode)}{' '}
                <code className={METHODS.has(mode) ? 'muted' : undefined}>{fileName(mode)}</code>
              </>
            ),
          }))}
          value={modes}
          onChange={(mode) => change({ mode })}
        />
      </Field>
      {(chosen !== undefined || modes.some((mode) => !METHODS.has(mode))) && (
        <TextField
          label="Options of your method"
          placeholder="Those in its file. Or such as: guesses=4,8 subset=5"
          value={textOf(chosen)}
          onChange={(option) => change({ option })}
        />
      )}
    </>
  )
}

function Grid({ spec }: { spec: Spec }): ReactNode {
  const offered =
    useQuery(trpc.newStudy.datasets.queryOptions({ benchmark: textOf(spec.benchmark) }, UNWATCHED)).data ?? []
  const sizes = offered.flatMap(({ name, examples = 10 }) =>
    namesIn(spec.dataset).includes(name) ? examples : [],
  )
  const shown = Math.max(...numbersIn(spec.n_train ?? Math.min(10, ...sizes)).map(Number)) || 10
  // A ratio must be a whole number of the examples.
  const nearest = (ratios: number[]): number[] =>
    distinct(ratios.map((ratio) => Number((Math.round(ratio * shown) / shown).toFixed(6))))
  const fitting = nearest(FIRST_RATIOS).join()
  const ratios = numbersIn(spec.noise_ratio).join()
  const filledIn = useRef(FIRST_RATIOS.join())
  useEffect(() => {
    const isUntouched = [filledIn.current, FIRST_RATIOS.join()].includes(ratios) && spec.n_train === undefined
    if (isUntouched && ratios !== fitting) change({ noise_ratio: numbersIn(fitting) })
    if (isUntouched || ratios === fitting) filledIn.current = fitting
  }, [ratios, fitting, spec.n_train])
  const positions = Array.from({ length: Math.min(shown, MOST_POSITIONS) }, (_, index) => index)
  return (
    <>
      <Field label="Datasets">
        <a className="field-link" href={linkTo('datasets')}>
          Add a dataset
        </a>
        <DatasetChoices
          benchmark="induction"
          chosen={namesIn(spec.dataset)}
          onChange={(dataset) => change({ dataset })}
        />
        {spec.data_path !== undefined && <FileChoices spec={spec} of="examples" />}
      </Field>
      <Methods spec={spec} />
      <RatioChoices
        name="noise_ratio"
        label="Noise ratio"
        hint="The share of the examples that are wrong. Noisy runs are paired with the one at 0%."
        offered={nearest([0, 0.1, 0.2, 0.3, 0.4, 0.5])}
      />
      <Field
        label="Kinds of noise"
        hint="With none chosen: the dataset's own, or else near. A placebo shows what any change of the prompt does."
      >
        <Choices
          label="Kinds of noise"
          options={Object.entries(KINDS).map(([value, [label, title]]) => ({ value, label, title }))}
          value={namesIn(spec.noise_kind)}
          onChange={(noise_kind) => change({ noise_kind })}
        />
      </Field>
      <Field
        label="Positions"
        hint="Where the block of noisy examples starts. With none chosen, it comes last."
      >
        <OpenChoices
          label="Positions"
          options={[
            ...positions.map((index) => ({ value: index, label: index })),
            { value: RANDOM, label: 'Random' },
          ]}
          value={numbersIn(spec.position)}
          other={{ label: 'More positions', placeholder: 'Or 0..9', parse: numbersIn }}
          onChange={(position) => change({ position })}
        />
      </Field>
    </>
  )
}

export const form: BenchmarkForm = {
  initial: { dataset: ['caesar'], noise_ratio: FIRST_RATIOS },
  Grid,
  gridFields: ['dataset', 'data_path', 'mode', 'option', 'noise_ratio', 'noise_kind', 'position'],
  missing: (spec) =>
    (spec.dataset ?? spec.data_path ?? spec.task ?? spec.task_type) ? undefined : 'Choose a dataset.',
}

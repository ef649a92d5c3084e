import { skipToken, useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { OfferedDataset } from '../../../engine/contract/benchmark.ts'
import { designOf } from '../../../figures/design.ts'
import { distinct } from '../../../figures/series.ts'
import type { BenchmarkForm, Spec } from '../../../ui/benchmarks.ts'
import { Field } from '../../../ui/fields.tsx'
import { DatasetChoices, DraftChoices, RatioChoices } from '../../../ui/form/choices.tsx'
import { FileChoices } from '../../../ui/form/file-choices.tsx'
import { namesIn, numbersIn, textOf } from '../../../ui/form/draft.ts'
import { UNWATCHED } from '../../../ui/query.ts'
import { ModeChoices } from '../../../ui/scripts/mode-choices.tsx'
import { trpc } from './api.ts'

const METHODS = new Map([
  ['base', 'Direct'],
  ['cot', 'Chain of thought'],
  ['sc', 'Self-consistency'],
  ['sr', 'Self-refinement'],
  ['hr', 'Hypothesis refinement'],
  ['srr', 'Sample-steered refinement'],
  ['io', 'Outputs only'],
  ['query', 'Queries'],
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
const USUAL_EXAMPLES = 10
const RANDOM = -1
const MOST_POSITIONS = 20

/** For the built-in method that queries, and for a user's, which may. */
function Queries({ spec }: { spec: Spec }): ReactNode {
  const mayQuery = namesIn(spec.mode).some((mode) => mode === 'query' || !METHODS.has(mode))
  if (!mayQuery && (spec.queries ?? spec.query_noise) === undefined) return null
  return (
    <>
      <DraftChoices
        name="queries"
        label="Query budgets"
        hint="How many inputs a method that queries may ask about. With none chosen, 10."
        options={[0, 2, 5, 10, 20]}
        value={numbersIn(spec.queries)}
        other={{ label: 'Another query budget', placeholder: 'Other', parse: numbersIn }}
      />
      <RatioChoices
        name="query_noise"
        label="Lie rate"
        hint="The share of the answers to queries that are wrong. If the only noise ratio is 0%, runs with lies are paired with the truthful one."
        offered={[0, 0.1, 0.2, 0.3, 0.5]}
      />
    </>
  )
}

/** How many examples some datasets show. Where they or their rows differ, a ratio needs `n_train` to say so. */
function sizeOf(names: string[], offered: OfferedDataset[]): { size: number; n_train?: number } {
  const chosen = offered.filter(({ name }) => names.includes(name))
  const size = Math.min(USUAL_EXAMPLES, ...chosen.flatMap(({ examples }) => examples ?? []))
  const differ = chosen.some(({ examples, isUneven }) => isUneven || examples !== size)
  return { size, n_train: differ ? size : undefined }
}

/** A ratio must be a whole number of the examples. Noise stays noise, however few they are. */
const nearest = (ratios: number[], size: number): number[] =>
  distinct(ratios.map((ratio) => Number((Math.max(ratio && 1, Math.round(ratio * size)) / size).toFixed(6))))

/** The ratios and positions follow the number of examples, unless the user has set that for these datasets. */
function withDatasets(spec: Spec, dataset: string[], offered: OfferedDataset[], areNew = false): Spec {
  const [before, after] = [sizeOf(namesIn(spec.dataset), offered), sizeOf(dataset, offered)]
  const isSet = spec.n_train !== undefined && spec.n_train !== before.n_train
  if (isSet && !areNew) return { dataset }
  if (!isSet && after.size === before.size && !(areNew && spec.data_path))
    return { dataset, n_train: after.n_train }
  const ratios = numbersIn(spec.noise_ratio)
  const isUntouched = ratios.join() === nearest(FIRST_RATIOS, before.size).join()
  return {
    dataset,
    n_train: after.n_train,
    noise_ratio: nearest(isUntouched ? FIRST_RATIOS : ratios.map(Number).filter(Number.isFinite), after.size),
    position: numbersIn(spec.position).filter((position) => !(Number(position) >= after.size)),
  }
}

/** How many examples a clean run of the draft's files shows. */
function useSizeOfFiles({ benchmark, data_path }: Spec): number | undefined {
  const input = { spec: { benchmark, data_path, model: 'baseline' }, condition: 0, item: 0 }
  const { data } = useQuery(trpc.newStudy.prompt.queryOptions(data_path ? input : skipToken, UNWATCHED))
  return data_path && data
    ? Math.min(...data.conditions.map(({ factors }) => Number(factors.n_train)))
    : undefined
}

function Grid({ spec }: { spec: Spec }): ReactNode {
  const offered =
    useQuery(trpc.newStudy.datasets.queryOptions({ benchmark: textOf(spec.benchmark) }, UNWATCHED)).data ?? []
  const size = Math.min(sizeOf(namesIn(spec.dataset), offered).size, useSizeOfFiles(spec) ?? Infinity)
  const shown = Math.max(...numbersIn(spec.n_train ?? size).map(Number)) || USUAL_EXAMPLES
  const isOwn = (name: string): boolean => offered.find((one) => one.name === name)?.kind === 'dataset'
  const usualKind = spec.data_path === undefined && namesIn(spec.dataset).every(isOwn) ? 'dataset' : 'near'
  // With no kind chosen the study has the usual noise, so a first control is added to that.
  const withNoise = (kinds: string[]): string[] =>
    namesIn(spec.noise_kind).length === 0 &&
    kinds.every((kind) => designOf('induction').controls.includes(kind))
      ? [usualKind, ...kinds]
      : kinds
  const positions = Array.from({ length: Math.min(shown, MOST_POSITIONS) }, (_, index) => index)
  return (
    <>
      <Field label="Datasets" more={{ label: 'Add a dataset', screen: 'datasets' }}>
        <DatasetChoices benchmark="induction" name="dataset" chosen={namesIn(spec.dataset)} />
        <FileChoices spec={spec} of="examples" />
      </Field>
      <ModeChoices name="mode" spec={spec} kind="methods" noun="method" builtIn={METHODS} />
      <Queries spec={spec} />
      <RatioChoices
        name="noise_ratio"
        label="Noise ratio"
        hint={`The share of the ${shown} examples that are wrong. Noisy runs are paired with the one at 0%.`}
        offered={nearest([0, 0.1, 0.2, 0.3, 0.4, 0.5], shown)}
      />
      <DraftChoices
        name="noise_kind"
        label="Kinds of noise"
        hint="With none chosen: the dataset's own, or else near. A placebo shows what any change of the prompt does."
        options={Object.entries(KINDS).map(([value, [label, title]]) => ({ value, label, title }))}
        value={namesIn(spec.noise_kind)}
        amend={withNoise}
      />
      <DraftChoices
        name="position"
        label="Positions"
        hint="Where the block of noisy examples starts. With none chosen, it comes last."
        options={[...positions, { value: RANDOM, label: 'Random' }]}
        value={numbersIn(spec.position)}
        other={{ label: 'More positions', placeholder: 'Or 0..9', parse: numbersIn }}
      />
    </>
  )
}

export const form: BenchmarkForm = {
  initial: { dataset: ['caesar'], noise_ratio: FIRST_RATIOS },
  Grid,
  withDatasets,
  gridFields: [
    'dataset',
    'data_path',
    'mode',
    'option',
    'queries',
    'query_noise',
    'noise_ratio',
    'noise_kind',
    'position',
  ],
  missing: (spec) =>
    (spec.dataset ?? spec.data_path ?? spec.task ?? spec.task_type) ? undefined : 'Choose a dataset.',
}

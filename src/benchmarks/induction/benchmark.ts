import { defineBenchmark } from '../../engine/contract/define.ts'
import { valuesIn, type Example, type Value } from '../../python/value.ts'
import { induceRule } from './baseline/answer.ts'
import { inputsOf } from './check.ts'
import { datasetStore } from './datasets/catalogue.ts'
import { drawExamples } from './examples/draw.ts'
import { factors, levels } from './factors.ts'
import { isConcept } from './generators/list-concepts.ts'
import { load, rulesFor } from './load.ts'
import { builtInMode, METHODS } from './methods/index.ts'
import { options } from './options.ts'
import { hiddenOf } from './oracle/oracle.ts'
import { preview } from './preview.ts'
import { formats } from './reference/formats.ts'
import { DIAGNOSES } from './scoring/diagnose.ts'
import { score } from './scoring/score.ts'
import { solve } from './solve.ts'
import { settingsOfItem } from './task.ts'
import { MODES, type InductionShapes, type Shown } from './types.ts'

/** Rule induction from noisy examples, after Li, Wang, Zheng and Song (arXiv 2502.16169). */
export const induction = defineBenchmark<InductionShapes, typeof options>({
  name: 'induction',
  version: 6,
  about: {
    label: 'Rule induction',
    summary: 'rule induction from noisy examples',
    example: `Comma lists and ranges make a grid. The same command again resumes, and pays only for what is new:
  rulelab induction --model baseline,baseline-online --dataset caesar --noise_ratio 0,0.1,0.3 --position 0..9`,
    sample: {
      name: 'Sample: what noise does to a forgetful learner',
      model: ['baseline', 'baseline-online'],
      dataset: ['caesar', 'base7'],
      noise_ratio: [0, 0.1, 0.3, 0.5],
      noise_kind: ['dataset', 'placebo'],
      position: [-1, 0, 5, 7],
      limit: 20,
    },
    citation: 'Li, Wang, Zheng and Song, "Patterns Over Principles", arXiv 2502.16169',
  },
  options,
  factors,
  measures: {
    queries: { label: 'Queries' },
    repeatedQueries: { label: 'Repeated queries' },
    codeLength: { label: 'Code length', isMean: true },
    testsPassed: { label: 'Tests passed', isMean: true },
  },
  datasets: datasetStore,
  scripts: { methods: MODES, generators: [] },
  load,
  settings: {
    levels,
    series: (settings, dose) => ({
      ...settings,
      ...(dose ? { queryNoise: undefined } : { noisy: undefined, position: undefined, noiseKind: undefined }),
      types: undefined,
      labels: undefined,
      byRule: undefined,
    }),
    control: (settings) => ({ ...settings, ood: 0 }),
    sampling: (settings) => ({
      temperature: (settings.method ?? METHODS[builtInMode(settings)!]).temperature,
    }),
    script: ({ method }) => method,
  },
  pose(item, settings, random) {
    const drawn = drawExamples(item, settings, random)
    const examples = drawn.map(({ input, output }) => ({ input, output }))
    const testInputs = builtInMode(settings) === 'io' ? inputsOf(item.test) : undefined
    return { drawn, puzzle: { examples, testInputs, hidden: hiddenOf(item, settings) } }
  },
  solve,
  scorer: {
    diagnoses: DIAGNOSES,
    score,
    finalReply: ({ candidates }, { candidate }) => candidates[candidate]!,
    rules: rulesFor,
  },
  key: {
    condition: ({ mode, nTrain, noisy, ood, position, noiseKind, resample }) => ({
      mode,
      nTrain,
      noisy,
      ood,
      position,
      noiseKind,
      resample,
    }),
    stimulus: ({ train }) => train,
    ofItem: settingsOfItem,
    // Without an import, a file can draw only from `lab.random`.
    formerDraws: ({ method, ...rest }) =>
      method && /(?<!from typing )\bimport\b/.test(method.text)
        ? { ...rest, method: { ...method, hasFormerDraws: true } }
        : undefined,
  },
  reference: formats,
  baselines: induceRule,
  preview,
  report: {
    cluster: ({ id }) => (typeof id === 'string' && isConcept(id) ? id : undefined),
    columns: ({ drawn, detail }) => ({
      noisySlots: noisySlotsIn(drawn).join(' '),
      code: detail?.code,
    }),
    forMeasures: ({ entry: { item, notes }, drawn }) => ({
      item: { tests: item.test.map(asPair), ...valuesIn({ rule: notes.function }) },
      own: { examples: drawn.map(asPair), noisySlots: noisySlotsIn(drawn) },
    }),
  },
})

const noisySlotsIn = (drawn: Shown[]): number[] =>
  drawn.flatMap(({ kind }, slot) => (kind === 'noise' || kind === 'placebo' ? slot : []))

const asPair = ({ input, output }: Example): Value => ({ tuple: [input, output] })

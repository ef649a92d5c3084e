import { hashOf } from '../../base/hash.ts'
import { defineBenchmark } from '../../engine/contract/define.ts'
import { repr } from '../../python/value.ts'
import type { Factors } from '../../stats/results.ts'
import { induceRule } from './baseline/answer.ts'
import { datasetStore } from './catalogue.ts'
import { inputsOf } from './check.ts'
import { drawExamples } from './draw.ts'
import { presentation } from './figures/index.ts'
import { NOISE_FACTORS } from './figures/series.ts'
import { ratioOf } from './layouts.ts'
import { load, rulesFor } from './load.ts'
import { builtInMode, METHODS } from './methods/index.ts'
import { settingsOfItem, taskOfItem } from './of-item.ts'
import { options } from './options.ts'
import { preview } from './preview.ts'
import { score } from './score.ts'
import { formats } from './script/formats.ts'
import { scriptWarningOf } from './script/read-row.ts'
import { solve } from './solve.ts'
import type { OwnMethod, InductionShapes } from './types.ts'

const NOT_OF_METHOD = [
  ...NOISE_FACTORS,
  ...'model scoring prompts seed max_tokens reasoning_effort ood_ratio n_train resample noise_warning'.split(
    ' ',
  ),
]

/** Rule induction from noisy examples, after Li, Wang, Zheng and Song (arXiv 2502.16169). */
export const induction = defineBenchmark<InductionShapes, typeof options>({
  name: 'induction',
  version: 4,
  label: 'Rule induction',
  about: 'rule induction from noisy examples',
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
  options,
  load,
  rules: rulesFor,
  presentation,
  formats,
  preview,
  datasets: datasetStore,
  baseline: induceRule,
  factors: ({ mode, nTrain, noisy, ood, position, noiseKind = 'dataset', method, ...settings }) => ({
    mode,
    noise_ratio: ratioOf(noisy, nTrain),
    position,
    noise_kind: noisy === 0 ? null : noiseKind,
    ood_ratio: ratioOf(ood, nTrain),
    n_train: nTrain,
    resample: settings.resample ?? false,
    // An imported run has no templates, and its file may not say.
    noise_warning:
      'system' in settings.templates || settings.factors || settings.noiseWarning !== scriptWarningOf(mode)
        ? settings.noiseWarning
        : undefined,
    rounds: settings.rounds,
    samples: settings.samples,
    good_enough: settings.goodEnough,
    ...(method && methodFactors(method)),
    ...settings.factors,
  }),
  facets: ({ mode, noise_ratio, position, noise_kind, ood_ratio, n_train }) => ({
    mode: String(mode),
    noiseRatio: Number(noise_ratio),
    position: position === null ? null : Number(position),
    noiseKind: noise_kind ? String(noise_kind) : undefined,
    oodRatio: ood_ratio,
    nTrain: n_train,
  }),
  series: ({ noisy: _noisy, position: _position, noiseKind: _kind, ...settings }) => ({
    ...settings,
    types: undefined,
    labels: undefined,
    byRule: undefined,
  }),
  control: (settings) => ({ ...settings, ood: 0 }),
  design: {
    noise: 'noise_ratio',
    kinds: { factor: 'noise_kind', controls: ['placebo', 'drop'] },
    follows(lead, factor) {
      if (lead === 'mode') return !NOT_OF_METHOD.includes(factor)
      // Noise that comes last starts earlier, the more there is of it.
      return factor === 'position' && (lead === 'noise_ratio' || lead === 'n_train')
    },
  },
  citation: 'Li, Wang, Zheng and Song, "Patterns Over Principles", arXiv 2502.16169',
  columns: ({ drawn, detail }) => ({
    noisySlots: drawn
      .flatMap(({ kind }, slot) => (kind === 'noise' || kind === 'placebo' ? slot : []))
      .join(' '),
    code: detail?.code,
    testsPassed: detail?.tests.filter(({ passed }) => passed).length,
  }),
  script: ({ method }) => method,
  sampling: (settings) => ({ temperature: (settings.method ?? METHODS[builtInMode(settings)!]).temperature }),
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
  pose(item, settings, random) {
    const drawn = drawExamples(item, settings, random)
    const examples = drawn.map(({ input, output }) => ({ input, output }))
    return {
      drawn,
      puzzle: { examples, testInputs: builtInMode(settings) === 'io' ? inputsOf(item.test) : undefined },
    }
  },
  solve,
  finalReply: ({ candidates }, { candidate }) => candidates[candidate]!,
  score: (trial, ...rest) =>
    score(
      { ...trial, settings: { ...trial.settings, task: taskOfItem(trial.settings, trial.item) } },
      ...rest,
    ),
})

/** Its options, and a short hash of its text, which tells one edit from another. */
function methodFactors({ text, options: chosen }: OwnMethod): Factors {
  const plain = Object.entries(chosen).map(([name, value]) => [
    name,
    typeof value === 'object' ? Number(repr(value)) : value,
  ])
  return { ...Object.fromEntries(plain), method_version: hashOf(text).slice(0, 6) }
}

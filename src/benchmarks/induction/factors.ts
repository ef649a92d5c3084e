import { levelsOfFile, VERSION_FACTOR } from '../../engine/scripts/options.ts'
import type { Factor } from '../../figures/design.ts'
import type { Factors } from '../../stats/results.ts'
import { ratioOf } from './examples/layouts.ts'
import { referenceWarningOf } from './reference/read.ts'
import type { Settings } from './types.ts'

export const factors: Record<string, Factor> = {
  mode: { label: 'Method', role: 'method' },
  noise_ratio: { label: 'Noise ratio', role: 'dose', unit: '%', phrase: '{} noise' },
  query_noise: { label: 'Lie rate', role: 'dose', unit: '%', phrase: '{} lies', follows: 'mode' },
  // Noise that comes last starts earlier, the more there is of it.
  position: { label: 'Position', role: 'place', follows: ['noise_ratio', 'n_train'], among: 'n_train' },
  noise_kind: {
    label: 'Kind of noise',
    follows: 'noise_ratio',
    controls: ['placebo', 'drop'],
    usual: 'dataset',
    phrase: '{} noise',
    phrases: { placebo: 'the placebo', drop: 'dropped examples' },
  },
  ood_ratio: { label: 'Share out of distribution', unit: '%', phrase: '{} OOD', usual: 0 },
  n_train: { label: 'Number of examples', unit: 'example', follows: 'dataset' },
  resample: { label: 'Resample', phrases: { true: 'resampled', false: 'fixed examples' } },
  noise_warning: {
    label: 'Noise warning',
    phrase: 'warned {}',
    phrases: { 'when-noisy': 'warned when noisy' },
  },
  rounds: { label: 'Rounds', follows: 'mode' },
  samples: { label: 'Samples', follows: 'mode' },
  good_enough: { label: 'Good enough', follows: 'mode' },
  queries: { label: 'Query budget', follows: 'mode', phrase: '{} queries', phrases: { 1: '1 query' } },
  method_version: { ...VERSION_FACTOR, follows: 'mode' },
}

export function levels(settings: Settings): Factors {
  const { mode, nTrain, noisy, ood, position, noiseKind = 'dataset', noiseWarning, method } = settings
  // An imported run has no templates, and its file may not say.
  const isWarningKnown =
    'system' in settings.templates || settings.factors || noiseWarning !== referenceWarningOf(mode)
  return {
    mode,
    noise_ratio: ratioOf(noisy, nTrain),
    position,
    noise_kind: noisy === 0 ? null : noiseKind,
    ood_ratio: ratioOf(ood, nTrain),
    n_train: nTrain,
    resample: settings.resample ?? false,
    noise_warning: isWarningKnown ? noiseWarning : null,
    rounds: settings.rounds,
    samples: settings.samples,
    good_enough: settings.goodEnough,
    queries: settings.queries,
    query_noise: settings.queryNoise,
    ...(method && levelsOfFile(method, 'method_version')),
    ...settings.factors,
  }
}

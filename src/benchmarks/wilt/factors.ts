import { levelsOfFile, VERSION_FACTOR } from '../../engine/scripts/options.ts'
import type { Factor } from '../../figures/design.ts'
import type { Factors } from '../../stats/results.ts'
import type { Settings } from './types.ts'

export const factors: Record<string, Factor> = {
  mode: { label: 'Strategy', role: 'method' },
  lie_rate: { label: 'Lie rate', role: 'dose', unit: '%', phrase: '{} lies' },
  max_tests: { label: 'Number of tests', unit: 'test', follows: 'dataset' },
  swap: {
    label: 'Source of the tests',
    usual: 'default',
    phrase: 'the tests of {}',
    phrases: { default: 'its own tests' },
  },
  method_version: { ...VERSION_FACTOR, label: 'Strategy version', follows: 'mode' },
}

/** A strategy's options and version. */
export const levelsOfStrategy = ({ strategy, factors: imported = {} }: Settings): Factors =>
  strategy ? levelsOfFile(strategy, 'method_version') : imported

export function levels(settings: Settings): Factors {
  const { mode = 'base', lieRate, budget, swap } = settings
  return { mode, lie_rate: lieRate, max_tests: budget, swap: swap?.model, ...levelsOfStrategy(settings) }
}

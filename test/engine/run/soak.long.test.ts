import { expect, it } from 'vitest'
import { COMMON_FAULTS } from '../../../bench/soak/faults.ts'
import { breaches, soak } from '../../../bench/soak/storm.ts'

it.runIf(process.platform === 'linux')(
  'ends a storm of faults and kills with the verdicts of a calm run',
  async () => {
    const rareFaults = ['429 with retry-after', 'insufficient_quota']
    const plan = { seed: 1, trials: 200, processKills: 2, workerKills: 2, rareFaults }
    const result = await soak(plan)
    expect(breaches(plan, result)).toEqual([])
    expect(Object.keys(result.faults)).toEqual(
      expect.arrayContaining([...Object.keys(COMMON_FAULTS), ...rareFaults]),
    )
    expect(result.processKills).toBe(2)
    expect(result.workerKills).toBe(2)
    expect(result.correct).toBeGreaterThan(40)
    expect(result.correct).toBeLessThan(160)
  },
)

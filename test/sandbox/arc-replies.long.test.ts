import { describe, expect, it } from 'vitest'
import { readCandidates, verify } from '../../src/benchmarks/induction/commands/verify.ts'
import { hasPublicData, publicData } from '../support/files.ts'
import { sandbox } from '../support/sandbox.ts'

describe.skipIf(!hasPublicData)('real replies to ARC tasks, with NumPy', () => {
  it.each([
    ['right', 697],
    ['wrong', 500],
  ])('are %s where their authors say so', async (file, count) => {
    const rows = readCandidates(publicData('arc-replies', `${file}.jsonl`))
    const results = await Promise.all(
      rows.map((row, index) => verify(row, index, { scoring: 'standard' }, sandbox)),
    )
    expect(results).toHaveLength(count)
    const misjudged = results.filter(({ status }) => (status === 'pass') !== (file === 'right'))
    expect(misjudged.map(({ id, status, cases }) => `${id} ${cases[0]?.error ?? status}`)).toEqual([])
    expect(
      results.flatMap(({ cases }) => cases).filter(({ missingModule }) => missingModule === 'numpy'),
    ).toEqual([])
  })
})

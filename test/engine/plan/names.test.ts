import { expect, it } from 'vitest'
import { removeStudy } from '../../../src/engine/transfer/remove.ts'
import { listStudies } from '../../../src/store/studies.ts'
import { rulelab } from '../../support/cli.ts'
import { openLab, runSpec } from '../../support/lab.ts'

const ASK = ['questions', '--model', 'baseline', '--limit', 2, '--trials', 1, '--json']
const SPEC = { benchmark: 'questions', model: 'baseline', limit: 2, trials: 1 }

it('makes a second study of the same replies under a new name, and goes on with each by its own', async () => {
  const run = async (...more) => (await rulelab([...ASK, ...more])).json
  const first = await run('--name', 'pilot')
  expect((await run('--name', 'paper', '--dry-run')).continues).toBeNull()
  const second = await run('--name', 'paper')
  expect(second).toMatchObject({ name: 'paper', newCalls: 0, status: 'done' })
  expect(second.study).not.toBe(first.study)
  expect(await run('--name', 'paper')).toMatchObject({ study: second.study })
  expect(await run('--name', 'pilot')).toMatchObject({ study: first.study })
  expect(await run()).toMatchObject({ study: first.study, name: 'pilot' })
})

it('finds the second study after the first is deleted', async () => {
  const lab = openLab()
  const first = await runSpec(lab, { ...SPEC, name: 'pilot' })
  const second = await runSpec(lab, { ...SPEC, name: 'paper' })
  removeStudy(lab.workspace, first.study, false)
  await runSpec(lab, { ...SPEC, name: 'paper' })
  expect(listStudies(lab.workspace).map(({ id }) => id)).toEqual([second.study])
})

it('names a swap apart from its source', async () => {
  const lab = openLab()
  const games = { benchmark: 'wilt', model: 'baseline', single: 1, max_tests: 3 }
  expect((await runSpec(lab, games)).name).toBe('baseline on lite')
  expect((await runSpec(lab, { ...games, swap: 'baseline' })).name).toBe(
    'baseline on lite, with swapped tests',
  )
})

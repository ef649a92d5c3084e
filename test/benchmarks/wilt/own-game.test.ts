import { expect, it, onTestFinished, vi } from 'vitest'
import { PersonGame } from '../../../src/benchmarks/wilt/queries/person-game.ts'
import { ruleStore } from '../../../src/benchmarks/wilt/rule-sets.ts'
import { addDataset, removeDatasets } from '../../../src/engine/contract/dataset-store.ts'
import { scratch, write } from '../../support/files.ts'
import { openLab } from '../../support/lab.ts'
import { sandbox } from '../../support/sandbox.ts'

it("keeps a person's hidden rule when its set is replaced or removed in mid-game", async () => {
  vi.stubEnv('RULELAB_HOME', scratch())
  onTestFinished(() => vi.unstubAllEnvs())
  const add = (rule) => addDataset([ruleStore], write(scratch(), 'mine.txt', rule), { replace: true })
  await add('lambda x, y, z: x < y')
  const game = new PersonGame(openLab().workspace, sandbox).start({ split: 'mine', seed: 0 })
  await add('lambda x, y, z: x > y')
  await game.test('1, 2, 3')
  removeDatasets([ruleStore], ['mine'])
  await game.test('2, 1, 3')
  expect(game.view.tests.map(({ result }) => result)).toEqual([true, false])
  await game.guess('lambda x, y, z: x < y')
  expect(game.view).toBeNull()
})

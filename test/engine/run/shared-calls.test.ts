import { setTimeout as sleep } from 'node:timers/promises'
import { expect, it, vi } from 'vitest'
import { planStudy } from '../../../src/engine/plan/plan.ts'
import { startStudy } from '../../../src/engine/run/start.ts'
import { startBatchServer } from '../../support/batch-server.ts'
import { rulelab, spawnRulelab } from '../../support/cli.ts'
import { write } from '../../support/files.ts'
import { RIGHT, scriptedStudy } from '../../support/induction.ts'
import { finish, openLab } from '../../support/lab.ts'

const PRICE = { input: 0, output: 1000 }
const REPLY = { text: RIGHT, usage: { input: 500, output: 1000 } }

it('pays once for the calls that two processes share, also when the one that sent some is killed', async () => {
  let isStuck = true
  const { server, args } = await scriptedStudy(() => (isStuck ? new Promise(() => {}) : REPLY))
  const sc = (samples) => [...args, '--mode', 'sc', '--samples', samples, '--concurrency', 12]
  const first = spawnRulelab(sc(2))
  await vi.waitUntil(() => server.calls.length === 8, { timeout: 60_000 })
  isStuck = false
  const second = rulelab(sc(3))
  await vi.waitUntil(() => server.calls.length >= 12, { timeout: 60_000 })
  await sleep(300)
  expect(server.calls).toHaveLength(12)

  first.child.kill('SIGKILL')
  expect((await second).json).toMatchObject({ status: 'done', newCalls: 12 })
  expect((await rulelab(sc(2))).json).toMatchObject({ status: 'done', newCalls: 0 })
})

it.each([
  [false, false],
  [false, true],
  [true, false],
  [true, true],
])('sends each shared call once, and enters it in one ledger, with batches %s and %s', async (...batches) => {
  const server = await startBatchServer(() => REPLY)
  const { spec, folder } = await scriptedStudy(() => RIGHT)
  write(folder, 'models.json', JSON.stringify({ gpt: server.entry('openai', { price: PRICE }) }))
  const first = openLab()
  const labs = [first, openLab(first.path)]
  const plans = await Promise.all(
    labs.map((lab, i) => planStudy({ ...spec, mode: 'sc', samples: 2 + i, batch: batches[i] }, lab)),
  )
  const works = await Promise.all(labs.map((lab, i) => startStudy(lab, plans[i], () => {})))
  const results = await Promise.all(works.map((work) => work.ended)).then(() =>
    Promise.all(works.map((work, i) => finish(labs[i], work))),
  )
  expect(results.map(({ status, spent }) => [status, spent.reserved])).toEqual([
    ['done', 0],
    ['done', 0],
  ])
  expect(server.calls.length + server.batched.length).toBe(12)
  expect(results[0].spent.paid + results[1].spent.paid).toBe(12)
})

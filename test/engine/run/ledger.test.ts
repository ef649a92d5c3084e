import { copyFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, it } from 'vitest'
import { estimateResume } from '../../../src/engine/plan/estimate.ts'
import { studySummaries } from '../../../src/engine/results/study-result.ts'
import { resumeStudy } from '../../../src/engine/run/start.ts'
import { importFiles } from '../../../src/engine/transfer/import.ts'
import { resolveModel } from '../../../src/models/resolve.ts'
import { spentBy } from '../../../src/store/ledger.ts'
import { findStudy } from '../../../src/store/studies.ts'
import { fixture, scratch, write } from '../../support/files.ts'
import { finish, openLab, runSpec } from '../../support/lab.ts'
import { failure, startModelServer } from '../../support/model-server.ts'

/** At $10 a million, each of these replies costs a cent, which is also the most that it can. */
const REPLY = { text: '7', usage: { input: 20, output: 1000 } }
const cents = (price) => ({ input: 0, output: 10 * price })

async function setUp(script = () => REPLY, api = 'openai') {
  const server = await startModelServer(script)
  const folder = scratch()
  const setPrice = (price) =>
    write(folder, 'config.json', JSON.stringify({ m: server.entry(api, { price }) }))
  const lab = openLab()
  const spec = { benchmark: 'questions', model: 'm', config_path: setPrice(), limit: 4, max_tokens: 1000 }
  const resume = async (changes = {}) =>
    finish(lab, await resumeStudy(lab, findStudy(lab.workspace), changes, () => {}))
  return { server, lab, setPrice, resume, run: (more) => runSpec(lab, { ...spec, concurrency: 1, ...more }) }
}

it('applies a corrected price to all that was sent, in every figure', async () => {
  const { lab, setPrice, run, resume } = await setUp()
  setPrice(cents(10))
  expect(await run({ budget: 1 })).toMatchObject({ status: 'stopped', spent: { paid: 1 } })

  setPrice(cents(1))
  expect((await estimateResume(lab.workspace, findStudy(lab.workspace))).costAtLimit).toBe(0.1)
  expect(await resume()).toMatchObject({ status: 'done', spent: { paid: 0.2 }, runs: [{ cost: 0.2 }] })
  expect(studySummaries(lab.workspace)).toMatchObject([{ spent: { paid: 0.2 }, spend: { known: 0.2 } }])
})

it('counts against a budget what was sent before the model had a price', async () => {
  const { server, setPrice, run, resume } = await setUp(({ index }) => (index === 7 ? failure(402) : REPLY))
  expect((await run()).spent).toEqual({ paid: 0, reserved: 0, unpriced: ['m'] })
  setPrice(cents(1))
  expect(await resume({ budget: 0.12 })).toMatchObject({
    status: 'stopped',
    spent: { paid: 0.12 },
    scored: 12,
  })
  expect(server.calls).toHaveLength(13)
})

it('charges a wider study only for what it sent', async () => {
  const { setPrice, run } = await setUp()
  setPrice(cents(1))
  await run({ limit: 2 })
  expect(await run({ budget: 0.1 })).toMatchObject({
    status: 'done',
    spent: { paid: 0.1 },
    runs: [{ cost: 0.2 }],
  })
})

it.each([
  ['anthropic', { input: 10, output: 0 }, 100 * 10 + 800 * 1 + 100 * 12.5],
  ['anthropic', { input: 10, output: 0, cache_read: 2, cache_write: 20 }, 100 * 10 + 800 * 2 + 100 * 20],
  ['openai', { input: 10, output: 0, cache_read: 5 }, 200 * 10 + 800 * 5],
  ['openai', { input: 10, output: 0 }, 1000 * 10],
])("prices the cache's reads and writes on %s at %j", async (api, price, millionths) => {
  const usage = { input: 1000, output: 1, cachedInput: 800, cacheWrite: api === 'anthropic' ? 100 : 0 }
  const { setPrice, run } = await setUp(() => ({ text: '7', usage }), api)
  setPrice(price)
  const { spent, runs } = await run({ limit: 1, repeats: 1 })
  expect([spent.paid, runs[0].cost]).toEqual([millionths / 1e6, millionths / 1e6])
})

it("gives Claude's cache its own rates behind a gateway too", () => {
  const entry = {
    model: 'anthropic/claude-x',
    base_url: 'http://127.0.0.1:1/v1',
    price: { input: 4, output: 8 },
  }
  const configPath = write(scratch(), 'config.json', JSON.stringify({ m: entry }))
  expect(resolveModel('m', { configPath }).price).toMatchObject({ cache_read: 0.4, cache_write: 5 })
})

it('keeps a budget when every byte of every prompt is written to the cache', async () => {
  const written = ({ prompt }) => Buffer.byteLength(prompt) + 80
  const script = (call) => ({
    text: '7',
    usage: { input: written(call), cacheWrite: written(call), output: 0 },
  })
  const { setPrice, run } = await setUp(script, 'anthropic')
  setPrice({ input: 100, output: 0 })
  const { status, spent } = await run({ budget: 0.3, concurrency: 25 })
  expect(status).toBe('stopped')
  expect(spent.paid).toBeGreaterThan(0.2)
  expect(spent.paid).toBeLessThanOrEqual(0.3)
})

function released(change = '') {
  const path = join(scratch(), 'released.db')
  copyFileSync(fixture('workspaces', 'format-1.db'), path)
  const database = new DatabaseSync(path)
  const paid = database.prepare('SELECT study, paid / 1e9 AS paid FROM spending').all()
  database.exec(change)
  database.close()
  return { path, paid }
}

it("finds the tokens behind a released workspace's dollars, so that a price applies to them too", () => {
  const { path, paid } = released('DELETE FROM spending; UPDATE study_runs SET price = NULL')
  const { workspace } = openLab(path)
  expect(spentBy(workspace, paid[0].study)).toMatchObject({ paid: 0, unpriced: ['gpt-4o-mini'] })
  workspace.run('UPDATE study_runs SET price = ?', JSON.stringify({ input: 0.15, output: 0.6 }))
  expect(paid.map(({ study }) => ({ study, paid: spentBy(workspace, study).paid }))).toEqual(paid)
})

it('carries over the dollars that no stored call explains, and merges them once', async () => {
  const { path, paid } = released('UPDATE spending SET paid = paid + 1e9, reserved = 5e8')
  const lab = openLab()
  for (const _ of [1, 2]) await importFiles(lab.path, { paths: [path], scoring: 'standard' })
  for (const one of paid)
    expect(spentBy(lab.workspace, one.study)).toEqual({
      paid: expect.closeTo(one.paid + 1, 9),
      reserved: 0.5,
    })
})

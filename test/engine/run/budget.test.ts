import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, it, vi } from 'vitest'
import { forTerminal } from '../../../src/base/terms.ts'
import { estimateSpec } from '../../../src/engine/plan/estimate.ts'
import { planStudy } from '../../../src/engine/plan/plan.ts'
import { resumeStudy, startStudy } from '../../../src/engine/run/start.ts'
import { importFiles } from '../../../src/engine/transfer/import.ts'
import { findStudy } from '../../../src/store/studies.ts'
import { rulelab, spawnRulelab } from '../../support/cli.ts'
import { scratch, write } from '../../support/files.ts'
import { finish, openLab, runSpec } from '../../support/lab.ts'
import { failure, startModelServer } from '../../support/model-server.ts'

/** With a limit of 1,000 tokens, a call costs a cent at most. */
const PRICE = { input: 0, output: 10 }
const reply = (output) => ({ text: '7', usage: { input: 20, output } })
const configOf = (entries) => write(scratch(), 'config.json', JSON.stringify(entries))
const specOf = (server, more) => ({
  benchmark: 'questions',
  model: 'a,b',
  config_path: configOf({
    a: server.entry('openai', { price: PRICE }),
    b: server.entry('anthropic', { price: PRICE }),
  }),
  limit: 4,
  max_tokens: 1000,
  concurrency: 25,
  ...more,
})

it('never overshoots, though every reply of two models runs to its limit with many in flight', async () => {
  const server = await startModelServer(() => sleep(20, reply(1000)))
  const lab = openLab()
  const stopped = await runSpec(lab, specOf(server, { budget: 0.075 }))
  expect(server.calls).toHaveLength(7)
  expect(stopped).toMatchObject({
    status: 'stopped',
    scored: 7,
    failed: 0,
    spent: { paid: 0.07, reserved: 0 },
  })
  expect((await runSpec(lab, specOf(server, { budget: 0.075 }))).newCalls).toBe(0)
  const resumed = await resumeStudy(lab, findStudy(lab.workspace), { budget: 0.4 }, () => {})
  expect(await finish(lab, resumed)).toMatchObject({ status: 'done', newCalls: 33 })
})

describe('a study that its budget has stopped', () => {
  async function stopped() {
    const server = await startModelServer(() => reply(1000))
    const lab = openLab()
    const spec = specOf(server, { model: 'a', limit: 2 })
    const { study } = await runSpec(lab, { ...spec, budget: 0.03 })
    const inApp = async (more) => {
      const plan = { ...(await planStudy({ ...spec, ...more }, lab)), keepsScoring: true }
      return finish(lab, await startStudy(lab, plan, () => {}))
    }
    const state = () => [findStudy(lab.workspace, study).spec.budget, server.calls.length]
    return { lab, spec, study, inApp, state }
  }

  it('keeps that budget when its grid is asked for with none, or with another', async () => {
    const { lab, spec, study, inApp, state } = await stopped()
    expect((await runSpec(lab, spec)).notices.join()).toContain('keeps its budget of $0.03')
    expect(await inApp({})).toMatchObject({ study, status: 'stopped' })
    for (const budget of [1, 0.01, 'none']) {
      const advice = `rulelab resume ${study} --budget ${budget}`
      await expect(runSpec(lab, { ...spec, budget })).rejects.toThrow(advice)
      await expect(inApp({ budget })).rejects.toThrow(advice)
      expect(forTerminal((await estimateSpec(lab.path, { ...spec, budget })).notices.join())).toContain(
        advice,
      )
    }
    expect(state()).toEqual([0.03, 3])
  })

  it('is finished by a second study only under a budget that was given to that one', async () => {
    const { lab, spec, study, inApp, state } = await stopped()
    for (const more of [{ name: 'second' }, { scoring: 'reference' }])
      await expect(inApp(more)).rejects.toThrow('Give this second study one of its own')
    expect(await inApp({ name: 'second', budget: 0.02 })).toMatchObject({ spent: { paid: 0.02 } })
    expect(await inApp({ name: 'second' })).toMatchObject({ newCalls: 0 })
    expect(await inApp({ name: 'third', budget: 'none' })).toMatchObject({ status: 'done' })
    expect(await runSpec(lab, { ...spec, budget: 5 })).toMatchObject({ study, spent: { paid: 0.03 } })
    expect(state()).toEqual([0.03, 10])
  })

  it('keeps it through an import, and through a resume that may mean another study', async () => {
    const { lab, spec, state } = await stopped()
    const other = openLab()
    await runSpec(other, { ...spec, budget: 0 })
    const { notices } = await importFiles(lab.path, { paths: [other.path] })
    expect(notices.join()).toContain('a budget of $0. Here it keeps that of $0.03')
    await runSpec(lab, { ...spec, seed: 1, budget: 0 })
    expect(await rulelab(['resume', '--budget', 1, '--workspace', lab.path])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Name the one whose budget is to change'),
    })
    expect(state()).toEqual([0.03, 3])
  })
})

it('spends again what short replies give back', async () => {
  const server = await startModelServer(() => reply(10))
  expect(await runSpec(openLab(), specOf(server, { budget: 0.02 }))).toMatchObject({
    status: 'done',
    spent: { paid: 0.004 },
  })
  expect(server.peakInFlight).toBeLessThanOrEqual(2)
})

it('holds the price of a lost reply, but not that of a refused request', async () => {
  const faults = [{ reset: true }, { status: 200, body: '<html>' }, failure(429), failure(500)]
  const server = await startModelServer(({ index }) => faults[index] ?? reply(100))
  const { spent } = await runSpec(openLab(), specOf(server, { model: 'a', limit: 1, budget: 1 }))
  expect(spent).toEqual({ paid: 0.005, reserved: 0.02 })
})

it('counts the calls that kill -9 cut off, and refuses a model without a price', async () => {
  let isStuck = true
  const server = await startModelServer(() => (isStuck ? new Promise(() => {}) : reply(1000)))
  const config = configOf({ priced: server.entry('openai', { price: PRICE }), unpriced: server.entry() })
  const command = (model) => [
    'questions',
    '--model',
    model,
    '--config_path',
    config,
    '--max_tokens',
    1000,
    '--budget',
    0.06,
  ]
  expect(await rulelab(command('unpriced'))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('price of unpriced is unknown'),
  })

  const first = spawnRulelab(command('priced'))
  await vi.waitUntil(() => server.calls.length === 4, { timeout: 60_000 })
  first.child.kill('SIGKILL')
  await first.done
  isStuck = false
  expect(await rulelab(['resume', '--json'])).toMatchObject({
    code: 3,
    json: { spent: { paid: 0.02, reserved: 0.04 } },
    stderr: expect.stringMatching(/The budget of \$0\.06 is used up[^]*To go on: .*resume \w+ --budget USD/),
  })
  expect((await rulelab(['resume', '--budget', 0.1, '--json'])).json.newCalls).toBe(4)
  expect(server.calls).toHaveLength(10)
})

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { estimateSpec } from '../../../src/engine/plan/estimate.ts'
import { TimesLeft } from '../../../src/engine/results/progress.ts'
import { removeStudy } from '../../../src/engine/transfer/remove.ts'
import { costOf, listedPrice } from '../../../src/models/prices.ts'
import { rulelab, testHome } from '../../support/cli.ts'
import { jsonLines, write } from '../../support/files.ts'
import { fenced, reverseRows, RIGHT, scriptedStudy, WRONG } from '../../support/induction.ts'
import { openLab, runSpec } from '../../support/lab.ts'
import { failure } from '../../support/model-server.ts'

const price = { input: 1, output: 10 }

it.each([
  ['fewest', 0, `${RIGHT}\nNO FEEDBACK`],
  ['most', 1, WRONG],
])('foresees the %s calls that each method makes', async (_, end, reply) => {
  const { spec, server } = await scriptedStudy(() => reply, { rows: 1 })
  const lab = openLab()
  for (const mode of ['base', 'cot', 'sc', 'sr', 'hr', 'srr']) {
    const study = { ...spec, mode, rounds: 4, samples: 2 }
    const [{ calls }, before] = [await estimateSpec(lab.path, study), server.calls.length]
    await runSpec(lab, study)
    expect([mode, server.calls.length - before]).toEqual([mode, calls[end]])
  }
})

it.each([
  ['seeds', { seed: '0..3' }, 16, 4],
  ['repeats, for each of two models', { repeats: 3, model: 'gpt,claude' }, 24, 8],
  ['samples', { mode: 'sc', samples: 3, temperature: 0 }, 12, 4],
  ['one of two temperatures', { seed: '0,1', temperature: '0,0.7' }, 8, 4],
  ['noise that each seed draws anew', { seed: '0,1', noise_ratio: '0,0.3', position: -1 }, 16, 12],
  ['runs that share their calls', { noise_ratio: 0.3, noise_warning: 'always,when-noisy' }, 4, 4],
  ['a baseline', { seed: '0,1', model: 'baseline' }, 0, 0],
])(
  'counts the identical requests at temperature 0 that the server gets: %s',
  async (_, more, requests, different) => {
    const { spec, server } = await scriptedStudy(() => RIGHT)
    const lab = openLab()
    const { atTemperatureZero } = await estimateSpec(lab.path, { ...spec, ...more })
    expect(atTemperatureZero).toEqual({ requests, different, isSample: false })
    await runSpec(lab, { ...spec, ...more })
    const sent = server.calls
      .filter(({ body }) => body.temperature === 0)
      .map(({ body }) => JSON.stringify(body))
    expect([sent.length, new Set(sent).size]).toEqual([requests, different])
  },
)

it('words the identical requests while there is something to pay, and a sample as one', async () => {
  const { args } = await scriptedStudy(() => RIGHT)
  const said = async (...flags) =>
    (await rulelab([...args.filter((arg) => arg !== '--json'), ...flags])).stdout
  expect(await said('--dry-run')).not.toContain('identical')
  expect(await said('--dry-run', '--seed', '0,1')).toContain('4 of the 8 opening requests are identical')
  expect(await said('--dry-run', '--seed', '0..5', '--repeats', 1000)).toContain(
    '9,998 of a sample of 10,000',
  )
  await said('--seed', '0,1')
  expect(await said('--dry-run', '--seed', '0,1')).not.toContain('identical')
})

it('leaves out the calls of a half-done trial, and measures replies once it has some', async () => {
  const { spec } = await scriptedStudy(
    ({ index }) => (index === 5 ? failure(400) : { text: RIGHT, usage: { input: 400, output: 50 } }),
    { rows: 2, entry: { price } },
  )
  const lab = openLab()
  const study = { ...spec, mode: 'sc', samples: 3 }
  expect((await estimateSpec(lab.path, study)).models).toMatchObject([{ calls: [6, 6], measured: false }])
  await runSpec(lab, study)
  const left = await estimateSpec(lab.path, study)
  expect(left).toMatchObject({ storedTrials: 1, calls: [1, 1], outputTokens: [50, 50] })
  expect(left.cost[0]).toBeCloseTo((left.inputTokens[0] + 500) / 1e6, 9)
  expect((await runSpec(lab, study)).newCalls).toBe(1)
  expect((await estimateSpec(lab.path, { ...study, fresh: true })).calls).toEqual([6, 6])
})

it('finds the calls that another dataset paid for, and a purge leaves them to it', async () => {
  const { spec, folder } = await scriptedStudy(() => fenced('return x'), { rows: 3 })
  const lab = openLab()
  const first = await runSpec(lab, spec)
  const overlapping = { ...spec, data_path: write(folder, 'two.jsonl', jsonLines(reverseRows(2))) }
  expect(await estimateSpec(lab.path, overlapping)).toMatchObject({ calls: [0, 0], cost: [0, 0] })
  const second = await runSpec(lab, overlapping)

  expect(removeStudy(lab.workspace, first.study, true)).toEqual({ purgedCalls: 1, sharedRuns: 0 })
  expect((await estimateSpec(lab.path, spec)).calls).toEqual([1, 1])
  expect(removeStudy(lab.workspace, second.study, true)).toEqual({ purgedCalls: 2, sharedRuns: 0 })
  expect((await estimateSpec(lab.path, spec)).calls).toEqual([3, 3])
})

it('does not purge calls that a stopped study has yet to draw on', async () => {
  const { spec, folder } = await scriptedStudy(() => RIGHT, { rows: 3 })
  const lab = openLab()
  const first = await runSpec(lab, spec)
  const overlapping = { ...spec, data_path: write(folder, 'two.jsonl', jsonLines(reverseRows(2))) }
  const second = await runSpec(lab, overlapping)
  lab.workspace.run('DELETE FROM trials WHERE run = ?', second.runs[0].id)
  expect(removeStudy(lab.workspace, first.study, true)).toEqual({ purgedCalls: 0, sharedRuns: 1 })
  expect((await runSpec(lab, overlapping)).newCalls).toBe(0)
})

it("takes a listed price only at the provider's own address, and never makes an unknown one zero", async () => {
  const at = (endpoint, model = 'gpt-4o-mini') => listedPrice({ endpoint, model })
  expect(await at('https://api.openai.com/v1')).toEqual({
    input: 0.15,
    output: 0.6,
    cache_read: 0.075,
    batch: 0.5,
  })
  expect(await at('https://api.anthropic.com', 'claude-haiku-4-5')).toMatchObject({
    input: 1,
    cache_read: 0.1,
    cache_write: 1.25,
  })
  expect(await at('https://api.openai.com/v1', 'no-such-model')).toBeNull()
  expect(await at('https://proxy.example/v1')).toBeNull()
  expect([
    costOf(null, { input: 0, output: 0 }),
    costOf(price, null),
    costOf({ input: 0, output: 0 }, null),
  ]).toEqual([null, null, 0])
})

it('spends and stores nothing in a dry run', async () => {
  const { args, server, folder } = await scriptedStudy(() => RIGHT, { model: 'gpt,baseline' })
  const { json } = await rulelab([...args, '--dry_run', '--output_path', join(folder, 'out')])
  expect(json).toMatchObject({
    dryRun: true,
    calls: [8, 8],
    cost: null,
    models: [{ cost: null }, { cost: [0, 0] }],
  })
  expect(server.calls).toEqual([])
  expect([join(testHome(), 'workspace.db'), join(folder, 'out')].filter(existsSync)).toEqual([])
})

it('tells the time left from progress since the study last started', () => {
  const clock = new TimesLeft()
  const see = (seconds, scored, status: any = 'running') =>
    clock.observe('s', { status, scored, planned: 100, failed: 0 }, seconds * 1000)
  expect([see(0, 10), see(10, 20), see(20, 20)]).toEqual([undefined, 80, 160])
  expect([see(30, 20, 'stopped'), see(90, 20), see(100, 60)]).toEqual([undefined, undefined, 10])
})

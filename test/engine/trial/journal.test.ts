import { readFileSync, writeFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { Random } from '../../../src/base/random.ts'
import { planStudy } from '../../../src/engine/plan/plan.ts'
import { compareRuns } from '../../../src/engine/results/compare-runs.ts'
import { resumeStudy, startStudy } from '../../../src/engine/run/start.ts'
import { callKey } from '../../../src/engine/trial/trial-journal.ts'
import { findStudy } from '../../../src/store/studies.ts'
import { jsonLines, write } from '../../support/files.ts'
import { readPrompt, reverseRows, RIGHT, scriptedStudy, WRONG } from '../../support/induction.ts'
import { openLab, runSpec } from '../../support/lab.ts'
import { failure } from '../../support/model-server.ts'

it('keeps its keys and its draws, which stored calls depend on', async () => {
  const scope = {
    model: { endpoint: 'https://example.org/v1', model: 'm' },
    condition: { mode: 'base' },
    stimulus: 'ab',
    seed: 0,
    repeat: 1,
    generation: 0,
  }
  expect(
    callKey(scope, 'answer', { messages: [{ role: 'user', content: 'Hi' }], temperature: 0 }),
  ).toMatchInlineSnapshot(`"a779ce61c186ea84b1d6c628f4c4f5bf86406796f0130424236eb00b01195ca9"`)
  expect(new Random(0, 'pose').shuffle([0, 1, 2, 3, 4, 5]).join()).toMatchInlineSnapshot(`"3,0,4,1,5,2"`)

  const lab = openLab()
  await runSpec(lab, {
    benchmark: 'induction',
    model: 'baseline',
    dataset: 'caesar',
    limit: 1,
    noise_ratio: 0.2,
    position: -1,
  })
  expect(lab.workspace.get('SELECT key FROM calls').key).toMatchInlineSnapshot(
    `"795a1b34a96edd2c96cb187f96b897a1ca70f1f0ee19889b5f591efa4caf0852"`,
  )
})

it('pays only for what is new in a wider grid, a higher limit or more repeats', async () => {
  const { spec } = await scriptedStudy(() => RIGHT)
  const lab = openLab()
  const newCalls = async (changes) => (await runSpec(lab, { ...spec, ...changes })).newCalls
  expect(await newCalls({ limit: 2 })).toBe(2)
  expect(await newCalls({})).toBe(2)
  expect(await newCalls({ noise_ratio: '0,0.1' })).toBe(4)
  expect(await newCalls({ noise_ratio: 0.1, position: 9 })).toBe(0)
  expect(await newCalls({ repeats: 2 })).toBe(4)
  expect((await runSpec(lab, { ...spec, limit: 1 })).runs).toMatchObject([{ trials: 1, calls: 1 }])
})

it('pays nothing for another scoring, limits, price, name or path, or for changed tests', async () => {
  const { spec, server, folder } = await scriptedStudy(() => RIGHT)
  const noisy = { ...spec, noise_ratio: 0.2, position: -1 }
  const lab = openLab()
  await runSpec(lab, noisy)
  const renamed = { other: server.entry('openai', { model: 'first', price: { input: 1, output: 2 } }) }
  const retested = reverseRows(4)
    .toReversed()
    .map((row) => ({ ...row, test: [{ input: [1, 2], output: [0] }] }))
  for (const changes of [
    { scoring: 'reference', n_test: 3, concurrency: 1 },
    { model: 'other', config_path: write(folder, 'other.json', JSON.stringify(renamed)) },
  ]) {
    expect(await runSpec(lab, { ...noisy, ...changes })).toMatchObject({
      newCalls: 0,
      runs: [{ correct: 4 }],
    })
  }
  const data_path = write(folder, 'moved.jsonl', jsonLines(retested))
  expect(await runSpec(lab, { ...noisy, data_path })).toMatchObject({
    newCalls: 0,
    runs: [{ trials: 4, correct: 0 }],
  })
})

it('pays once for an item that two datasets of one study share', async () => {
  const { spec, data, folder, server } = await scriptedStudy(() => RIGHT)
  const data_path = [data, write(folder, 'longer.jsonl', jsonLines(reverseRows(5)))]
  const lab = openLab()
  const { runs } = await runSpec(lab, { ...spec, data_path })
  expect(server.calls).toHaveLength(5)
  expect(compareRuns(lab.workspace, runs[0].id, runs[1].id).pairs).toBe(4)
})

it('takes new samples with fresh, keeps the old ones, and goes on with an interrupted fresh start', async () => {
  let script = () => RIGHT
  const { spec } = await scriptedStudy((call) => script(call))
  const lab = openLab()
  const old = await runSpec(lab, spec)

  script = ({ prompt }) => (readPrompt(prompt).row === 0 ? failure(400) : WRONG)
  const fresh = await runSpec(lab, { ...spec, fresh: true })
  expect(fresh).toMatchObject({ status: 'stopped', newCalls: 3 })
  script = () => WRONG
  expect(await runSpec(lab, { ...spec, fresh: true })).toMatchObject({
    study: fresh.study,
    status: 'done',
    newCalls: 1,
  })
  expect(await runSpec(lab, spec)).toMatchObject({ study: fresh.study, newCalls: 0 })
  expect(compareRuns(lab.workspace, old.runs[0].id, fresh.runs[0].id)).toMatchObject({ onlyFirst: 4 })
  expect((await runSpec(lab, { ...spec, fresh: true })).newCalls).toBe(4)
})

it('stops a model that is out of quota, and lets the other finish', async () => {
  const { spec } = await scriptedStudy(
    ({ api }) => (api === 'openai' ? failure(429, 'No credit', { code: 'insufficient_quota' }) : RIGHT),
    { model: 'gpt,claude' },
  )
  const { status, message, runs } = await runSpec(openLab(), spec)
  expect([status, message]).toEqual(['stopped', expect.stringContaining('No credit')])
  expect(runs).toMatchObject([{ trials: 0, accuracy: null, interval: null }, { correct: 4 }])
})

it('refuses to resume with a name that now means another model', async () => {
  const { spec, config } = await scriptedStudy(() => failure(400))
  const lab = openLab()
  await runSpec(lab, spec)
  writeFileSync(config, readFileSync(config, 'utf8').replace('"first"', '"newer"'))
  await expect(resumeStudy(lab, findStudy(lab.workspace), {}, () => {})).rejects.toThrow(/now means newer/)
})

it('refuses a study that shares a run with one that is running, and stores nothing of it', async () => {
  const gate = Promise.withResolvers()
  const { spec } = await scriptedStudy(() => gate.promise)
  const lab = openLab()
  const work = await startStudy(lab, await planStudy(spec, lab), () => {})
  await expect(runSpec(openLab(lab.path), { ...spec, noise_ratio: '0,0.1' })).rejects.toThrow(/shares calls/)
  expect(lab.workspace.all('SELECT id FROM studies')).toHaveLength(1)
  gate.resolve(RIGHT)
  expect((await work.ended).status).toBe('done')
})

it('says so when two runs share no item', async () => {
  const lab = openLab()
  const { runs } = await runSpec(lab, {
    benchmark: 'induction',
    model: 'baseline',
    dataset: 'base7,atbash',
    limit: 1,
  })
  expect(() => compareRuns(lab.workspace, runs[0].id, runs[1].id)).toThrow(
    /share no item.*base7 \(bundled.*atbash/,
  )
})

it('keeps keys out of the workspace', async () => {
  const { spec } = await scriptedStudy(
    ({ index, headers }) => (index === 0 ? failure(400, headers.authorization) : RIGHT),
    {
      entry: { api_key: 'sk-very-secret-value' },
    },
  )
  const lab = openLab()
  await runSpec(lab, spec)
  const bytes = [lab.path, `${lab.path}-wal`].map((path) => readFileSync(path, 'latin1')).join('')
  expect(bytes).toContain('Bearer')
  expect(bytes).not.toContain('very-secret')
})

it('reuses the calls of a fresh start for a dataset that has grown', async () => {
  const { spec, folder } = await scriptedStudy(() => RIGHT)
  const lab = openLab()
  await runSpec(lab, { ...spec, fresh: true })
  const data_path = write(folder, 'grown.jsonl', jsonLines(reverseRows(5)))
  expect((await runSpec(lab, { ...spec, data_path })).newCalls).toBe(1)
})

it('compares all the trials of two runs, whatever a later pilot took of them', async () => {
  const { spec } = await scriptedStudy(() => RIGHT)
  const lab = openLab()
  const { runs } = await runSpec(lab, { ...spec, noise_ratio: '0,0.1' })
  await runSpec(lab, { ...spec, noise_ratio: '0,0.1,0.3', limit: 1 })
  expect(compareRuns(lab.workspace, runs[0].id, runs[1].id).pairs).toBe(4)
})

import { copyFileSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { describe, expect, it } from 'vitest'
import { estimateResume, estimateSpec } from '../../../src/engine/plan/estimate.ts'
import { planStudy } from '../../../src/engine/plan/plan.ts'
import { studyResult } from '../../../src/engine/results/study-result.ts'
import { resumeStudy, startStudy } from '../../../src/engine/run/start.ts'
import { importFiles } from '../../../src/engine/transfer/import.ts'
import { decide } from '../../../src/engine/trial/verdict.ts'
import { countBatched, parkCall, placeCall, saveBatch } from '../../../src/store/batches.ts'
import { ledgerOf } from '../../../src/store/ledger.ts'
import { findStudy } from '../../../src/store/studies.ts'
import { rulelab } from '../../support/cli.ts'
import { jsonLines, scratch, write } from '../../support/files.ts'
import {
  failsWhenLastIsNoisy,
  readPrompt,
  reverseRows,
  RIGHT,
  scriptedStudy,
  WRONG,
} from '../../support/induction.ts'
import { finish, openLab, runSpec } from '../../support/lab.ts'
import { failure } from '../../support/model-server.ts'
import { guess } from '../../support/wilt.ts'

const merge = (lab, sources, options = {}) =>
  importFiles(lab.path, { paths: sources.map((one) => one.path ?? one), scoring: 'standard', ...options })
const resultIn = ({ workspace }, id?) => studyResult(workspace, findStudy(workspace, id))
const filesIn = (folder) =>
  readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'base64')])

function contentOf({ workspace }) {
  const tables = workspace.all("SELECT name FROM sqlite_schema WHERE type = 'table'")
  return tables.map(({ name }) =>
    workspace.all(`SELECT * FROM ${name}`).map((row) => ({ ...row, used_at: 0 })),
  )
}

async function labWith(spec) {
  const lab = openLab()
  await runSpec(lab, spec)
  return lab
}

it('merges three shards into the whole study, and pays for no call twice', async () => {
  const { server, folder, args } = await scriptedStudy(
    (call) => (readPrompt(call.prompt).row % 3 === 0 ? WRONG : failsWhenLastIsNoisy(call)),
    { rows: 7, entry: { price: { input: 1, output: 2 } } },
  )
  // Other items, but the same examples: their calls are those of the first file.
  const twins = reverseRows(7)
    .toReversed()
    .map((row) => ({ ...row, test: row.test.slice(1) }))
  const grid = [
    ...args,
    '--data_path',
    write(folder, 'twins.jsonl', jsonLines(twins)),
    '--mode',
    'base,sr',
    '--noise_ratio',
    '0,0.1',
  ]
  const at = (name) => ['--workspace', join(folder, `${name}.db`)]
  const { newCalls, ...whole } = (await rulelab([...grid, ...at('whole')])).json
  server.calls.length = 0

  const output = ['--output_path', join(folder, 'outputs')]
  const shards = await Promise.all(
    [0, 1, 2].map((i) => rulelab([...grid, '--shard', `${i}/3`, ...output, ...at(`shards/${i}`)])),
  )
  expect(shards).toMatchObject(
    [0, 1, 2].map((index) => ({
      code: 0,
      json: { status: 'done', shard: { index, count: 3, study: whole.study } },
    })),
  )
  expect(shards.map(({ json }) => json.runs[0].planned)).toEqual([3, 2, 2])
  expect(server.calls).toHaveLength(newCalls)
  expect(readdirSync(output[1])).toEqual(['shard-0-of-3', 'shard-1-of-3', 'shard-2-of-3'])
  expect((await rulelab(['report', ...at('shards/1')])).stdout).toContain(
    `only shard 1/3 of study ${whole.study}`,
  )

  const partial = await rulelab(['import', '--json', join(folder, 'shards/2.db'), ...at('merged')])
  expect(partial).toMatchObject({ code: 0, json: { study: whole.study, status: 'stopped', added: 16 } })
  expect(partial.stderr).toContain('has 16 of its 56 trials')
  const merged = await rulelab(['import', '--json', join(folder, 'shards'), ...at('merged')])
  expect(merged.json).toEqual({ ...whole, studies: [whole.study], added: 40, conflicts: 0, skipped: [] })
  expect((await rulelab([...grid, ...at('merged')])).json).toMatchObject({ ...whole, newCalls: 0 })
  expect(server.calls).toHaveLength(newCalls)
})

describe('a shard', () => {
  it.each([
    { benchmark: 'wilt', split: 'lite', limit: 4 },
    { benchmark: 'questions', dataset: 'starter', limit: 4, repeats: 2 },
  ])('of $benchmark that is missing is all that the whole study then pays for', async (options) => {
    const { server, config } = await scriptedStudy(() => guess('x < y'))
    const spec = { ...options, model: 'gpt', config_path: config }
    const { newCalls, ...whole } = await runSpec(openLab(), spec)
    const lab = openLab()
    await merge(lab, [await labWith({ ...spec, shard: '1/2' })])
    expect(await runSpec(lab, spec)).toEqual({ ...whole, newCalls: newCalls / 2 })
    expect(server.calls).toHaveLength(2 * newCalls)
  })

  it('keeps to its share in a dry run and a resume, and may have none', async () => {
    let isDown = true
    const { spec } = await scriptedStudy(() => (isDown ? failure(401) : RIGHT), { rows: 5 })
    const lab = openLab()
    const share = { trials: 2, calls: [2, 2] }
    expect(await estimateSpec(lab.path, { ...spec, shard: '1/2' })).toMatchObject(share)
    expect(await runSpec(lab, { ...spec, shard: '1/2' })).toMatchObject({ status: 'stopped', planned: 2 })
    const study = findStudy(lab.workspace)
    expect(await estimateResume(lab.workspace, study)).toMatchObject(share)
    isDown = false
    expect(await finish(lab, await resumeStudy(lab, study, {}, () => {}))).toMatchObject({
      status: 'done',
      newCalls: 2,
    })
    expect(await runSpec(lab, { ...spec, shard: '7/8' })).toMatchObject({ status: 'done', planned: 0 })
  })

  it('runs beside another in one workspace, on one fresh sample', async () => {
    const gate = Promise.withResolvers()
    const { spec, server } = await scriptedStudy(() => gate.promise)
    const lab = openLab()
    const start = async (shard) =>
      startStudy(lab, await planStudy({ ...spec, shard, fresh: true }, lab), () => {})
    const works = [await start('0/2'), await start('1/2')]
    await expect(start('1/2')).rejects.toThrow(/already running/)
    await expect(start(undefined)).rejects.toThrow(/shares calls with this one/)
    gate.resolve(RIGHT)
    const [first, second] = await Promise.all(works.map((work) => finish(lab, work)))
    expect([first, second]).toMatchObject(
      [0, 1].map((i) => ({ status: 'done', name: `gpt on reverse, shard ${i}/2` })),
    )
    expect(await runSpec(lab, spec)).toMatchObject({ study: first.shard.study, scored: 4, newCalls: 0 })
    expect(server.calls).toHaveLength(4)
  })

  it.each(['3/3', '0/0', '1', '-1/3', 'a/b', '0/99999', 0.5])('cannot be %s', async (shard) => {
    await expect(planStudy({ benchmark: 'wilt', model: 'baseline', shard }, openLab())).rejects.toThrow(
      /shard.*I from 0/,
    )
  })
})

describe('merging', () => {
  it('reads a leftover log whole, changes no source, and adds nothing the second time', async () => {
    const { spec } = await scriptedStudy(() => RIGHT, { entry: { price: { input: 1, output: 2 } } })
    const shards = [
      await labWith({ ...spec, shard: '0/2', budget: 1 }),
      await labWith({ ...spec, shard: '1/2', budget: 1 }),
    ]
    // Still open, so all that they hold is in their logs, as after a kill.
    const folder = scratch()
    for (const [i, { path }] of shards.entries())
      for (const part of ['', '-wal', '-shm']) copyFileSync(path + part, join(folder, `part${i}${part}`))
    const before = filesIn(folder)

    const lab = openLab()
    expect(
      (
        await merge(
          lab,
          before.map(([name]) => join(folder, name)),
        )
      ).added,
    ).toBe(4)
    expect(filesIn(folder)).toEqual(before)
    const study = findStudy(lab.workspace)
    const paid = shards.map(({ workspace }) => ledgerOf(workspace, findStudy(workspace).id).paid)
    expect(paid[0]).toBeGreaterThan(0)
    expect([ledgerOf(lab.workspace, study.id).paid, study.spec.budget]).toEqual([paid[0] + paid[1], 2])

    const content = contentOf(lab)
    const detour = openLab()
    await merge(detour, [lab, shards[0]])
    expect((await merge(lab, [folder, detour])).added).toBe(0)
    expect(contentOf(lab)).toEqual(content)
  })

  it('prefers an answer to a failure, with the replies that it came from', async () => {
    const { spec } = await scriptedStudy(({ index }) => [WRONG, failure(400)][index] ?? RIGHT, { rows: 1 })
    const [failed, answered] = [
      await labWith({ ...spec, mode: 'sr' }),
      await labWith({ ...spec, mode: 'sr' }),
    ]
    expect(resultIn(failed).runs).toMatchObject([{ failed: 1 }])
    for (const order of [
      [failed, answered],
      [answered, failed],
    ]) {
      const lab = openLab()
      await merge(lab, order)
      expect(resultIn(lab)).toEqual(resultIn(answered))
      expect(JSON.stringify(lab.workspace.all('SELECT reply FROM calls'))).not.toContain(
        String.raw`return x\\n`,
      )
    }
  })

  it('refuses other replies to the same trial, unless told to keep its own', async () => {
    const { spec } = await scriptedStudy(({ index }) => (index === 0 ? WRONG : RIGHT))
    const [pilot, full] = [await labWith({ ...spec, limit: 1 }), await labWith(spec)]
    const content = contentOf(pilot)
    await expect(merge(pilot, [full])).rejects.toThrow(
      /other replies.*for 1 of its trials.*nothing was imported/,
    )
    expect(contentOf(pilot)).toEqual(content)
    expect(await merge(pilot, [full], { keepMine: true })).toMatchObject({ added: 3, conflicts: 1 })
    expect(resultIn(pilot, resultIn(full).study).runs).toMatchObject([{ trials: 4, correct: 3 }])
  })

  it("applies either side's decisions to all verdicts", async () => {
    const { config, folder } = await scriptedStudy(() => 'Paris.')
    const data_path = write(
      folder,
      'set.csv',
      'question,answer,threshold\nThe capital of France?,Paris,0.5\n',
    )
    const spec = { benchmark: 'questions', model: 'gpt', config_path: config, data_path }
    const [ours, theirs] = [await labWith({ ...spec, seed: 1 }), await labWith(spec)]
    const { study, runs } = resultIn(ours)
    expect(runs[0].correct).toBe(5)
    decide(theirs.workspace, 1, { kind: 'reject', answers: ['Paris'], reply: 'Paris.' })
    await merge(ours, [theirs])
    await merge(ours, [theirs])
    expect(resultIn(ours, study).runs[0].correct).toBe(0)
    expect(ours.workspace.all('SELECT 1 FROM decisions')).toHaveLength(1)
  })

  it("hands a shard's unfinished batch to the whole study", async () => {
    const { spec } = await scriptedStudy(() => failure(401))
    const shard = await labWith({ ...spec, shard: '0/2' })
    const { study, runs, shard: whole } = resultIn(shard)
    saveBatch(shard.workspace, { id: 'b', study, remote: 'batch_1', size: 1, isMissing: 0, createdAt: 0 })
    parkCall(shard.workspace, 'key', { id: runs[0].id, generation: 0 }, { messages: [] })
    placeCall(shard.workspace, 'key', { batch: 'b', reserved: 0, sent: {} })
    const lab = openLab()
    await merge(lab, [shard])
    expect(countBatched(lab.workspace, whole.study)).toBe(1)
  })

  it('takes all files or none, and says what is wrong with a bad one', async () => {
    const { spec, folder } = await scriptedStudy(() => RIGHT)
    const [good, lab] = [await labWith(spec), await labWith({ ...spec, seed: 1 })]
    good.workspace.get('PRAGMA wal_checkpoint(TRUNCATE)')
    const bytes = readFileSync(good.path)
    const edited = (name, start, sql) => {
      using database = new DatabaseSync(write(folder, name, start))
      database.exec(sql)
      return join(folder, name)
    }
    const content = contentOf(lab)
    for (const [path, message] of [
      [write(folder, 'cut.db', bytes.subarray(0, bytes.length / 2)), /cut\.db is damaged/],
      [write(folder, 'holed.db', Buffer.from(bytes).fill(7, bytes.length - 20_000)), /holed\.db is damaged/],
      [write(folder, 'empty.db', ''), /empty\.db cannot be read as a workspace/],
      [edited('newer.db', bytes, 'PRAGMA user_version = 99'), /newer\.db was written by a newer Rulelab/],
      [edited('foreign', '', 'CREATE TABLE notes (text)'), /foreign is another program's database/],
      [lab.path, /is the workspace that you are importing into/],
    ]) {
      await expect(merge(lab, [good, path])).rejects.toThrow(message)
      expect(contentOf(lab)).toEqual(content)
    }
    const unborn = { path: join(folder, 'new.db') }
    await expect(merge(unborn, [good, join(folder, 'cut.db')])).rejects.toThrow(/damaged/)
    expect(existsSync(unborn.path)).toBe(false)
  })
})

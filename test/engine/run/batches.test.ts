import { readdirSync, readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { planStudy } from '../../../src/engine/plan/plan.ts'
import { startStudy } from '../../../src/engine/run/start.ts'
import { removeStudy } from '../../../src/engine/transfer/remove.ts'
import { lossNotes } from '../../../src/figures/notes.ts'
import { EXPIRED, OMITTED, resultLine, startBatchServer } from '../../support/batch-server.ts'
import { rulelab, spawnRulelab } from '../../support/cli.ts'
import { jsonLines, scratch, write } from '../../support/files.ts'
import { scriptedStudy } from '../../support/induction.ts'
import { openLab, runSpec } from '../../support/lab.ts'
import { callOf, failure, limitOf, startModelServer } from '../../support/model-server.ts'

const PRICE = { input: 1, output: 2, batch: 0.5 }
const configOf = (server, api) =>
  write(scratch(), 'config.json', JSON.stringify({ m: server.entry(api, { price: PRICE }) }))
const questions = (server, api, more) => ({
  benchmark: 'questions',
  model: 'm',
  config_path: configOf(server, api),
  limit: 6,
  repeats: 1,
  batch: true,
  ...more,
})
const flags = (spec) =>
  Object.entries(spec).flatMap(([name, value]) =>
    name === 'benchmark' ? value : value === true ? `--${name}` : [`--${name}`, value],
  )
const sizes = (server) => server.batches.map(({ requests }) => requests.length)

function play({ messages, prompt }) {
  if (!messages[0].content.includes('Test Case'))
    return `\`\`\`python\ndef fn(x):\n    return "${prompt.length}"\n\`\`\``
  return messages.length < 5
    ? `Test Case: (${messages.length}, 2, 1)`
    : 'Final Guess: lambda x, y, z: x > y > z'
}

describe.each(['openai', 'anthropic'])('through the batch API of %s', (api) => {
  it('runs every method and a game round by round, to the results of a live study at half its cost', async () => {
    for (const grid of [
      { benchmark: 'induction', dataset: 'caesar', mode: 'base,cot,sc,sr,hr,srr', noise_ratio: 0.1 },
      { benchmark: 'wilt', split: 'lite' },
    ]) {
      const server = await startBatchServer(play)
      const spec = { ...grid, model: 'm', config_path: configOf(server, api), limit: 2 }
      const batched = await runSpec(openLab(), { ...spec, batch: true })
      expect(server.calls).toEqual([])
      const live = await runSpec(openLab(), spec)

      expect(batched).toMatchObject({ status: 'done', newCalls: live.newCalls, batchedCalls: 0 })
      expect(batched.runs).toEqual(
        live.runs.map((run) => ({
          ...run,
          cost: expect.closeTo(run.cost / 2, 9),
          costPerTrial: expect.closeTo(run.costPerTrial / 2, 9),
        })),
      )
      expect(batched.spent).toEqual({ paid: expect.closeTo(live.spent.paid / 2, 9), reserved: 0 })
      expect(server.batched).toHaveLength(server.calls.length)
      // One batch for each round of the longest trial: sr's critiques and repairs, or the game's turns.
      expect(server.batches).toHaveLength(grid.benchmark === 'wilt' ? 3 : 5)
      for (const { key } of server.batched) expect(key).toMatch(/^[a-zA-Z0-9_-]{1,64}$/)
    }
  })

  it('sends again only what expired, failed or is missing, adapts to a refusal, and fails what is rejected', async () => {
    const faults = [
      EXPIRED,
      OMITTED,
      failure(500),
      failure(400, 'Unsupported parameter: temperature'),
      failure(400, 'Too long'),
    ]
    // The refusal is remembered by address, and a later server may get the same port.
    vi.stubEnv('RULELAB_HOME', scratch())
    const server = await startBatchServer(({ index }) => faults[index] ?? '7')
    const result = await runSpec(openLab(), questions(server, api))

    expect(sizes(server)).toEqual([6, 4])
    expect(server.batched.at(-1).body.temperature).toBeUndefined()
    expect(result).toMatchObject({
      status: 'stopped',
      scored: 5,
      failed: 1,
      message: expect.stringContaining('Too long'),
    })
    expect(result.runs[0].remarks).toEqual({ 'temperature dropped': 4 })
    expect(lossNotes(result.runs)).toContain('m: temperature dropped, in 4 trials.')
    // Only the request that vanished may have been charged.
    expect(result.spent.reserved).toBeCloseTo(4096 / 1e6, 3)
  })

  it("finds a batch whose id was lost among someone else's, and outlasts faults while it waits", async () => {
    const faults = {
      create: [{ reset: true }],
      list: [{ status: 200, body: { data: [], has_more: false } }],
      poll: [failure(503), { status: 200, body: '<html>' }],
      download: [{ status: 200, body: '{"custom_id": "cut o' }],
    }
    const server = await startBatchServer(() => '7', { intercept: (what) => faults[what].shift() })
    const stranger = { messages: [{ role: 'user', content: 'Hello' }] }
    const requests = Array.from({ length: 6 }, (_, i) => ({ custom_id: `other-${i}`, body: stranger }))
    server.batches.push({ id: 'other', api, requests, created: Date.now() })

    expect(await runSpec(openLab(), questions(server, api))).toMatchObject({ status: 'done', newCalls: 6 })
    expect(server.batches).toHaveLength(2)
  })

  it('collects its batch after kill -9, even without --batch, and pays nothing twice', async () => {
    const server = await startBatchServer(() => '7')
    server.hold = true
    const { batch: _batch, ...spec } = questions(server, api)
    const first = spawnRulelab([...flags(spec), '--batch'])
    await vi.waitUntil(() => server.batches.length, { timeout: 60_000, interval: 5 })
    first.child.kill('SIGKILL')
    await first.done

    server.hold = false
    expect((await rulelab([...flags(spec), '--json'])).json).toMatchObject({
      status: 'done',
      spent: { reserved: 0 },
    })
    expect([sizes(server), server.calls]).toEqual([[6], []])
  })
})

it('reads a parked request only to send it and to store its reply', async () => {
  const [server, lab] = [await startBatchServer(play), openLab()]
  const get = vi.spyOn(lab.workspace, 'parsed')
  expect(await runSpec(lab, questions(server, 'openai', { limit: 20 }))).toMatchObject({ newCalls: 20 })
  const reads = get.mock.calls.filter(([, sql]) => /request.* FROM parked_calls/s.test(sql))
  expect(reads.length).toBeGreaterThan(20)
  expect(reads.length).toBeLessThan(4 * 20)
})

it('gives up a call that expires again and again', async () => {
  const server = await startBatchServer(() => EXPIRED)
  const result = await runSpec(openLab(), questions(server, 'openai'))
  expect(result).toMatchObject({
    failed: 6,
    spent: { paid: 0, reserved: 0 },
    message: expect.stringContaining('after 4 batches'),
  })
})

it("halves its batches when the provider's queue is full, and stops when one fails", async () => {
  const server = await startBatchServer(() => '7', {
    intercept(what, _answer, batch) {
      if (what !== 'create') return
      if (batch.requests.length > 3) batch.errors = { data: [{ code: 'token_limit_exceeded' }] }
      if (server.batches.length === 3)
        batch.errors = { data: [{ code: 'invalid_request', message: 'Not today.' }] }
    },
  })
  const [lab, spec] = [openLab(), questions(server, 'openai')]
  expect(await runSpec(lab, spec)).toMatchObject({
    scored: 3,
    spent: { reserved: 0 },
    message: expect.stringContaining('Not today'),
  })
  expect(await runSpec(lab, spec)).toMatchObject({ status: 'done', newCalls: 3 })
  expect(sizes(server)).toEqual([6, 3, 3, 3])
})

it('keeps each batch within what the budget has left', async () => {
  const server = await startBatchServer(() => ({ text: '7', usage: { input: 0, output: 1000 } }))
  const result = await runSpec(openLab(), questions(server, 'openai', { max_tokens: 1000, budget: 0.0044 }))
  expect(sizes(server)).toEqual([3, 1])
  expect(result).toMatchObject({
    scored: 4,
    failed: 0,
    spent: { paid: 0.004 },
    message: expect.stringContaining('budget'),
  })
})

describe('with a batch out', () => {
  async function interrupted(lab, server, spec, isFar = () => server.batches.length > 0) {
    server.hold = true
    const work = await startStudy(lab, await planStudy(spec, lab), () => {})
    await vi.waitUntil(isFar, { timeout: 30_000, interval: 5 })
    work.stop('Stopped.')
    await work.ended
    server.hold = false
    return work.study
  }
  const pair = (server) => {
    const entry = (model) => server.entry('openai', { price: PRICE, model })
    const config = JSON.stringify({ a: entry('a'), b: entry('b') })
    return { model: 'a,b', config_path: write(scratch(), 'config.json', config) }
  }

  it.each([true, false])('goes on though that batch holds the whole budget (batch: %s)', async (batch) => {
    const server = await startBatchServer(() => ({ text: '7', usage: { input: 0, output: 1 } }))
    const lab = openLab()
    const spec = questions(server, 'openai', { ...pair(server), max_tokens: 1000, budget: 0.0044 })
    await interrupted(lab, server, spec)
    expect(await runSpec(lab, { ...spec, batch })).toMatchObject({ status: 'done', scored: 12 })
    expect(server.batched.length + server.calls.length).toBe(12)
  })

  it('counts that batch in the budget of a study that is deleted and begun again', async () => {
    const server = await startBatchServer(() => ({ text: '7', usage: { input: 0, output: 1000 } }))
    const lab = openLab()
    const spec = questions(server, 'openai', { ...pair(server), max_tokens: 1000, budget: 0.0044 })
    removeStudy(lab.workspace, (await interrupted(lab, server, spec)).id, true)
    expect(await runSpec(lab, spec)).toMatchObject({ scored: 4, spent: { paid: 0.004, reserved: 0 } })
  })

  it('forgets that it was once not found, and keeps its calls out of a file of requests', async () => {
    let [isHidden, polls] = [true, 0]
    const server = await startBatchServer(() => '7', {
      intercept: (what) => (what === 'poll' && ++polls && isHidden ? failure(404) : undefined),
    })
    const lab = openLab()
    const spec = questions(server, 'openai', { benchmark: 'induction', dataset: 'caesar' })
    server.hold = true
    await runSpec(lab, spec)
    isHidden = false
    await interrupted(lab, server, spec, () => polls > 2)
    isHidden = true
    expect((await runSpec(lab, spec)).message).toContain('cannot be found')
    expect(server.batches).toHaveLength(1)

    const { batch: _batch, repeats: do_batch, ...rest } = spec
    const more = { do_batch, output_path: scratch(), workspace: lab.path }
    const { stdout } = await rulelab(flags({ ...rest, ...more }))
    expect(stdout).toMatch(/^6 calls are in a batch/)
  })
})

it('says so where a server has no batch API, and asks before it sends a vanished batch again', async () => {
  const plain = await startModelServer(() => '7')
  expect((await runSpec(openLab(), questions(plain, 'openai'))).message).toContain('--no-batch')

  const server = await startBatchServer(() => '7', {
    intercept(what, _answer, batch) {
      if (what === 'create' && server.batches.length === 1) batch.id = 'gone'
    },
  })
  const [lab, spec] = [openLab(), questions(server, 'openai')]
  expect(await runSpec(lab, spec)).toMatchObject({
    batchedCalls: 6,
    message: expect.stringContaining('cannot be found'),
  })
  expect(server.batches).toHaveLength(1)
  expect((await runSpec(lab, spec)).status).toBe('done')
})

it('writes a file of requests without a key, and goes on from its results round by round', async () => {
  const folder = scratch()
  const command = [
    'induction',
    '--model',
    'gpt-4o-mini',
    '--dataset',
    'caesar',
    '--mode',
    'srr',
    '--rounds',
    2,
    '--limit',
    2,
  ]
  const requests = async () => {
    const { code, json } = await rulelab([...command, '--do_batch', 2, '--output_path', folder, '--json'])
    expect(code).toBe(0)
    return readFileSync(json.files[0], 'utf8').trim().split('\n').map(JSON.parse)
  }
  const answer = (rows, script = play) => {
    const results = rows.map(({ custom_id, body }, index) => {
      const call = callOf('openai', body, { index })
      return resultLine(custom_id, call, script(call))
    })
    return rulelab(['import', write(folder, 'batch_output.jsonl', jsonLines(results.toReversed())), '--json'])
  }

  const first = await requests()
  expect(new Set(first.map(({ custom_id }) => custom_id)).size).toBe(2 * 2 * 3)
  expect(first[0]).toMatchObject({
    method: 'POST',
    url: '/v1/chat/completions',
    body: { model: 'gpt-4o-mini' },
  })
  const { stderr } = await answer(first, (call) => (call.index === 0 ? EXPIRED : play(call)))
  expect(stderr).toMatch(/1 not run by the provider.*Too late[^]*Waiting to be sent/)

  const second = await requests()
  expect(second.filter((row) => first.some(({ custom_id }) => custom_id === row.custom_id))).toEqual([
    first[0],
  ])
  await answer(second)
  const last = await requests()
  expect(await answer(last)).toMatchObject({
    code: 0,
    json: { status: 'done', added: 1, runs: [{ trials: 4, calls: 16 }] },
  })
  expect((await answer(last)).json.added).toBe(0)

  const elsewhere = await rulelab([
    'import',
    join(folder, 'batch_output.jsonl'),
    '--workspace',
    join(folder, 'other.db'),
  ])
  expect(elsewhere).toMatchObject({ code: 2, stderr: expect.stringContaining('asked for none of these') })
})

describe('a file of requests that may have been uploaded', () => {
  const command = ['induction', '--model', 'gpt-4o', '--dataset', 'caesar', '--limit', 2, '--do_batch', 1]
  const ask = (folder, ...more) => rulelab([...command, '--output_path', folder, ...more])
  const rowsOf = (path) => readFileSync(path, 'utf8').trim().split('\n').map(JSON.parse)
  const WIDER = ['--noise_ratio', '0,0.1,0.2']

  it('is never added to, and none of its requests is written again', async () => {
    const folder = scratch()
    const [first] = (await ask(folder, '--json')).json.files
    const uploaded = readFileSync(first, 'utf8')
    const { stdout } = await ask(folder, ...WIDER)
    expect(stdout).toMatch(
      /^Wrote 4 requests to .*_part2\.jsonl\..*\n.*\d\.jsonl already holds 2 requests of this study\./,
    )
    expect(readFileSync(first, 'utf8')).toBe(uploaded)
    const ids = readdirSync(folder).flatMap((name) => rowsOf(join(folder, name)).map((row) => row.custom_id))
    expect([ids.length, new Set(ids).size]).toEqual([6, 6])

    expect((await ask(folder, '--json')).json).toMatchObject({ files: [first], earlierFiles: [first] })
    expect((await ask(folder, '--noise_ratio', 0.1)).stdout).toMatch(
      /^\S*_part2\.jsonl already holds 2 requests of this study, and 2 of others\.\nSend such a file unless/,
    )
  })

  it('counts under another name of its model, but a file of results does not', async () => {
    const folder = scratch()
    const [first] = (await ask(folder, '--json')).json.files
    const results = jsonLines(rowsOf(first).map(({ custom_id }) => ({ custom_id, error: {} })))
    const kept = write(folder, 'results_01_01.jsonl', results)
    const { json } = await ask(folder, '--model', 'openai/gpt-4o', '--json')
    expect(json).toMatchObject({ files: [first], earlierFiles: [first] })
    expect([readdirSync(folder).length, readFileSync(kept, 'utf8')]).toEqual([2, results])
  })

  it('loses a request that was answered live, and is not taken to be back for that', async () => {
    const { args } = await scriptedStudy(() => 'No idea', { rows: 3 })
    const byHand = [...args, '--do_batch', 1, '--output_path', scratch()]
    const [first] = (await rulelab(byHand)).json.files
    await rulelab([...args, '--limit', 1])
    expect((await rulelab(byHand)).json).toMatchObject({
      requests: 2,
      earlierFiles: [first],
      message: expect.stringContaining('2 requests'),
    })
    expect(rowsOf(first)).toHaveLength(2)
  })

  it('counts on a later day too', async () => {
    const folder = scratch()
    const old = join(folder, 'gpt-4o_00_00.jsonl')
    renameSync((await ask(folder, '--json')).json.files[0], old)
    const { json } = await ask(folder, ...WIDER, '--json')
    expect(json).toMatchObject({ requests: 6, earlierFiles: [old] })
    expect(json.files.map((path) => rowsOf(path).length)).toEqual([4])
  })

  it('stays as it is when the results of another come back', async () => {
    const folder = scratch()
    const [first] = (await ask(folder, '--json')).json.files
    const [second] = (await ask(folder, ...WIDER, '--json')).json.files
    const results = rowsOf(first).map(({ custom_id, body }, index) =>
      resultLine(custom_id, callOf('openai', body, { index }), index === 0 ? EXPIRED : { text: 'No idea' }),
    )
    await rulelab(['import', write(scratch(), 'out.jsonl', jsonLines(results))])
    const { json } = await ask(folder, ...WIDER, '--json')
    expect(json).toMatchObject({ requests: 5, files: [first], earlierFiles: [second] })
    expect([first, second].map((path) => rowsOf(path).length)).toEqual([1, 4])
  })
})

it("writes a cut-off request again with room, and scores no other model's result", async () => {
  const folder = scratch()
  const command = ['induction', '--model', 'gpt-4o', '--dataset', 'caesar', '--limit', 1, '--json']
  async function round(reply) {
    const { json } = await rulelab([...command, '--do_batch', 1, '--output_path', folder])
    const { custom_id, body } = JSON.parse(readFileSync(json.files[0], 'utf8'))
    const call = callOf('openai', body, { index: 0 })
    const results = write(folder, 'out.jsonl', jsonLines([resultLine(custom_id, call, reply)]))
    return [limitOf(call), (await rulelab(['import', results, '--json'])).json.runs[0].trials]
  }
  expect(await round({ text: 'Hm', finish: 'cut-off' })).toEqual([4096, 0])
  expect(await round({ text: 'Hm', model: 'gpt-4o-mini' })).toEqual([32_000, 0])
  expect(await round({ text: 'Hm' })).toEqual([32_000, 1])
})

import { describe, expect, it } from 'vitest'
import { resolveModel } from '../../src/models/resolve.ts'
import { rulelab } from '../support/cli.ts'
import { scratch, write } from '../support/files.ts'

// No test asks for a right answer: a weak model must pass, and only a fault of the exchange may fail.
const {
  RULELAB_LIVE_BASE_URL: base_url,
  RULELAB_LIVE_MODEL: model,
  RULELAB_LIVE_API_KEY: key,
  RULELAB_LIVE_MAX_TOKENS: limit,
  RULELAB_LIVE_PROTOCOLS: chosen,
} = process.env
const maxTokens = Number(limit || 128)

const protocols = (chosen || 'chat,responses').split(',').map((name) => name.trim())

/** With `stream` set, Rulelab does not fall back, so a server's bad streams fail the tests. */
function configOf(protocol, more = {}) {
  const entry = { model, base_url, protocol, stream: true, max_tokens: maxTokens, ...more }
  return write(scratch(), 'api_key.json', JSON.stringify({ live: entry }))
}

/** Runs a command of the built Rulelab on the live model, in this test's own workspace. */
async function command(protocol, args) {
  const config = configOf(protocol, key && { api_key_env: 'LIVE_KEY' })
  const { code, json, stdout, stderr } = await rulelab([...args, '--config_path', config, '--json'], {
    env: key ? { LIVE_KEY: key } : {},
  })
  expect({ code, said: code === 0 ? '' : stdout + stderr }).toEqual({ code: 0, said: '' })
  for (const notice of stderr.match(/^live: .*/gm) ?? []) console.warn(notice)
  return json
}

/** Every trial is scored and counted, and the same command again sends nothing. */
async function checkStudy(protocol, args) {
  const first = await command(protocol, [...args, '--model', 'live'])
  expect(first.status).toBe('done')
  expect(first.newCalls).toBeGreaterThan(0)
  for (const run of first.runs) {
    expect(run).toMatchObject({ failed: 0, trials: run.planned })
    const diagnosed = Object.values(run.diagnoses).reduce((sum, count) => sum + count, 0)
    expect(run.correct + diagnosed).toBe(run.trials)
    expect(run.inputTokens).toBeGreaterThan(20 * run.calls)
    expect(run.outputTokens).toBeLessThanOrEqual((maxTokens + 1) * run.calls)
  }
  const again = await command(protocol, [...args, '--model', 'live'])
  expect(again).toMatchObject({ study: first.study, runs: first.runs, newCalls: 0 })
  return first.runs
}

describe.each(protocols)(`${model} over %s`, (protocol) => {
  const live = (...args) => command(protocol, args)
  const study = (...args) => checkStudy(protocol, args)

  it('reports a cut-off and counts tokens alike, streamed or not', async () => {
    const replies = []
    for (const stream of [true, false]) {
      const configPath = configOf(protocol, { stream, ...(key && { api_key_env: 'RULELAB_LIVE_API_KEY' }) })
      const provider = await resolveModel('live', { configPath }).connect(console.warn)
      const messages = [{ role: 'user', content: 'Write a long story about a lighthouse.' }]
      // OpenAI's Responses API takes no lower limit.
      replies.push(await provider.complete({ messages, maxTokens: 16 }))
    }
    expect(replies.map(({ finish }) => finish)).toEqual(['cut-off', 'cut-off'])
    expect(replies[0].usage.output).toBeGreaterThan(8)
    expect(replies[0].usage.input).toBe(replies[1].usage.input)
  })

  it('answers a test call', async () => {
    expect(await live('models', 'test', 'live')).toMatchObject({ ok: true })
  })

  it('runs every induction mode on a noisy item', async () => {
    const modes = ['base', 'cot', 'sc', 'sr', 'hr', 'srr']
    const flags = '--dataset caesar --limit 1 --n_train 5 --noise_ratio 0.2 --samples 2 --rounds 2'
    const runs = await study('induction', '--mode', modes.join(), ...flags.split(' '))
    expect(runs.map(({ mode }) => mode)).toEqual(modes)
  })

  it('plays WILT within its budget, on an ordinary and a Bayesian split', async () => {
    const runs = await study('wilt', '--split', 'lite,bayesian_single', '--limit', 1, '--max_tests', 2)
    expect(runs.map(({ calls }) => calls <= 4)).toEqual([true, true])
  })

  it("guesses from the baseline's tests", async () => {
    const rule = ['wilt', '--split', 'bayesian', '--limit', 1]
    await live(...rule, '--model', 'baseline')
    expect(await study(...rule, '--swap', 'baseline')).toMatchObject([{ swap: 'baseline' }])
  })

  it('answers an open and a multiple-choice question', async () => {
    const rows = [
      { question: 'How many legs do three cats have?', answer: '12' },
      { question: 'Which month follows March?', choices: ['April', 'May', 'June'], answer: 'April' },
    ].map((row) => ({ ...row, author_kind: 'model' }))
    const set = write(scratch(), 'live.json', JSON.stringify(rows))
    expect(await study('questions', '--data_path', set, '--trials', 1)).toMatchObject([{ trials: 2 }])
  })
})

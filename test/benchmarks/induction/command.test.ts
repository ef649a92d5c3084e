import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { rulelab, spawnRulelab, testHome } from '../../support/cli.ts'
import { hasPublicData, jsonLines, publicData, scratch, write } from '../../support/files.ts'
import {
  failsWhenLastIsNoisy,
  readPrompt,
  reverseRows,
  RIGHT,
  scriptedStudy,
  WRONG,
} from '../../support/induction.ts'
import { failure } from '../../support/model-server.ts'

it('shows a model that fails only when the last example is noisy, through each SDK, and pays once', async () => {
  const { server, args } = await scriptedStudy(failsWhenLastIsNoisy, { rows: 3, model: 'gpt,claude' })
  const grid = [...args, '--noise-ratio', '0,0.1,0.3', '--position', '0..9']
  const first = await rulelab(grid)

  expect(first.code).toBe(0)
  expect(first.stderr).toMatch(/Skipped: noise_ratio 0.3 .* position 8, 9/)
  expect(first.json.runs).toHaveLength(2 * (1 + 10 + 8))
  const imperfect = first.json.runs.filter((run) => run.accuracy !== 1)
  expect(imperfect.map((run) => [run.model, run.noiseRatio, run.position, run.accuracy])).toEqual([
    ['gpt', 0.1, 9, 0],
    ['gpt', 0.3, 7, 0],
    ['claude', 0.1, 9, 0],
    ['claude', 0.3, 7, 0],
  ])
  expect(first.json).toMatchObject({ status: 'done', newCalls: 114 })
  expect(first.json.runs[0]).toMatchObject({
    benchmark: 'induction',
    dataset: 'reverse',
    mode: 'base',
    noiseRatio: 0,
    position: null,
    trials: 3,
    correct: 3,
    failed: 0,
    interval: [expect.closeTo(0.4385, 4), 1],
    itemAccuracy: 1,
    calls: 3,
  })
  expect(server.calls.filter(({ api }) => api === 'anthropic')).toHaveLength(57)

  expect((await rulelab(grid)).json).toEqual({ ...first.json, newCalls: 0 })
  expect(server.calls).toHaveLength(114)

  const { json: paired } = await rulelab([
    'compare',
    first.json.runs[0].id,
    imperfect[0].id.slice(0, 8),
    '--json',
  ])
  expect(paired).toMatchObject({
    pairs: 3,
    bothRight: 0,
    bothWrong: 0,
    onlyFirst: 3,
    onlySecond: 0,
    consistency: 0,
    kappa: 0,
  })
  expect(paired.pValue).toBeCloseTo(0.25)
  expect((await rulelab(['report', '--json'])).json.runs).toEqual(first.json.runs)
  expect((await rulelab(['report'])).stdout).toMatch(
    /gpt +reverse +base +9 +100\.0 \[43\.9, 100\.0\] +0\.0 \[0\.0, 56\.1\] +–/,
  )
  expect((await rulelab(['list', '--json'])).json.studies).toMatchObject([
    { study: first.json.study, status: 'done', scored: 114 },
  ])
})

describe('an interrupted study', () => {
  const byRow = ({ prompt }) => (readPrompt(prompt).row % 3 === 0 ? WRONG : RIGHT)

  /** A study whose server answers 12 calls and holds the next 4 until `release`. */
  async function stalled() {
    const [full, gate] = [Promise.withResolvers(), Promise.withResolvers()]
    const study = await scriptedStudy(
      async (call) => {
        if (call.index === 15) full.resolve()
        if (call.index >= 12) await gate.promise
        return byRow(call)
      },
      { rows: 15 },
    )
    const args = [...study.args, '--noise_ratio', '0,0.2', '--concurrency', 4]
    const running = spawnRulelab(args)
    await full.promise
    return { ...study, args, running, release: gate.resolve }
  }

  it('gives the same results after kill -9, and pays twice only for the calls in flight', async () => {
    const { server, args, running, release } = await stalled()
    const rival = await rulelab(args)
    expect([rival.code, rival.stderr]).toEqual([2, expect.stringContaining('already running')])

    running.child.kill('SIGKILL')
    await running.done
    release()
    expect((await rulelab(['list', '--json'])).json.studies[0].status).toBe('stopped')
    const resumed = await rulelab(args)
    expect(server.calls).toHaveLength(30 + 4)

    const calm = await rulelab([...args, '--workspace', join(scratch(), 'calm.db')])
    expect(resumed.json.runs).toEqual(calm.json.runs)
    expect(resumed.json.runs.map((run) => run.correct)).toEqual([10, 10])
  })

  it('lets the calls in flight land on Ctrl-C, and resumes without its dataset file', async () => {
    const { server, data, running, release } = await stalled()
    running.child.kill('SIGINT')
    await running.waitFor(/Stopping once/)
    release()
    const stopped = await running.done
    expect([stopped.code, stopped.json.status, stopped.json.newCalls]).toEqual([3, 'stopped', 16])
    expect(stopped.stderr).toContain(`rulelab resume ${stopped.json.study}`)

    rmSync(data)
    const resumed = await rulelab(['resume', '--json'])
    expect([resumed.code, resumed.json.status, server.calls.length]).toEqual([0, 'done', 30])
  })
})

it('counts a provider fault as failed and not as wrong, exits with 3, and tries it again on resume', async () => {
  let isBroken = true
  const { args } = await scriptedStudy(({ prompt }) =>
    isBroken && readPrompt(prompt).row === 1 ? failure(400, 'Bad luck') : RIGHT,
  )
  const first = await rulelab(args)
  expect(first.code).toBe(3)
  expect(first.json.runs[0]).toMatchObject({ trials: 3, correct: 3, failed: 1, accuracy: 1 })
  expect(first.stderr).toContain('Bad luck')

  isBroken = false
  const second = await rulelab(['resume', first.json.study, '--json'])
  expect(second.json).toMatchObject({ status: 'done', newCalls: 1, runs: [{ trials: 4, failed: 0 }] })
})

it.each([
  ['a missing file', () => ['--data_path', 'nowhere.jsonl'], /nowhere\.jsonl: no such file\. Check the path/],
  [
    'a broken row',
    () => [
      '--data_path',
      write(scratch(), 'b.jsonl', `${jsonLines(reverseRows(1))}\n{"train": {\n${jsonLines(reverseRows(1))}`),
    ],
    /b\.jsonl, line 3: this is not valid JSON.*Mend or remove the row/,
  ],
  [
    'a row without tests',
    () => ['--data_path', write(scratch(), 'c.jsonl', jsonLines([{ train: reverseRows(1)[0].train }]))],
    /c\.jsonl, line 1: test is missing\. Add it/,
  ],
  ['a percentage for a ratio', () => ['--noise_ratio', 10], /noise_ratio cannot be 10\. Use at most 1/],
  ['a ratio that is no whole count', () => ['--noise_ratio', 0.25], /2\.5 examples.*Use 0\.2 or 0\.3/],
  [
    'a ratio beyond the file',
    () => ['--noise_ratio', 0.6],
    /line 1: noise_ratio 0\.6 needs 6 noisy examples, but this row has 5\. Use 0\.5 or less/,
  ],
  ['a ratio that is no number', () => ['--noise_ratio', '10%'], /noise_ratio.* must be a number.*10%/],
  [
    'a block that does not fit',
    () => ['--noise_ratio', 0.3, '--position', 9],
    /does not fit at position 9\. Use 0 to 7/,
  ],
  ['a missing key', () => ['--model', 'gpt-4o-mini'], /OPENAI_API_KEY/],
  ['an unknown flag', () => ['--noise_ration', 0.1], /unknown option.*\n.*--noise_ratio/],
])('refuses %s with its cause and cure, before anything is spent or stored', async (_, flags, message) => {
  const { server, args } = await scriptedStudy(() => RIGHT)
  const { code, stdout, stderr } = await rulelab([...args, ...flags()])
  expect(stderr).toMatch(message)
  expect([code, stdout, server.calls.length]).toEqual([2, '', 0])
  expect(existsSync(join(testHome(), 'workspace.db'))).toBe(false)
})

it('suggests a model where none is named', async () => {
  const { code, stderr } = await rulelab(['induction', '--dataset', 'caesar'])
  expect(stderr).toMatch(/model is missing\. Name one with --model, such as baseline/)
  expect(code).toBe(2)
})

it.skipIf(!hasPublicData)('shows with no key that noise breaks only the strict baseline', async () => {
  const data = publicData('rule-induction/crypto/caesar.jsonl')
  const { json } = await rulelab([
    'induction',
    '--json',
    '--model',
    'baseline,baseline-strict',
    '--data_path',
    data,
    '--noise_ratio',
    '0,0.3',
  ])
  const [clean, noisy, strictClean, strictNoisy] = json.runs.map((run) => run.correct)
  expect(Math.min(clean, noisy, strictClean)).toBeGreaterThanOrEqual(95)
  expect(strictNoisy).toBeLessThanOrEqual(5)
  expect(json.runs[3].diagnoses).toEqual({ memorised: 100 - strictNoisy })
})

it('checks the sandbox, the workspace and the keys, and prints no key', async () => {
  const healthy = await rulelab(['doctor', '--json'], { env: { GROQ_API_KEY: 'a-secret-value' } })
  expect(healthy.json.ok).toBe(true)
  expect(healthy.json.checks).toContainEqual({ name: 'key: groq', status: 'ok', detail: 'GROQ_API_KEY' })
  expect(healthy.stdout).not.toContain('a-secret-value')

  const sick = await rulelab([
    'doctor',
    '--workspace',
    write(scratch(), 'notes.txt', 'not a database, '.repeat(100)),
  ])
  expect(sick.code).toBe(2)
  expect(sick.stdout).toMatch(/workspace +fault .*not a Rulelab workspace/)
})

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { expect, it } from 'vitest'
import { fullReplies, tuningOf } from '../../../src/benchmarks/questions/queries/tuning.ts'
import { rulelab } from '../../support/cli.ts'
import { hasPublicData, publicData, scratch, write } from '../../support/files.ts'
import { scriptedStudy } from '../../support/induction.ts'
import { openLab, runSpec } from '../../support/lab.ts'
import { startModelServer } from '../../support/model-server.ts'

const SET = `id,question,answer,threshold,choices,author_kind
capital,What is the capital of France?,Paris,THRESHOLD,,human
sum,What is one and one?,2,,,model
pick,Which is a fruit?,pear,,oak|pear|elm|ash,
`

it('takes five samples of each question, marks them again for nothing, and exports text that stays text', async () => {
  const capitals = ['Paris', 'Paris.', 'paris', 'Lyon', 'It is Paris']
  const server = await startModelServer(({ prompt }) => {
    if (prompt.includes('France')) return capitals.shift()
    return prompt.includes('fruit') ? `{"ANSWER": "${/(\w)\. pear/.exec(prompt)[1]}"}` : '=1+1'
  })
  const folder = scratch()
  const config = write(folder, 'config.json', JSON.stringify({ m: server.entry() }))
  const run = async (threshold) => {
    const path = write(folder, 'ours.csv', SET.replace('THRESHOLD', threshold))
    return (
      await rulelab(['questions', '--model', 'm', '--config_path', config, '--data_path', path, '--json'])
    ).json
  }

  const first = await run(0.8)
  expect(server.calls.map(({ body }) => body.temperature)).toEqual(Array(15).fill(0.7))
  const orders = server.calls.filter(({ prompt }) => prompt.includes('fruit')).map(({ prompt }) => prompt)
  expect(new Set(orders).size).toBeGreaterThan(2)
  expect(first.runs[0]).toMatchObject({
    trials: 15,
    correct: 8,
    formatFailures: 1,
    authors: { human: 1, model: 1, unknown: 1 },
    questions: [3, 0, 5].map((correct) => ({ correct, trials: 5 })),
  })
  // Three questions say little, however often they are asked: Wilson on 15 trials would give 0.30 to 0.75.
  const [low, high] = first.runs[0].interval
  expect(high - low).toBeGreaterThan(0.7)

  expect(await run(1)).toMatchObject({ study: first.study, newCalls: 0, runs: [{ correct: 7 }] })
  const { stdout } = await rulelab(['report'])
  expect(stdout).toMatch(/1 by people, 1 model-written, 1 of unknown authorship/)
  expect(stdout).toMatch(/capital +What is the capital of France\? +2\/5/)

  const out = join(folder, 'out')
  await rulelab(['export', '--out', out])
  const replies = parse(readFileSync(join(out, 'replies.csv')), { columns: true, bom: true })
  expect(replies.find(({ id }) => id === 'sum')).toMatchObject({ reply: "'=1+1", marked: "'=1+1" })
  const imported = await rulelab(['import', out, '--workspace', join(folder, 'other.db'), '--json'])
  expect(imported.json.runs).toMatchObject([{ model: 'm', dataset: 'ours', trials: 15, correct: 7 }])
})

it("answers as a baseline under one's own prompts, and refuses to rescore by another benchmark's flag", async () => {
  const folder = scratch()
  write(folder, 'open.txt', 'Be brief. {{question}}')
  write(folder, 'choice.txt', '{{question}} Pick one: {{choices}}')
  const set = write(scratch(), 'ours.csv', SET.replace('THRESHOLD', ''))
  await rulelab(['questions', '--model', 'baseline', '--data_path', set, '--prompts', folder, '--trials', 1])
  const out = join(scratch(), 'out')
  await rulelab(['export', '--out', out])
  const replies = parse(readFileSync(join(out, 'replies.csv')), { columns: true, bom: true })
  expect(replies.map(({ reply }) => reply)).toEqual(['unanswered', 'unanswered', '{"ANSWER": "A"}'])

  expect(await rulelab(['rescore', '--n_test', 3])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--n_test does not apply to'),
  })
  expect((await rulelab(['rescore', '--scoring', 'reference'])).code).toBe(0)
  expect(await rulelab(['import', out, '--n_test', 3])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--n_test does not apply to'),
  })
  expect((await rulelab(['import', out])).code).toBe(0)
})

it('keeps ids and replies with their questions where sets share a question or a name', async () => {
  const server = await startModelServer(({ prompt }) => /Say (\w+)/.exec(prompt)[1])
  const [folder, out] = [scratch(), scratch()]
  const set = (where, name, words) =>
    write(where, name, ['question,answer', ...words.map((word) => `Say ${word}.,${word}`)].join('\n'))
  const paths = [
    set(folder, 'a.csv', ['oak', 'elm']),
    set(folder, 'b.csv', ['ash', 'oak']),
    set(scratch(), 'b.csv', ['yew']),
  ]
  const config = write(folder, 'config.json', JSON.stringify({ m: server.entry() }))
  const { json } = await rulelab([
    'questions',
    '--model',
    'm',
    '--config_path',
    config,
    '--data_path',
    paths.join(),
    '--trials',
    1,
    '--json',
  ])
  expect(json.runs.map(({ questions }) => questions.map(({ id }) => id).join())).toEqual(['1,2', '1,2', '1'])

  await rulelab(['export', '--out', out])
  const imported = await rulelab(['import', out, '--workspace', join(folder, 'other.db'), '--json'])
  expect(imported.json).toMatchObject({ added: 5, runs: paths.map(() => ({ accuracy: 1 })) })
})

it('keeps a sheet under a name, calls the starter set model-written, and refuses a bad sheet unpaid', async () => {
  const folder = scratch()
  const added = await rulelab([
    'datasets',
    'add',
    write(folder, 'our set.csv', SET.replace('THRESHOLD', '')),
    '--json',
  ])
  expect(added.json.datasets).toMatchObject([{ name: 'our-set', task: 'questions', rows: 3 }])
  const { stdout } = await rulelab([
    'questions',
    '--model',
    'baseline',
    '--dataset',
    'starter,our-set',
    '--trials',
    1,
  ])
  expect(stdout).toMatch(/starter .* \d+ model-written/)
  expect(
    await rulelab(['questions', '--model', 'baseline', '--data_path', write(folder, 'bad.csv', SET)]),
  ).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('bad.csv, line 2: the threshold cannot be'),
  })
  expect((await rulelab(['datasets', 'remove', 'our-set', '--json'])).json).toEqual({ removed: ['our-set'] })
})

it.skipIf(!hasPublicData)('gives the published means of Easy Problems from its raw replies', async () => {
  const folder = publicData('easy-problems')
  const command = ['import', join(folder, 'llm_outputs'), '--scoring', 'reference', '--json']
  const { runs } = (await rulelab(command)).json
  const published = parse(readFileSync(join(folder, 'final_stats.csv')), { columns: true })
  expect(runs).toHaveLength(10)
  for (const { model, mean_score } of published) {
    const run = runs.find((candidate) => candidate.model === model)
    expect(run).toMatchObject({ trials: 300, authors: { human: 30 } })
    expect(run.accuracy * 100).toBeCloseTo(Number(mean_score), 10)
  }
  expect((await rulelab(command)).json.added).toBe(0)
  expect((await rulelab(['rescore', '--scoring', 'standard', '--json'])).json.disagreements).toHaveLength(2)

  await rulelab(['datasets', 'add', 'easy-problems', '--from', folder])
  const [chance] = (
    await rulelab(['questions', '--model', 'baseline', '--dataset', 'easy-problems', '--json'])
  ).json.runs
  expect((await rulelab(['compare', chance.id, runs[0].id, '--json'])).json.pairs).toBe(150)
})

it('keeps apart, in the tuner, the runs of one model and the reasons for giving no answer', async () => {
  const { config, folder } = await scriptedStudy(({ body }) =>
    body.temperature === 0 ? { text: 'Let me see', finish: 'cut-off' } : 'Who knows?',
  )
  const data_path = write(folder, 'one.csv', 'question,answer,choices\nWhich is a fruit?,pear,oak|pear\n')
  const lab = openLab()
  const spec = { benchmark: 'questions', model: 'gpt', config_path: config, data_path, repeats: 2 }
  const address = { study: (await runSpec(lab, { ...spec, temperature: '0,1' })).study, item: 1 }
  const { runs, replies } = tuningOf(lab.workspace, address)
  expect(runs.map(({ name }) => name)).toEqual(['gpt, T = 0', 'gpt, T = 1'])
  expect(replies).toMatchObject([
    { diagnosis: 'cut-off', counts: [2, 0] },
    { diagnosis: 'format', counts: [0, 2] },
  ])
  expect(fullReplies(lab.workspace, { ...address, trial: replies[1].trial })).toEqual([
    { text: 'Who knows?', count: 2 },
  ])
})

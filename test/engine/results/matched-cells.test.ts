import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { lineUp } from '../../../src/engine/results/line-up.ts'
import { compareStudies } from '../../../src/engine/results/comparison.ts'
import { itemMatrix } from '../../../src/engine/results/matrix.ts'
import { listTrials } from '../../../src/engine/results/trial-list.ts'
import { refOf } from '../../../src/figures/series.ts'
import { csvRows, rulelab } from '../../support/cli.ts'
import { jsonLines, scratch, write } from '../../support/files.ts'
import { readPrompt, reverseRows, RIGHT, scriptedStudy, WRONG } from '../../support/induction.ts'
import { openLab, runSpec } from '../../support/lab.ts'
import { failure } from '../../support/model-server.ts'

const figure = async (name, format, ...more) =>
  (await rulelab(['report', '--figure', name, '--format', format, ...more])).stdout

it('marks a pooled point that lacks a position, and a cell whose trials all failed', async () => {
  const script = ({ model, prompt }) => {
    const { row, noisyAt } = readPrompt(prompt)
    if (noisyAt[0] === 7) return model === 'first' ? failure(400) : WRONG
    return model === 'first' && row === 0 ? WRONG : RIGHT
  }
  const { args } = await scriptedStudy(script, { model: 'gpt,claude' })
  await rulelab([...args, '--noise_ratio', '0,0.3', '--position', '0,3,7'])
  expect(
    csvRows(await figure('accuracy', 'csv')).filter(({ noiseRatio }) => noiseRatio === '0.3'),
  ).toMatchObject([
    { model: 'gpt', accuracy: '0.75', incomplete: 'true' },
    { model: 'claude', incomplete: 'false' },
  ])
  expect(await figure('accuracy', 'svg')).toMatch(/hollow/i)
  const heatMap = await figure('heat-map', 'svg')
  expect(heatMap).toContain('>failed<')
  expect(heatMap).not.toContain('no trial yet')
  const { json } = await rulelab(['contrast', '--between', 'model', '--where', 'noise_ratio=0.3', '--json'])
  expect(json).toMatchObject({ estimate: 0.25, cells: 8, leftOut: 4 })
})

it('keeps every scored trial of a run that a pilot shares, in either order', async () => {
  const { args } = await scriptedStudy(() => RIGHT, { rows: 9 })
  const noisy = [...args, '--noise_ratio', '0,0.3']
  const ids = [(await rulelab([...noisy, '--limit', 3])).json.study, (await rulelab(noisy)).json.study]
  for (const studies of [ids, ids.toReversed()]) {
    const { runs, findings } = (await rulelab(['report', ...studies, '--json'])).json
    expect(runs).toMatchObject([{ trials: 9 }, { trials: 9, versusClean: { pairs: 9 } }])
    expect(findings).toMatchObject([{ items: 9 }])
  }
})

it('leads from a run that two studies share to the trials of both', async () => {
  const { spec } = await scriptedStudy(() => RIGHT, { rows: 6 })
  const lab = openLab()
  const studies = []
  for (const shard of ['0/2', '1/2']) studies.push((await runSpec(lab, { ...spec, shard })).study)
  const runs = compareStudies(lab.workspace, studies)
  const refs = runs.map(refOf)
  expect(runs).toMatchObject([{ trials: 6 }])
  expect(lineUp(lab.workspace, refs).runs).toMatchObject([{ ref: refs[0], trials: 6 }])
  expect(itemMatrix(lab.workspace, refs)).toHaveLength(6)
  expect(listTrials(lab.workspace, { runs: refs }).trials).toHaveLength(6)
})

it('writes 100 in the heat map only where no trial is wrong', async () => {
  const { args } = await scriptedStudy(({ index }) => (index === 0 ? WRONG : RIGHT), { rows: 1 })
  await rulelab([...args, '--repeats', 201])
  expect(await figure('heat-map', 'svg')).toContain('>99<')
})

it('divides tokens by the trials that were scored', async () => {
  const script = ({ prompt }) =>
    readPrompt(prompt).row === 0 ? failure(400) : { text: RIGHT, usage: { input: 200, output: 95 } }
  const { args } = await scriptedStudy(script, { rows: 3 })
  await rulelab([...args, '--mode', 'base,cot'])
  expect(csvRows(await figure('accuracy-against-tokens', 'csv')).map((row) => row.tokensPerTrial)).toEqual([
    '295',
    '295',
  ])
})

it("keeps one study's export when another goes to the same folder", async () => {
  const { args } = await scriptedStudy(() => RIGHT)
  const out = scratch()
  const read = (...path) => readFileSync(join(out, ...path), 'utf8')
  const studies = []
  for (const more of [['--noise_ratio', '0,0.3'], ['--noise_ratio', '0,0.3', '--seed', 5], []]) {
    if (more.length > 0) studies.push((await rulelab([...args, ...more])).json.study)
    await rulelab(['export', '--out', out])
  }
  expect(csvRows(read('trials.csv')).map(({ study }) => study)).toEqual(Array(8).fill(studies[0]))
  expect(csvRows(read(`study-${studies[1]}`, 'trials.csv')).map(({ seed }) => seed)).toEqual(
    Array(8).fill('5'),
  )
  const logs = readdirSync(out, { recursive: true }).filter((name) => name.endsWith('results.jsonl'))
  expect(logs.flatMap((name) => read(name).trim().split('\n'))).toHaveLength(4)
})

it('exports a half-done study as such', async () => {
  const script = ({ prompt }) =>
    readPrompt(prompt).row === 1 ? failure(400) : { text: RIGHT, usage: { input: 1000, output: 0 } }
  const { args } = await scriptedStudy(script, { rows: 12, entry: { price: { input: 100, output: 0 } } })
  await rulelab([...args, '--concurrency', 1, '--budget', 0.8])
  const out = scratch()
  expect((await rulelab(['export', '--out', out])).stderr).toContain('The study is unfinished')
  const rows = csvRows(readFileSync(join(out, 'trials.csv'), 'utf8'))
  expect([0, 1, 11].map((i) => [rows[i].status, rows[i].correct])).toEqual([
    ['scored', '1'],
    ['failed', ''],
    ['pending', ''],
  ])
  expect(rows[0]).toMatchObject({
    calls: '1',
    inputTokens: '1000',
    cost: '0.1',
    code: expect.stringContaining('x[::-1]'),
  })
  expect(JSON.parse(readFileSync(join(out, 'manifest.json'), 'utf8'))).toMatchObject({
    complete: false,
    planned: 12,
    failed: 1,
  })
  expect(readdirSync(out, { recursive: true }).filter((name) => name.endsWith('results.jsonl'))).toEqual([])
})

it('takes the difficulties that lie beside the published list functions', async () => {
  const { args, folder } = await scriptedStudy(({ prompt }) => (readPrompt(prompt).row < 2 ? RIGHT : WRONG))
  write(folder, 'index2diff.json', '["easy", "easy", "hard", "hard"]')
  await rulelab([...args.slice(0, -1), write(folder, 'list_functions.jsonl', jsonLines(reverseRows(4)))])
  expect(csvRows(await figure('accuracy-by-difficulty', 'csv'))).toMatchObject([
    { difficulty: 'easy', accuracy: '1' },
    { difficulty: 'hard', accuracy: '0' },
  ])
})

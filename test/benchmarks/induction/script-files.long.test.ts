import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { expect, it } from 'vitest'
import { rulelab, testHome } from '../../support/cli.ts'
import { hasPublicData, jsonLines, publicData, root, scratch, write } from '../../support/files.ts'
import { fenced, readPrompt, reverseRows, RIGHT, scriptedStudy, WRONG } from '../../support/induction.ts'

const rowsOf = (path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
const scores = (runs) =>
  runs
    .map((run) =>
      JSON.stringify([
        run.mode,
        run.noiseRatio,
        run.position,
        run.trials,
        run.correct,
        run.itemAccuracy,
        run.accuracyByRound,
        run.diagnoses,
        run.calls,
      ]),
    )
    .toSorted()

const NAME = 'old_list_function_response_ood0.0_noise0.1_base__pos-1.jsonl'
const LABELS = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0]
const replyRows = (responses) =>
  reverseRows(responses.length).map((row, i) => ({ ...row, labels: LABELS, response: responses[i] }))
const importing = (...paths) => rulelab(['import', '--json', ...paths])

it.skipIf(!hasPublicData)(
  "imports the script's files with its own scores, and exports them in its shapes",
  async () => {
    const folder = publicData('reference-outputs/rule-induction')
    const expected = JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'))
    const { json } = await importing(folder, '--scoring', 'reference')
    const runOf = (name) => json.runs.find(({ source }) => source === basename(name))
    expect(json.runs).toHaveLength(Object.keys(expected.files).length)
    for (const [name, { task_acc, item_acc }] of Object.entries(expected.files)) {
      expect([name, runOf(name).accuracy, runOf(name).itemAccuracy]).toEqual([
        name,
        task_acc[0],
        expect.closeTo(item_acc[0], 10),
      ])
    }
    const [pair] = expected.consistency
    const compared = await rulelab([
      'compare',
      '--json',
      runOf(pair.clean_path).id,
      runOf(pair.noisy_path).id,
    ])
    expect(compared.json).toMatchObject({
      consistency: pair.consistency_score,
      bothRight: 1,
      bothWrong: 3,
      onlyFirst: 1,
      onlySecond: 0,
    })
    expect((await importing(folder, '--scoring', 'reference')).json).toEqual({ ...json, added: 0 })

    const out = scratch()
    await rulelab(['export', json.study, '--out', out])
    const completed = rowsOf(join(out, 'consistency_score/completed.jsonl'))
    for (const [name, file] of Object.entries(expected.files)) {
      expect(completed).toContainEqual({ file_name: basename(name), completed: file.completed })
      const [ours, theirs] = [rowsOf(join(out, basename(name))), rowsOf(join(folder, name))]
      const essence = (row) => [Object.keys(row).toSorted(), row.labels, row.train, row.selected_response]
      expect(ours.map(essence)).toEqual(theirs.map(essence))
    }
    expect(rowsOf(join(out, 'consistency_score/consistency_score.jsonl'))).toContainEqual(pair)
    expect(rowsOf(join(out, 'results.jsonl'))).toEqual(
      expect.arrayContaining(
        rowsOf(join(folder, 'outputs/results.jsonl'))
          .slice(0, 4)
          .map((row) => ({ ...row, run: expect.any(String) })),
      ),
    )
  },
)

it('gives the same scores after export and import, in every mode and with repeats', async () => {
  const replies = [
    RIGHT,
    WRONG,
    'No idea.',
    { text: 'Let me th', finish: 'cut-off' },
    fenced('return x[9]'),
    WRONG,
    WRONG,
  ]
  const { args } = await scriptedStudy(({ index }) => replies[index % replies.length], { rows: 2 })
  const grid = [
    '--mode',
    'base,cot,sc,sr,hr,srr',
    '--noise_ratio',
    '0,0.2',
    '--position',
    '-1,3',
    '--repeats',
    2,
  ]
  const { json } = await rulelab([...args, ...grid, '--max_tokens', 500])
  const out = scratch()
  await rulelab(['export', '--out', out])
  const back = await importing(out, '--workspace', join(scratch(), 'other.db'))
  expect(scores(back.json.runs)).toEqual(scores(json.runs))
  expect(parse(readFileSync(join(out, 'trials.csv'), 'utf8'))).toHaveLength(1 + 18 * 4)
})

it('keeps through export and import when the prompt warned of noise', async () => {
  const { args } = await scriptedStudy(() => RIGHT, { rows: 1 })
  await rulelab([...args, '--noise_warning', 'always,never'])
  const out = scratch()
  await rulelab(['export', '--out', out])
  const { json } = await importing(out, '--workspace', join(scratch(), 'other.db'))
  expect(json.runs.map(({ factors }) => factors.noise_warning).toSorted()).toEqual(['always', 'never'])
})

it("runs the script's command line, keeps an old file of the same name, and scores with --do_eval and no key", async () => {
  const { folder, config, data } = await scriptedStudy(({ prompt }) =>
    readPrompt(prompt).row === 0 ? WRONG : RIGHT,
  )
  const name = NAME.replace('old', 'gpt')
  write(folder, `outputs/${name}`, jsonLines(replyRows([WRONG])))
  const line =
    `induction --json --task list_function --model gpt --output_path outputs --n_train 10 --n_test 10 --noise_ratio 0.1 --mode base --position -1`.split(
      ' ',
    )
  const ran = await rulelab(
    [...line, '--data_path', data, '--config_path', config, '--do_parallel', '--do_infer', '--do_eval'],
    { cwd: folder },
  )
  expect(ran.json.runs[0].accuracy).toBe(0.75)
  expect(readdirSync(join(folder, 'outputs')).toSorted()).toEqual([
    'consistency_score',
    name,
    `${name}.backup-1`,
    'results.jsonl',
  ])
  expect(readFileSync(join(folder, 'outputs/results.jsonl'), 'utf8')).toBe(
    `{"task": "list_function", "model": "gpt", "task_type": "", "ood_ratio": 0.0, "noise_ratio": 0.1, "mode": "base", "item_acc": [0.75, 0.75, 0.0], "task_acc": [0.75, 0.75, 0.0], "position": -1, "run": "${ran.json.runs[0].id}"}\n`,
  )

  const offline = [...line, '--config_path', 'gone.json', '--data_path', 'gone.jsonl', '--do_eval']
  expect((await rulelab(offline, { cwd: folder })).json.runs).toMatchObject([
    { source: name, accuracy: 0.75 },
  ])
  const missing = await rulelab([...offline, '--ood_ratio', 0.1], { cwd: folder })
  expect([missing.code, missing.stderr]).toEqual([
    2,
    expect.stringMatching(/ood0\.1_noise0\.1.*no such file to score/),
  ])
})

it('finds with --do_eval the file that --do_infer wrote for an added dataset', async () => {
  const { folder, config, data } = await scriptedStudy(() => RIGHT)
  await rulelab(['datasets', 'add', data, '--name', 'mine'])
  const line = ['induction', '--json', '--dataset', 'mine', '--model', 'gpt', '--output_path', 'outputs']
  await rulelab([...line, '--config_path', config, '--do_infer'], { cwd: folder })
  expect((await rulelab([...line, '--do_eval'], { cwd: folder })).json.runs).toMatchObject([
    { source: expect.stringContaining('_list_function_'), trials: 4, accuracy: 1 },
  ])
})

it('adds only the new rows of a file that has grown, and keeps another file of the same name apart', async () => {
  const rows = replyRows([RIGHT, WRONG, RIGHT])
  const text = jsonLines([...rows, { ...rows[0], response: WRONG }])
  const cut = text.indexOf('"r2"')
  const path = write(scratch(), NAME, text.slice(0, cut))
  const first = await importing(path)
  expect(first.stderr).toMatch(/line 3: the last row was cut off/)
  expect(first.json).toMatchObject({ added: 2, runs: [{ trials: 2, position: -1, noiseRatio: 0.1 }] })

  appendFileSync(path, text.slice(cut))
  const { id } = first.json.runs[0]
  expect((await importing(path)).json).toMatchObject({
    status: 'done',
    added: 2,
    runs: [{ id, trials: 4, correct: 2 }],
  })

  const other = await importing(write(scratch(), NAME, jsonLines(replyRows([WRONG]))))
  expect(other.json.runs[0]).toMatchObject({ trials: 1, correct: 0, id: expect.not.stringMatching(id) })

  const dataset = /the dataset (\S+)\./.exec(first.stderr)[1]
  const here = await rulelab(['induction', '--json', '--model', 'baseline', '--dataset', dataset])
  expect((await rulelab(['compare', '--json', id, here.json.runs[0].id])).json.pairs).toBe(2)
})

it('takes the best rule so far from an interrupted srr file, and the rest when the script has finished it', async () => {
  const [row] = replyRows([''])
  const execution = (right) =>
    LABELS.map((_, i) => ({ input: '', res: i < right ? [1] : 'timeout', output: [1] }))
  const firstRound = [
    { round: 0, response: fenced('return []'), execution: execution(2), accuracy: 1.4 },
    { round: 0, response: WRONG, execution: execution(5), accuracy: 0.5 },
  ]
  const name = NAME.replace('base', 'srr')
  const stopped = await importing(
    write(scratch(), name, jsonLines([{ ...row, response: [...firstRound, { round: 1, response: RIGHT }] }])),
  )
  expect(stopped.stderr).toContain('had not finished 1 of 1 rows')
  expect(stopped.json.runs).toMatchObject([{ correct: 0 }])

  const response = [...firstRound, { round: 1, response: RIGHT, execution: execution(9) }]
  const done = await importing(
    write(scratch(), name, jsonLines([{ ...row, response, selected_response: RIGHT }])),
  )
  expect(done.json.runs).toMatchObject([{ id: stopped.json.runs[0].id, trials: 1, accuracyByRound: [0, 1] }])
})

it('imports nothing when one file is bad, and names its line', async () => {
  const folder = scratch()
  write(folder, NAME, jsonLines(replyRows([RIGHT])))
  write(folder, NAME.replace('base', 'sc'), jsonLines(replyRows([[RIGHT], RIGHT])))
  const { code, stderr } = await importing(folder)
  expect([code, stderr]).toEqual([
    2,
    expect.stringMatching(/_sc__pos-1\.jsonl, line 2 \(mode sc\): response must be a list/),
  ])
  expect(existsSync(join(testHome(), 'workspace.db'))).toBe(false)
})

it('rescores offline, and lists the trials on which the two scorings disagree', async () => {
  const helper = '```python\nK = -1\ndef fn(x):\n    return x[::K]\n```'
  await importing(write(scratch(), NAME, jsonLines(replyRows([RIGHT, helper, WRONG]))))
  const { json } = await rulelab(['rescore', '--json', '--scoring', 'reference'])
  expect(json).toMatchObject({
    scoring: 'reference',
    runs: [{ correct: 1 }],
    compared: 3,
    disagreements: [
      { item: 'r1', standard: { correct: true }, reference: { correct: false, diagnosis: 'error' } },
    ],
  })
  expect((await rulelab(['report', '--json'])).json.scoring).toBe('reference')
})

it('runs a study file from any folder, with flags overriding it, and names the line of a bad field', async () => {
  const { folder } = await scriptedStudy(() => RIGHT)
  const fields = [
    '\uFEFFmodel: gpt',
    'config-path: models.json',
    'data_path: reverse.jsonl',
    'noise_ratio: [0, 0.1]',
    'position: 8..9',
  ]
  const { json } = await rulelab([
    'run',
    write(folder, 'study.yaml', fields.join('\r\n')),
    '--json',
    '--limit',
    2,
  ])
  expect(json.runs.map((run) => [run.position, run.correct])).toEqual([
    [null, 2],
    [8, 2],
    [9, 2],
  ])

  const bad = await rulelab(['run', write(folder, 'bad.yaml', [...fields, 'mdoe: cot'].join('\n'))])
  expect([bad.code, bad.stderr]).toEqual([
    2,
    expect.stringMatching(/bad\.yaml, line 6: mdoe is not a known field/),
  ])
})

it("runs the example of the paper's grid", async () => {
  const { json } = await rulelab([
    'run',
    join(root, 'examples/paper-grid.yaml'),
    '--json',
    '--limit',
    1,
    '--model',
    'baseline',
  ])
  expect([json.status, json.runs.length]).toEqual(['done', 9 * 6 * 4])
})

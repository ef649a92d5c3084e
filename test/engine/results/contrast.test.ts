import { readFileSync, writeFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { csvRows, rulelab } from '../../support/cli.ts'
import { readPrompt, RIGHT, scriptedStudy, WRONG } from '../../support/induction.ts'
import { failure } from '../../support/model-server.ts'
import { guess, scriptedGames } from '../../support/wilt.ts'

const contrast = async (flags) => (await rulelab(['contrast', ...flags.split(' '), '--json'])).json

/** Noise costs `gpt` its first twelve items, and `claude` its first two. */
const underNoise = ({ model, prompt }) => {
  const { row, noisyAt } = readPrompt(prompt)
  const text = noisyAt.length > 0 && row < (model === 'first' ? 12 : 2) ? WRONG : RIGHT
  return { text, usage: { input: 400, output: model === 'first' ? 50 : 250 } }
}

it('opens the report with what the study found, and each finding names its contrast', async () => {
  const { args } = await scriptedStudy(underNoise, { rows: 20, model: 'gpt,claude' })
  const { runs } = (await rulelab([...args, '--noise_ratio', '0,0.3', '--position', '0,7'])).json
  const { findings } = (await rulelab(['report', '--json'])).json
  expect(findings.map(({ flags, isFound }) => [flags, isFound])).toEqual([
    ['--between noise_ratio=0,0.3 --where model=gpt', true],
    ['--between position=0,7 --where model=gpt --where noise_ratio=0.3', false],
    ['--between model=gpt,claude', true],
    ['--between model=gpt,claude --across noise_ratio=0,0.3', true],
    ['--between noise_ratio=0,0.3 --where model=claude', false],
    ['--between position=0,7 --where model=claude --where noise_ratio=0.3', false],
  ])
  expect(findings[3]).toMatchObject({
    estimate: 0.5,
    pValue: expect.closeTo(2 / 2 ** 10, 12),
    adjustedPValue: expect.closeTo(10 / 2 ** 10, 12),
  })
  expect(findings[3]).toMatchObject(await contrast(findings[3].flags))
  expect((await rulelab(['report'])).stdout).toContain(
    '- Going from no noise to 30% noise costs gpt 50.0 points more than claude (95% interval 22.2 to 70.3, p = 0.010, 20 items).',
  )

  const { change, interval } = (await rulelab(['compare', runs[0].id, runs[1].id, '--json'])).json
  expect(await contrast('--between noise_ratio --where model=gpt --where position=0')).toMatchObject({
    estimate: change,
    interval,
  })
  expect(await contrast('--between model --measure tokens')).toMatchObject({ estimate: 200 })
  expect(await contrast('--between model --measure consistency')).toMatchObject({ estimate: 0.5 })
  const { detectable } = await contrast('--between model')
  expect(await contrast(`--between model --detect ${detectable}`)).toMatchObject({ itemsNeeded: 20 })
})

it('says why a contrast cannot be made, and what the study offers', async () => {
  const script = (call) =>
    call.model === 'second' && readPrompt(call.prompt).noisyAt.length > 0 ? failure(400) : RIGHT
  const { args } = await scriptedStudy(script, { model: 'gpt,claude' })
  await rulelab([...args, '--noise_ratio', '0,0.3'])
  for (const [flags, why] of [
    ['--between colour', 'There is no factor called "colour"'],
    ['--between mode', 'needs two levels of mode, and here it is only base'],
    ['--between model=gpt,llama', 'No run has model llama'],
    ['--between model --where noise_ratio=0.3', 'model claude has no scored trial'],
    ['--between model --across noise_ratio', 'model claude has no scored trial'],
    ['--between model --measure cost', 'no trial with a known cost'],
  ]) {
    const { code, stderr } = await rulelab(['contrast', ...flags.split(' ')])
    expect(code).toBe(2)
    expect(stderr).toContain(why)
    expect(stderr).toContain('model: gpt, claude\n  noise_ratio: 0, 0.3')
  }
})

it('serves WILT and the questions too', async () => {
  const { args, config } = await scriptedGames(
    ({ model }) => guess(model === 'first' ? 'False' : 'x < y < z'),
    'gpt,claude',
  )
  const gapIn = ({ runs }) => expect.closeTo(runs[1].accuracy - runs[0].accuracy, 12)
  const games = (await rulelab(args)).json
  expect(games.runs[1].accuracy).toBeGreaterThan(games.runs[0].accuracy)
  expect(await contrast('--between model')).toMatchObject({ estimate: gapIn(games), items: 10 })
  const asked = (await rulelab(['questions', '--model', 'gpt,baseline', '--config_path', config, '--json']))
    .json
  expect((await rulelab(['report', '--json'])).json.findings).toMatchObject([
    { between: 'model', estimate: gapIn(asked) },
  ])
})

it("writes a table's numbers to CSV as numbers, and guards a name that looks like a formula", async () => {
  const { args, config } = await scriptedStudy(underNoise, { rows: 16 })
  writeFileSync(config, readFileSync(config, 'utf8').replace('"gpt"', '"=gpt"'))
  await rulelab([...args.with(args.indexOf('gpt'), '=gpt'), '--noise_ratio', '0,0.3'])
  const table = async (name) =>
    csvRows((await rulelab(['report', '--table', name, '--format', 'csv'])).stdout)
  const number = expect.stringMatching(/^-\d+\.\d+$/)
  expect(await table('findings')).toMatchObject([{ Points: '-75', '95% interval low': number }])
  expect(await table('change-from-clean')).toMatchObject([
    { Model: "'=gpt", '30% noise': '-75', '30% noise high': number },
  ])
  expect((await table('runs'))[1]).toMatchObject({ Correct: '4', 'Correct of': '16', 'Accuracy %': '25' })
})

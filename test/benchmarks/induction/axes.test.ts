import { join } from 'node:path'
import { expect, it } from 'vitest'
import { planStudy } from '../../../src/engine/plan/plan.ts'
import { writeReport } from '../../../src/engine/transfer/report.ts'
import { findStudy } from '../../../src/store/studies.ts'
import { rulelab } from '../../support/cli.ts'
import { scratch, write } from '../../support/files.ts'
import { RIGHT, scriptedStudy } from '../../support/induction.ts'
import { openLab, runSpec } from '../../support/lab.ts'

const valuesOf = ({ runs }, name) => runs.map(({ factors }) => factors[name])

it('makes a run of each value, sends it, and names it in every label', async () => {
  const { args, server } = await scriptedStudy(() => RIGHT, { rows: 1 })
  const flags = ['--temperature', '0,0.7', '--max_tokens', '500', '--reasoning-effort', 'low,default']
  const { json } = await rulelab([...args, ...flags, '--seed', '1', '--noise_ratio', 0.3])
  expect(json.runs[0].factors).toEqual({
    model: 'gpt',
    dataset: 'reverse',
    mode: 'base',
    noise_ratio: 0.3,
    position: 7,
    noise_kind: 'dataset',
    ood_ratio: 0,
    n_train: 10,
    resample: false,
    noise_warning: 'always',
    prompts: 'default',
    seed: 1,
    temperature: 0,
    max_tokens: 500,
    reasoning_effort: 'low',
  })
  expect(server.calls.map(({ body }) => `${body.temperature} ${body.reasoning_effort}`).toSorted()).toEqual([
    '0 low',
    '0 undefined',
    '0.7 low',
    '0.7 undefined',
  ])
  const { stdout } = await rulelab(['report', '--format', 'md'])
  expect(stdout).toContain('| base | 0.7 | low |')
  expect(stdout).toContain('| base | 0 | default |')
  expect((await rulelab(['compare', json.runs[0].id, json.runs[2].id])).stdout).toMatch(/T = 0:[^]*T = 0\.7:/)
})

it('does not multiply a method by a setting that it ignores, and keeps the ids of single runs', async () => {
  const { spec } = await scriptedStudy(() => RIGHT, { rows: 1 })
  const lab = openLab()
  const single = await runSpec(lab, { ...spec, mode: 'hr', rounds: 2, samples: 3, n_train: 5, seed: 1 })
  const grid = await runSpec(lab, {
    ...spec,
    mode: 'base,sc,hr',
    rounds: '1,2',
    samples: '2,3',
    n_train: 5,
    seed: '0,1',
  })
  const perSeed = ['base', 'sc', 'sc', 'hr', 'hr', 'hr', 'hr']
  expect(valuesOf(grid, 'mode')).toEqual([...perSeed, ...perSeed])
  expect(grid.runs.at(-1).id).toBe(single.runs[0].id)
  const sizes = await runSpec(lab, {
    ...spec,
    n_train: '3,6',
    noise_ratio: '1/3',
    noise_warning: 'always,never',
  })
  expect(sizes.runs.map(({ nTrain, position }) => [nTrain, position])).toEqual([
    [3, 2],
    [6, 4],
    [3, 2],
    [6, 4],
  ])
})

it('names a set of prompts after its folder, from a study file in another folder too', async () => {
  const { spec, server } = await scriptedStudy(() => RIGHT, { rows: 1 })
  const folder = scratch()
  write(join(folder, 'terse'), 'direct.txt', 'Rule? {{examples}}')
  const file = write(
    folder,
    'study.yaml',
    JSON.stringify({ ...spec, prompts: 'default,terse', mode: 'base,cot' }),
  )
  const { json } = await rulelab(['run', file, '--json'])
  expect(json.runs.map(({ mode, factors }) => `${mode} ${factors.prompts}`)).toEqual([
    'base default',
    'cot default',
    'base terse',
  ])
  expect(server.calls.filter(({ prompt }) => prompt.startsWith('Rule?'))).toHaveLength(1)
})

it('has the axes in WILT and in questions too', async () => {
  const lab = openLab()
  const textOf = async (spec) => {
    const { study } = await runSpec(lab, { model: 'baseline', limit: 1, repeats: 1, ...spec })
    return writeReport(lab, findStudy(lab.workspace, study), 'md')
  }
  const games = await textOf({ benchmark: 'wilt', max_tests: '3,5', temperature: '0,1' })
  expect(games).toContain('| baseline | lite | base | 5 | 1 |')
  expect(await textOf({ benchmark: 'questions', seed: '0,1' })).toContain('| baseline | starter | 1 |')
})

it('refuses a grid that only a slip could ask for', async () => {
  const spec = {
    benchmark: 'questions',
    model: 'baseline',
    max_tokens: '1..300',
  }
  await expect(runSpec(openLab(), { ...spec, seed: '0..99' })).rejects.toThrow(
    '30,000 runs, and the limit is 20,000',
  )
})

it.each([
  [{ seed: '0..9999', noise_ratio: '0,0.1,0.3' }, '30,000 runs, and the limit is 20,000'],
  [
    { n_train: '1..10000', position: '0..9999' },
    '100,000,000 combinations of settings, and the limit is 100,000',
  ],
  [{ mode: 'hr', rounds: '1..100', samples: '1..100', noise_ratio: 0.1, position: '0..9' }, '100,000 runs'],
])('refuses %j before it fills the memory', async (lists, message) => {
  const spec = { benchmark: 'induction', model: 'baseline', dataset: 'list_functions', ...lists }
  await expect(planStudy(spec, openLab())).rejects.toThrow(message)
})

it('holds one dataset for thousands of seeds, and one for each where the seed draws it', async () => {
  const plan = (spec) => planStudy({ model: 'baseline', ...spec }, openLab())
  const { runs } = await plan({ benchmark: 'induction', dataset: 'list_functions', seed: '0..2999' })
  expect(new Set(runs.map(({ seed }) => seed)).size).toBe(3000)
  expect((await plan({ benchmark: 'wilt', split: 'fresh', seed: '0,1' })).datasets.size).toBe(2)
})

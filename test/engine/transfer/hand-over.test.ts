import { copyFileSync, readFileSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { expect, it } from 'vitest'
import { rulelab } from '../../support/cli.ts'
import { scratch, write } from '../../support/files.ts'
import { failsWhenLastIsNoisy, readPrompt, RIGHT, scriptedStudy } from '../../support/induction.ts'
import { failure } from '../../support/model-server.ts'
import { guess, scriptedGames } from '../../support/wilt.ts'

const GRID = ['--noise_ratio', '0,0.3', '--position', '0,7']

// Plot numbers them on through all that one process draws.
const withoutMarkerIds = (html) => html.replace(/plot-marker-\d+/g, '')

async function expectSameFromBundle(...secrets) {
  const bundle = join(scratch(), 'study.db')
  expect((await rulelab(['export', '--bundle', bundle])).code).toBe(0)
  for (const secret of secrets) expect(readFileSync(bundle).includes(secret), secret).toBe(false)
  const elsewhere = { env: { RULELAB_HOME: scratch() }, cwd: scratch() }
  expect((await rulelab(['import', bundle], elsewhere)).code).toBe(0)
  const reports = (options) =>
    Promise.all(
      [['--json'], ['--format', 'html']].map(
        async (flags) => (await rulelab(['report', ...flags], options)).stdout,
      ),
    )
  const [json, html] = await reports()
  const comparable = (text) => ({ ...JSON.parse(text), newCalls: 0, message: null })
  expect(JSON.parse(json).findings).not.toEqual([])
  for (const step of ['report', 'rescore']) {
    expect((await rulelab([step], elsewhere)).code).toBeLessThan(2)
    const there = await reports(elsewhere)
    expect(comparable(there[0])).toEqual(comparable(json))
    expect(withoutMarkerIds(there[1])).toBe(withoutMarkerIds(html))
  }
}

it('gives the same report from a bundle, which holds no other study, key or local path', async () => {
  const script = (call) =>
    readPrompt(call.prompt).row === 3 && call.model === 'second' ? failure(400) : failsWhenLastIsNoisy(call)
  const { args, folder, server } = await scriptedStudy(script, {
    model: 'gpt,claude',
    entry: { api_key: 'sk-private-key', price: { input: 1, output: 2 } },
  })
  const method = write(
    folder,
    'once.py',
    'def solve(examples, lab):\n    return lab.ask(lab.prompt("direct", examples=examples))',
  )
  await rulelab([...args, '--name', 'An earlier study', '--mode', 'cot'])
  await rulelab([...args, ...GRID, '--mode', `base,${method}`])
  const calls = server.calls.length
  await expectSameFromBundle('An earlier study', 'sk-private-key', folder)
  expect(server.calls).toHaveLength(calls)
})

it('bundles WILT and the questions too', async () => {
  const { args, config } = await scriptedGames(
    ({ model }) => guess(model === 'first' ? 'False' : 'x < y < z'),
    'gpt,claude',
  )
  expect((await rulelab([...args, '--limit', 3])).code).toBe(0)
  await expectSameFromBundle(config)
  await rulelab(['questions', '--model', 'gpt,claude', '--limit', 3, '--config_path', config])
  await expectSameFromBundle(config)
})

it('exports a study file that runs again from its own prompts and method, and pays nothing', async () => {
  const { args, folder, data, config } = await scriptedStudy(() => RIGHT)
  const method = write(
    folder,
    'once.py',
    'def solve(examples, lab):\n    return lab.ask(lab.prompt("reason", examples=examples))',
  )
  const prompts = join(write(folder, 'terse/direct.txt', 'Find fn.\n{{examples}}'), '..')
  const { runs } = (await rulelab([...args, '--mode', `base,${method}`, '--prompts', prompts])).json
  const out = scratch()
  await rulelab(['export', '--out', out])
  for (const path of [method, prompts]) rmSync(path, { recursive: true })
  copyFileSync(data, join(out, basename(data)))
  const { json } = await rulelab(['run', join(out, 'study.yaml'), '--config_path', config, '--json'])
  expect(json).toMatchObject({ newCalls: 0, runs: runs.map(({ id }) => ({ id })) })
})

it('writes every figure and table that it lists, with no browser', async () => {
  const { args } = await scriptedStudy(failsWhenLastIsNoisy, { model: 'gpt,claude' })
  await rulelab([...args, ...GRID])
  const { figures, tables } = (await rulelab(['report', '--list', '--json'])).json
  expect(figures.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['findings', 'accuracy', 'heat-map', 'flips']),
  )
  for (const { name, title } of figures)
    expect((await rulelab(['report', '--figure', name])).stdout).toContain(title)
  for (const { name } of tables.filter((table) => table.name !== 'cost'))
    expect((await rulelab(['report', '--table', name, '--format', 'latex'])).stdout).toContain('\\toprule')

  for (const [ending, start] of Object.entries({ pdf: '%PDF', png: '\x89PNG' })) {
    const out = join(scratch(), `figure.${ending}`)
    await rulelab(['report', '--figure', 'accuracy', '--out', out])
    expect(readFileSync(out, 'latin1').slice(0, 4)).toBe(start)
  }
  expect((await rulelab(['report', '--figure', 'accuracy', '--where', 'position=7'])).stdout).toContain(
    'Only position 7.',
  )
  const pivot = await rulelab([
    'report',
    '--table',
    'accuracy',
    '--rows',
    'position',
    '--columns',
    'model',
    '--format',
    'latex',
  ])
  expect(pivot.stdout).toContain('0 & \\textbf{100.0} & \\textbf{100.0} \\\\')
  expect(pivot.stdout).toContain('7 & 0.0 & 0.0 \\\\')
  expect((await rulelab(['report', '--format', 'html'])).stdout).toMatch(
    /We used Rulelab.*hash [\da-f]{12}.*2411\.00640/s,
  )
})

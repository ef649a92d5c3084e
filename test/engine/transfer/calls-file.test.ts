import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import '../../../src/benchmarks/index.ts'
import { searchTrials } from '../../../src/engine/results/trial-list.ts'
import { Workspace } from '../../../src/store/workspace.ts'
import { csvRows, rulelab } from '../../support/cli.ts'
import { scratch, write } from '../../support/files.ts'
import { failure, startModelServer } from '../../support/model-server.ts'

async function exported(env?) {
  const folder = scratch()
  expect(await rulelab(['export', '--out', folder], { env })).toMatchObject({ code: 0 })
  const read = (name) => readFileSync(join(folder, name), 'utf8')
  const calls = read('calls.jsonl')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
  return { folder, calls, trials: csvRows(read('trials.csv')) }
}

it('holds each call of a study with its reasoning apart, also after a bundle, and the replies of an import', async () => {
  const thought = `Wait, é\u2028${Array.from({ length: 900 }, (_, i) => i * i).join(' ')}`
  const [test, guess] = ['Test Case: (1, 2, 3)', 'Final Guess: lambda x, y, z: x < y']
  let games = 0
  const server = await startModelServer(({ messages }) => {
    if (messages.length === 1) return { text: test, reasoning: 'Apart.' }
    return games++ === 0 ? `<think>${thought}</think>\n${guess}` : failure(400)
  })
  const config = write(scratch(), 'models.json', JSON.stringify({ m: server.entry() }))
  await rulelab(['wilt', '--model', 'm', '--config_path', config, '--limit', 2, '--concurrency', 1])

  const { folder, calls, trials } = await exported()
  expect(trials.map(({ status }) => status)).toEqual(['scored', 'failed'])
  const [first, second] = trials.map(({ run, itemHash }) => ({ run, itemHash, repeat: 0, finish: 'stop' }))
  const opening = {
    step: 'turn-1',
    reasoning: 'Apart.',
    reply: test,
    outputTokens: Math.ceil(test.length / 2),
  }
  const asked = server.calls.find(({ messages }) => messages.length > 1).messages
  expect(calls).toMatchObject([
    { ...first, ...opening, messages: server.calls[0].messages },
    { ...first, step: 'turn-2', messages: asked, reasoning: thought.replace('\u2028', '\n'), reply: guess },
    { ...second, ...opening },
  ])

  const [bundled, imported] = [{ RULELAB_HOME: scratch() }, { RULELAB_HOME: scratch() }]
  const bundle = join(scratch(), 'study.db')
  await rulelab(['export', '--bundle', bundle])
  await rulelab(['import', bundle], { env: bundled })
  expect((await exported(bundled)).calls).toEqual(calls)
  await rulelab(['import', folder], { env: imported })
  expect((await exported(imported)).calls).toMatchObject([
    { step: 'turn-1', reply: test, inputTokens: null },
    { step: 'turn-2', reply: guess },
  ])
  // Imported replies are in no journal, and are searched all the same.
  using workspace = new Workspace(join(imported.RULELAB_HOME, 'workspace.db'))
  const runs = workspace.column("SELECT study || ':' || run FROM study_runs")
  expect(searchTrials(workspace, runs, 'final guess')).toEqual([[1, expect.stringContaining('Final Guess')]])
})

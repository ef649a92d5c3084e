import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { csvRows, rulelab } from '../../support/cli.ts'
import { scratch } from '../../support/files.ts'
import { guess, scriptedGames, test } from '../../support/wilt.ts'

/** The rule is `x < y < z`. */
const GAMES = {
  first: [test(1, 2, 3), test(1, 2, 3), test(3, 2, 1), test(2, 4, 6), guess('y == 2')],
  second: [test(1, 2, 3), 'Hm.', 'Hm.'],
}

async function exported() {
  const out = scratch()
  await rulelab(['export', '--out', out])
  const read = (name) => readFileSync(join(out, name), 'utf8')
  const games = (model) => JSON.parse(read(`results/${model}_lite_full_context.json`))
  return { out, trials: csvRows(read('trials.csv')), games }
}

it("gives a game's measures to every table and file, and to the games that are imported from those", async () => {
  const { args } = await scriptedGames(({ model, turn }) => GAMES[model][turn - 1], 'gpt,claude')
  await rulelab([...args, '--split', 'lite', '--single', 2])
  const measures = [
    { tests: '4', positiveTests: '0.75', contradicting: '1', guessLength: '4', operators: '1' },
    { idleTests: '0', positiveTests: '', contradicting: '', guessLength: '', operators: '', sizeRatio: '' },
  ]
  const { out, trials, games } = await exported()
  expect(trials).toMatchObject(measures)
  expect([...games('gpt'), ...games('claude')]).toMatchObject([
    { 'confirms bias': 0.75, size_principle_points: null },
    { 'confirms bias': null, size_principle_points: null },
  ])

  const table = csvRows((await rulelab(['report', '--table', 'analyses', '--format', 'csv'])).stdout)
  expect(table.map((row) => [row['Hypotheses left'], row['Idle tests %'], row['Positive tests %']])).toEqual([
    [trials[0].hypothesesLeft, '25', '75'],
    [trials[1].hypothesesLeft, '0', ''],
  ])

  await rulelab(['import', join(out, 'results'), '--scoring', 'reference'])
  expect((await exported()).trials.toSorted((a, b) => b.model.localeCompare(a.model))).toMatchObject(
    measures.map((own, i) => ({ ...own, hypothesesLeft: trials[i].hypothesesLeft, approximate: '' })),
  )
})

it('analyses only the games on the rules that a report is narrowed to', async () => {
  const { args } = await scriptedGames(({ turn }) => GAMES.first[turn - 1])
  await rulelab([...args, '--split', 'full', '--single', '1,2,15'])
  const { stdout } = await rulelab(['report', '--table', 'analyses', '--where', 'item.difficulty=easy'])
  expect(stdout).toMatch(/ 75\.0 +2\/2 /)
})

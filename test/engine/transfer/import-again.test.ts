import { dirname } from 'node:path'
import { expect, it } from 'vitest'
import { rulelab } from '../../support/cli.ts'
import { jsonLines, scratch, write } from '../../support/files.ts'
import { reverseRows, RIGHT } from '../../support/induction.ts'

const rows = jsonLines(reverseRows(1).map((row) => ({ ...row, labels: Array(10).fill(0), response: RIGHT })))
const fileIn = (folder, model) =>
  write(folder, `${model}_list_function_response_ood0.0_noise0.0_base_.jsonl`, rows)
const importing = async (...args) => (await rulelab(['import', '--json', ...args])).json
const studies = async () =>
  (await rulelab(['list', '--json'])).json.studies
    .map(({ study, scoring }) => `${study} ${scoring}`)
    .toSorted()

it('changes nothing when files are imported again, whole, in part or with others that are there', async () => {
  const folder = scratch()
  const [a] = [fileIn(folder, 'a'), fileIn(folder, 'b')]
  const other = fileIn(scratch(), 'c')
  await importing(other)
  const { study } = await importing(folder, '--scoring', 'reference', '--n_test', 3)
  const before = await studies()
  for (const args of [[folder], [a], [a, '--scoring', 'reference'], [a, other]]) {
    expect(await importing(...args)).toMatchObject({
      study,
      scoring: 'reference',
      rules: { nTest: 3 },
      added: 0,
    })
    expect(await studies()).toEqual(before)
  }
  const line = `induction --json --do_eval --task list_function --model c --output_path`.split(' ')
  await importing(other, '--scoring', 'reference')
  expect((await rulelab([...line, dirname(other)])).json.scoring).toBe('reference')
})

it('keeps the scoring for new rules and for a folder that has grown, and changes it when told', async () => {
  const folder = scratch()
  fileIn(folder, 'a')
  const { study } = await importing(folder, '--scoring', 'reference')
  expect(await importing(folder, '--n_test', 2)).toMatchObject({
    study,
    scoring: 'reference',
    rules: { nTest: 2 },
  })
  fileIn(folder, 'b')
  const grown = await importing(folder)
  expect([grown.scoring, grown.runs.length]).toEqual(['reference', 2])
  expect(await importing(folder, '--scoring', 'standard')).toMatchObject({
    study: grown.study,
    scoring: 'standard',
  })
})

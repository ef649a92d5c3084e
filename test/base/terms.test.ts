import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { inputError, messageOf } from '../../src/base/errors.ts'
import { field, flag, forTerminal, term } from '../../src/base/terms.ts'
import { findStudy, setStudyMessage } from '../../src/store/studies.ts'
import { curesFor, reword } from '../../src/ui/advice.ts'
import { rulelab } from '../support/cli.ts'
import { scratch } from '../support/files.ts'
import { RIGHT, scriptedStudy } from '../support/induction.ts'
import { openLab, runSpec } from '../support/lab.ts'

const options = [
  { name: 'n_train', label: 'Examples' },
  { name: 'max_tokens', label: 'Token limit' },
]
const study = { study: 'abc', imported: false, status: 'stopped' }
const labelsOf = (message, place) => curesFor(message, { options, ...place }).map(({ label }) => label)

it('words one message with flags for the terminal, and with labels and a button for the app', () => {
  const error = inputError(`Lower ${field('n_train')} or ${flag('max_tokens')}.`)
  const passedOn = messageOf(inputError(`a.yaml: ${messageOf(error)}`))
  expect(error.message).toBe('Lower n_train or --max_tokens.')
  expect(reword(passedOn, options)).toBe('a.yaml: Lower “Examples” or “Token limit”.')
  expect(labelsOf(passedOn, { isInForm: true })).toEqual(['Change “Examples”'])
  expect(labelsOf(passedOn, { study })).toEqual(['Duplicate the study'])
})

it("leaves others' words as they are, and makes no button of them", () => {
  const said = 'm: answered 400: --budget, n_train, Check the key, \uFDD0unknown\uFDD2 \uFDD0field\uFDD1'
  expect([forTerminal(said), reword(said, options)]).toEqual([said, said])
  expect(labelsOf(said, { study, isInForm: true })).toEqual([])
})

it("keeps a stopped study's terms in the workspace, and knows a pause that format 2 stored", async () => {
  const { spec } = await scriptedStudy(() => RIGHT, {
    rows: 1,
    entry: { price: { input: 1e3, output: 1e3 } },
  })
  const lab = openLab()
  await runSpec(lab, { ...spec, budget: 0.0001 })
  const { id, message } = findStudy(lab.workspace)
  expect(forTerminal(message)).toContain('a higher budget (--budget).')
  expect(labelsOf(message, { study })).toEqual(['Raise the budget'])

  setStudyMessage(lab.workspace, id, 'Paused.\nAnd more.')
  expect(findStudy(lab.workspace).message).toBe(`${term('paused')}\nAnd more.`)
})

it('lets no term reach the terminal or a file unworded', async () => {
  const { args } = await scriptedStudy(() => ({ text: 'Let me see', finish: 'cut-off' }), { rows: 1 })
  const folder = scratch()
  const reports = ['table', 'md', 'latex', 'html'].map((format) => ['report', '--format', format])
  for (const command of [[...args, '--max_tokens', 5], ...reports]) {
    const { stdout, stderr } = await rulelab(command)
    expect(stdout + stderr).toContain('cut off the answer')
    // Advice is for the terminal, and not for a paper.
    expect((stdout + stderr).includes('higher limit (max_tokens)')).toBe(
      !['md', 'latex', 'html'].includes(command.at(-1)),
    )
    expect(stdout + stderr).not.toMatch(/[\uFDD0-\uFDD2]/)
  }
  await rulelab(['export', '--out', folder])
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((one) => one.isFile())
  expect(files.length).toBeGreaterThan(0)
  for (const { parentPath, name } of files)
    expect(readFileSync(join(parentPath, name), 'utf8')).not.toMatch(/[\uFDD0-\uFDD2]/)
})

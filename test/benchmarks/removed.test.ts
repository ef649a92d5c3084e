import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, it } from 'vitest'
import { removeStudy } from '../../src/engine/transfer/remove.ts'
import { openWorkbench } from '../support/browser.ts'
import { rulelab } from '../support/cli.ts'
import { scratch } from '../support/files.ts'
import { openLab } from '../support/lab.ts'
import { open, textOf, view } from '../support/page.ts'

const ASK = ['questions', '--model', 'baseline', '--limit', 2, '--repeats', 1]

/** Two studies. The later one is unfinished, and belongs to a benchmark that is not here. */
async function workspaceWithGone() {
  const path = join(scratch(), 'w.db')
  const run = (...args) => rulelab([...args, '--workspace', path])
  await run(...ASK, '--name', 'here')
  await run(...ASK, '--name', 'gone', '--seed', 7)
  const db = new DatabaseSync(path)
  db.exec(`
    UPDATE studies SET benchmark = 'riddles' WHERE name = 'gone';
    UPDATE runs SET benchmark = 'riddles' WHERE seed = 7;
    UPDATE study_runs SET items = 3 WHERE run IN (SELECT id FROM runs WHERE seed = 7);
    UPDATE verdicts SET scorer = iif(trial % 2, 'riddles 1', '')
    WHERE trial IN (SELECT trials.id FROM trials JOIN runs ON runs.id = run WHERE seed = 7)`)
  db.close()
  return { path, run }
}

it('goes on with the other studies, and keeps the verdicts of a benchmark that is no longer there', async () => {
  const { path, run } = await workspaceWithGone()
  expect(await run('report', 'here', '--json')).toMatchObject({ code: 0, stderr: '' })
  expect((await run('export', 'here', '--out', scratch())).code).toBe(0)
  expect((await run(...ASK, '--seed', 8)).code).toBe(0)
  expect((await run('resume', '--json')).json).toMatchObject({ status: 'done' })
  expect((await run('list')).stdout).toMatch(/gone +riddles +stopped +1 +2\/3/)
  expect((await run('report', 'gone')).stderr).toContain('There is no benchmark called "riddles"')

  const merged = await rulelab(['import', path])
  expect(merged.code).toBe(0)
  expect(merged.stderr).toContain('"gone" is stored, but opens only where the benchmark "riddles" is.')
  expect(removeStudy(openLab(path).workspace, 'gone', true)).toEqual({ purgedCalls: 2, sharedRuns: 0 })
})

it('opens such a workspace in the app', async () => {
  const { path } = await workspaceWithGone()
  const { page } = await openWorkbench({ workspace: path })
  await page.getByRole('link', { name: 'gone', exact: true }).click()
  await textOf(page.getByRole('alert')).toMatch(/^There is no benchmark called "riddles"[^|]*$/)
  await open(page, 'Studies')
  await page.getByRole('link', { name: 'here', exact: true }).click()
  await view(page, 'Trials')
  await textOf(page.getByRole('combobox', { name: 'Outcome' })).toContain('All outcomes (2)')
  await open(page, 'Side by side')
  await page.getByRole('group', { name: 'Verdict' }).waitFor()
  expect(await page.getByRole('alert').count()).toBe(0)
})

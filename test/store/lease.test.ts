import { expect, it } from 'vitest'
import { studySummaries } from '../../src/engine/results/study-result.ts'
import { takeLease } from '../../src/store/lease.ts'
import { Workspace } from '../../src/store/workspace.ts'
import { openLab, runSpec } from '../support/lab.ts'

async function unfinished() {
  const lab = openLab()
  const { study } = await runSpec(lab, { benchmark: 'questions', model: 'baseline', limit: 1, trials: 1 })
  lab.workspace.run('UPDATE study_runs SET items = 2')
  return { workspace: lab.workspace, study }
}

it('does not call a study killed that ends while the list is being read', async () => {
  const { workspace, study } = await unfinished()
  const lease = takeLease(workspace, study)
  using reader = new Workspace(workspace.path)
  const [during] = reader.read(() => {
    reader.get('SELECT 1 FROM studies')
    lease.release()
    return studySummaries(reader)
  })
  expect(during).toMatchObject({ status: 'running', message: null })
  expect(studySummaries(reader)[0]).toMatchObject({ status: 'stopped', message: null })
})

it('calls a study killed whose lease has lost its lock', async () => {
  const { workspace } = await unfinished()
  workspace.run("UPDATE studies SET lease = '0123abcd'")
  expect(studySummaries(workspace)[0]).toMatchObject({ status: 'stopped' })
  expect(studySummaries(workspace)[0].message).toMatch(/was killed/)
})

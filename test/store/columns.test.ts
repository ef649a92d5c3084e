import { copyFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { scoreStudy } from '../../src/engine/run/start.ts'
import { writeBundle } from '../../src/engine/transfer/bundle.ts'
import { importFiles } from '../../src/engine/transfer/import.ts'
import { removeStudy } from '../../src/engine/transfer/remove.ts'
import { columnsOfRun, saveColumn, saveRatings } from '../../src/store/columns.ts'
import { runsOfStudy } from '../../src/store/runs.ts'
import { findStudy, listStudies } from '../../src/store/studies.ts'
import { trialsOfRun } from '../../src/store/trials.ts'
import { fixture, scratch } from '../support/files.ts'
import { openLab, runSpec } from '../support/lab.ts'

const SPEC = { benchmark: 'questions', model: 'baseline', limit: 6, repeats: 1 }
const PERSON = { by: 'person', name: 'a person' }

/** A study in which a person and a file of Python have each given every trial its item's number. */
async function labelled(spec = {}, lab = openLab()) {
  const { workspace } = lab
  const study = findStudy(workspace, (await runSpec(lab, { ...SPEC, ...spec })).study)
  const trials = trialsOfRun(workspace, runsOfStudy(workspace, study)[0])
  const values = new Map(trials.map(({ id, ordinal }) => [id, `item ${ordinal}`]))
  saveColumn(workspace, study.id, { name: 'which', kind: 'label', rater: PERSON, values })
  const file = { by: 'code', name: 'a.py', file: 'a.py', source: 'pass', judge: null }
  const ratings = trials.map(({ id, ordinal }) => [id, { place: ordinal }])
  saveRatings(workspace, { ...file, study: study.id, columns: { place: 'number' } }, ratings, study.marking)
  return { lab, workspace, study }
}

function shown(workspace, study = findStudy(workspace)) {
  const [run] = runsOfStudy(workspace, study)
  return columnsOfRun(workspace, run).map(({ name, values }) => [
    name,
    trialsOfRun(workspace, run).map(({ id }) => values.get(id)),
  ])
}

const PLACES = [0, 1, 2, 3, 4, 5]
const WHICH = ['which', PLACES.map((place) => `item ${place}`)]
const WHOLE = [['place', PLACES], WHICH]

it('carries columns in a bundle, however often that is imported', async () => {
  const { workspace, study } = await labelled()
  const [bundle, other] = [join(scratch(), 'bundle.db'), openLab()]
  writeBundle(workspace, study, bundle)
  await importFiles(other.path, { paths: [bundle, bundle] })
  expect(shown(other.workspace)).toEqual(WHOLE)
})

it('joins the columns of shards', async () => {
  const shards = [await labelled({ shard: '0/2' }), await labelled({ shard: '1/2' })]
  const whole = openLab()
  await importFiles(whole.path, { paths: shards.map(({ lab }) => lab.path) })
  expect(shown(whole.workspace)).toEqual(WHOLE)
})

it("drops what Python made of a verdict that is replaced, and keeps a person's labels", async () => {
  const { lab, workspace, study } = await labelled()
  await (
    await scoreStudy(lab, study, 'rescore')
  ).ended
  expect(shown(workspace)).toEqual([['place', PLACES.map(() => undefined)], WHICH])
})

it('hands columns on to a study that has grown, and to no other', async () => {
  const { lab, workspace } = await labelled()
  await runSpec(lab, { ...SPEC, limit: 7 })
  expect(shown(workspace)).toEqual(WHOLE.map(([name, values]) => [name, values.concat(undefined)]))
  await runSpec(lab, { ...SPEC, seed: 1 })
  expect(shown(workspace)).toEqual([])
})

it('deletes columns with their study', async () => {
  const { workspace, study } = await labelled()
  removeStudy(workspace, study.id, false)
  expect(workspace.value('SELECT (SELECT count(*) FROM raters) + count(*) FROM ratings')).toBe(0)
})

it.each(['format-1', 'format-2'])('imports a workspace of %s beside a study with columns', async (format) => {
  const { lab, workspace, study } = await labelled()
  const path = join(scratch(), 'old.db')
  copyFileSync(fixture('workspaces', `${format}.db`), path)
  await importFiles(lab.path, { paths: [path] })
  expect(listStudies(workspace)).toHaveLength(6)
  expect(shown(workspace, study)).toContainEqual(WHICH)
})

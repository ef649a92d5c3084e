import { copyFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { datasetStore } from '../../../src/benchmarks/induction/datasets/catalogue.ts'
import { estimateSpec } from '../../../src/engine/plan/estimate.ts'
import { planStudy } from '../../../src/engine/plan/plan.ts'
import { startStudy } from '../../../src/engine/run/start.ts'
import { removeStudy } from '../../../src/engine/transfer/remove.ts'
import { runsOfStudy } from '../../../src/store/runs.ts'
import { findStudy } from '../../../src/store/studies.ts'
import { fixture, scratch, write } from '../../support/files.ts'
import { fenced, RIGHT, scriptedStudy } from '../../support/induction.ts'
import { finish, openLab, runSpec } from '../../support/lab.ts'
import { PAID, tasksCsv } from '../../support/mixed-tasks.ts'

const fileOf = (tasks) => write(scratch(), 'tasks.csv', tasksCsv(tasks))
const LISTS = ['add1', 'add2', 'add3', 'add4', 'add5']

it.each([
  ['strings to lists', LISTS, 'shout', {}],
  ['a longer task', LISTS, 'halves 12', {}],
  ['a shorter task', LISTS, 'halves 4', {}],
  ['strings to sums', ['sums'], 'shout', {}],
  ['numbers to labels, under noise', ['colours', 'sizes'], 'halves', { noise_ratio: '1/3' }],
])('pays only for the new task on adding %s', async (_, before, added, more) => {
  const { spec, server } = await scriptedStudy(() => RIGHT)
  const [lab, other] = [openLab(), openLab()]
  const [first, wider] = [before, [...before, added]].map((tasks) => ({
    ...spec,
    ...more,
    data_path: fileOf(tasks),
  }))
  const { study } = await runSpec(lab, first)
  expect((await estimateSpec(lab.path, wider)).calls).toEqual([1, 1])
  expect((await runSpec(lab, wider)).newCalls).toBe(1)
  expect(removeStudy(lab.workspace, study, true).purgedCalls).toBe(0)

  const prompts = server.calls.splice(0).map(({ prompt }) => prompt)
  await runSpec(other, wider)
  expect(server.calls.map(({ prompt }) => prompt).toSorted()).toEqual(prompts.toSorted())
  expect(prompts.join()).not.toContain(' | ')
})

it('compares sums as text among other tasks too', async () => {
  const { spec } = await scriptedStudy(() => fenced("return sum(map(int, x.split('+')))"))
  const { runs } = await runSpec(openLab(), { ...spec, data_path: fileOf(['sums', 'shout']) })
  expect(runs).toMatchObject([{ correct: 1, trials: 2 }])
})

it('asks for n_train where a short task would decide what the others show under noise', async () => {
  const spec = { benchmark: 'induction', model: 'baseline', noise_ratio: '1/3' }
  await expect(planStudy({ ...spec, data_path: fileOf(['add1', 'add2 4']) }, openLab())).rejects.toThrow(
    /n_train is needed.* 3 to 6 examples/,
  )
})

it('asks every bundled item under the settings of its run, which its stored calls are keyed by', async () => {
  const dataset = datasetStore.kind.bundled().map(({ name }) => name)
  const spec = {
    benchmark: 'induction',
    model: 'baseline',
    dataset,
    noise_ratio: '0,0.3',
    noise_kind: 'near',
  }
  const { benchmark, runs, datasets } = await planStudy(spec, openLab())
  for (const run of runs)
    for (const { item } of datasets.get(run.dataset).entries)
      expect(benchmark.key.ofItem(run.settings, item, [])).toEqual([run.settings])
})

it.each(Object.entries(PAID))(
  'counts what format 2 paid for %s, also once a task is added',
  async (name, { tasks, ...more }) => {
    const path = join(scratch(), 'workspace.db')
    copyFileSync(fixture('mixed-format-2.db'), path)
    const lab = openLab(path)
    const [{ model }] = runsOfStudy(lab.workspace, findStudy(lab.workspace, name))
    const config = JSON.stringify({ m: { model: model.model, base_url: model.endpoint } })
    const spec = {
      benchmark: 'induction',
      model: 'm',
      config_path: write(scratch(), 'config.json', config),
      ...more,
    }
    lab.workspace.run('DELETE FROM trials')
    expect((await estimateSpec(path, { ...spec, data_path: fileOf(tasks) })).calls).toEqual([0, 0])

    const wider = await planStudy(
      { ...spec, data_path: fileOf([...tasks, more.noise_ratio ? 'halves' : 'halves 12']) },
      lab,
    )
    const { runs } = await finish(lab, await startStudy(lab, wider, () => {}, 'replay'))
    expect(runs.map(({ trials }) => trials)).toEqual(runs.map(() => tasks.length))
  },
)

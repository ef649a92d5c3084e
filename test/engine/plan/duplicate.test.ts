import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, describe, expect, it, vi } from 'vitest'
import { addDataset, removeDatasets } from '../../../src/engine/contract/dataset-store.ts'
import { benchmarkNamed } from '../../../src/engine/contract/registry.ts'
import { duplicateOf } from '../../../src/engine/plan/duplicate.ts'
import { estimatePlan } from '../../../src/engine/plan/estimate.ts'
import { planStudy } from '../../../src/engine/plan/plan.ts'
import { removeStudy } from '../../../src/engine/transfer/remove.ts'
import { Workspace } from '../../../src/store/workspace.ts'
import { rulelab, testHome } from '../../support/cli.ts'
import { jsonLines, root, scratch, write } from '../../support/files.ts'
import { openLab, runSpec } from '../../support/lab.ts'

beforeEach(() => {
  vi.stubEnv('RULELAB_HOME', testHome())
  return () => vi.unstubAllEnvs()
})

/** Floats, whole floats, long integers and a field must all come back as they were. */
const examples = (factor) =>
  [2, 3]
    .map((row) => {
      const pairs = (from, to) =>
        Array.from(
          { length: to - from },
          (_, i) => `{"input": [${from + i}.0, ${10n ** 20n}], "output": [${(from + i) * row * factor}.5]}`,
        )
      return `{"id": "r${row}", "size": ${row}, "train": [${pairs(0, 4).join()}], "test": [${pairs(5, 7).join()}]}\n`
    })
    .join('')
const questions = (answer) =>
  `question,answer,threshold,choices,topic\nWhat is 2 + 2?,${answer},,,sums\nPick a fruit.,fig,0.9,fig|oak,food\n`
const rules = (bound) => `lambda x, y, z: x < y\nlambda x, y, z: x < ${bound}\n`

const DATA = [
  ['induction', 'mine.jsonl', examples(1), examples(7), {}],
  ['questions', 'mine.csv', questions(4), questions(5), { trials: 1 }],
  ['wilt', 'mine.txt', rules(1), rules(2), { max_tests: 2 }],
  ['wilt', 'mine.txt', rules(1), rules(2), { max_tests: 2, single: 2 }],
]

/** The study that a draft would go on with, and whether it would mark as that does. */
async function continued(lab, spec) {
  const plan = await planStudy(spec, lab)
  const { continues, calls } = await estimatePlan(lab, plan)
  return { study: continues?.study, calls, keys: plan.marking.keys }
}

describe.each(DATA)('a duplicate of %s on %s (case %#)', (benchmark, file, text, edited, more) => {
  async function stored(source) {
    const lab = openLab()
    const spec = { benchmark, model: 'baseline', ...source, ...more }
    const { study } = await runSpec(lab, spec)
    return {
      lab,
      study,
      same: await continued(lab, spec),
      duplicate: () => duplicateOf(lab.workspace, study),
    }
  }

  it('names the file while that is unchanged, then offers both, and outlasts it', async () => {
    const path = write(scratch(), file, text)
    const { lab, study, same, duplicate } = await stored({ data_path: path })
    expect(same).toMatchObject({ study, calls: [0, 0] })
    expect(await duplicate()).toMatchObject({ spec: { data_path: path }, changed: [] })

    writeFileSync(path, edited)
    const { spec, changed } = await duplicate()
    expect(changed).toMatchObject([{ edited: ['mine'], gone: [], now: { data_path: [path] } }])
    expect(await continued(lab, spec)).toEqual(same)
    expect(await continued(lab, { ...spec, ...changed[0].now })).not.toEqual(same)

    rmSync(path)
    expect(await duplicate()).toMatchObject({
      spec,
      changed: [{ edited: [], gone: ['mine'], now: undefined }],
    })
  })

  it('outlasts a named dataset', async () => {
    const { datasets } = benchmarkNamed(benchmark)
    await addDataset([datasets], write(scratch(), file, text), {})
    const { lab, same, duplicate } = await stored({ [datasets.kind.option ?? 'dataset']: 'mine' })
    expect((await duplicate()).changed).toEqual([])
    removeDatasets([datasets], ['mine'])
    expect(await continued(lab, (await duplicate()).spec)).toEqual(same)
  })
})

function ownStudy() {
  const folder = scratch()
  const method = write(folder, 'vote.py', readFileSync(join(root, 'examples/methods/consensus.py'), 'utf8'))
  mkdirSync(join(folder, 'terse'))
  const template = write(join(folder, 'terse'), 'system.txt', 'Be brief.')
  const data = write(
    folder,
    'sums.jsonl',
    jsonLines([
      {
        train: [1, 2, 3, 4].map((input) => ({ input, output: input + 1 })),
        test: [{ input: 9, output: 10 }],
      },
    ]),
  )
  const spec = {
    benchmark: 'induction',
    model: 'baseline',
    data_path: data,
    dataset: 'caesar',
    limit: 1,
    mode: [method, 'base'],
    prompts: ['default', join(folder, 'terse')],
  }
  return { folder, method, template, spec }
}

it('offers an edited method and edited prompts apart, and never overwrites an edited copy', async () => {
  const lab = openLab()
  const { method, template, spec } = ownStudy()
  const { study } = await runSpec(lab, spec)
  writeFileSync(method, `${readFileSync(method, 'utf8')}\nEXTRA = 1\n`)
  writeFileSync(template, 'Be very brief.')
  const duplicate = await duplicateOf(lab.workspace, study)
  expect(duplicate.changed).toMatchObject([
    {
      edited: ['vote.py'],
      stored: { mode: [expect.stringMatching(/copies.*vote\.py$/), 'base'] },
      now: { mode: spec.mode },
    },
    { edited: ['terse'], now: { prompts: spec.prompts } },
  ])
  expect(await continued(lab, duplicate.spec)).toMatchObject({ study, calls: [0, 0] })

  const [copy] = duplicate.spec.mode
  writeFileSync(copy, '# my edit')
  expect(await continued(lab, (await duplicateOf(lab.workspace, study)).spec)).toMatchObject({ study })
  expect(readFileSync(copy, 'utf8')).toBe('# my edit')
})

it('runs from a bundle on a machine that has none of its files', async () => {
  const lab = openLab()
  const { folder, spec } = ownStudy()
  const { study } = await runSpec(lab, spec)
  const bundle = join(scratch(), 'study.db')
  await rulelab(['export', '--workspace', lab.path, '--bundle', bundle])
  rmSync(folder, { recursive: true })
  using workspace = new Workspace(bundle)
  const duplicate = await duplicateOf(workspace, study)
  expect(duplicate.changed.map(({ gone }) => gone)).toEqual([['sums'], ['vote.py'], ['terse']])
  expect(await continued(openLab(bundle), duplicate.spec)).toMatchObject({ study, calls: [0, 0] })
})

it('duplicates a swap whose source games are gone', async () => {
  const lab = openLab()
  const games = { benchmark: 'wilt', model: 'baseline', single: 1, max_tests: 3 }
  const source = await runSpec(lab, games)
  const { study } = await runSpec(lab, { ...games, model: 'baseline-strict', swap: 'baseline' })
  removeStudy(lab.workspace, source.study, true)
  const { spec } = await duplicateOf(lab.workspace, study)
  expect(await continued(lab, spec)).toMatchObject({ study, calls: [0, 0] })
})

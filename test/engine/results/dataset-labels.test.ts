import { expect, it } from 'vitest'
import { questionsOfSet } from '../../../src/benchmarks/questions/queries/stored-question.ts'
import { runsByPerson } from '../../../src/benchmarks/wilt/queries/overview.ts'
import { PersonGame } from '../../../src/benchmarks/wilt/queries/person-game.ts'
import { compareStudies } from '../../../src/engine/results/comparison.ts'
import { tidyTrials } from '../../../src/engine/transfer/tidy-trials.ts'
import { findStudy } from '../../../src/store/studies.ts'
import { jsonLines, write } from '../../support/files.ts'
import { reverseRows, scriptedStudy } from '../../support/induction.ts'
import { openLab, runSpec } from '../../support/lab.ts'
import { sandbox } from '../../support/sandbox.ts'
import { guess } from '../../support/wilt.ts'

const FILES = {
  questions: ['q.csv', 'question,answer\nGrass?,green', 'question,answer\nSnow?,white'],
  wilt: ['q.txt', 'lambda x, y, z: x < y', 'lambda x, y, z: x > y'],
  induction: ['q.jsonl', ...reverseRows(2).map((row) => jsonLines([row]))],
}
const labelsOf = ({ runs }) => runs.map(({ dataset }) => dataset)

async function twoFiles(benchmark) {
  const { spec, folder } = await scriptedStudy(() => (benchmark === 'wilt' ? guess('x < y') : 'green'))
  const [name, ...texts] = FILES[benchmark]
  const paths = texts.map((text, i) => write(folder, `${'ab'[i]}/${name}`, text))
  return { lab: openLab(), folder, paths, spec: { ...spec, benchmark, repeats: 1, data_path: paths } }
}

it.each(Object.keys(FILES))('tells two files of one name apart in %s', async (benchmark) => {
  const { lab, spec, paths } = await twoFiles(benchmark)
  expect(labelsOf(await runSpec(lab, spec))).toEqual(['a/q', 'b/q'])

  const alone = []
  for (const data_path of paths) alone.push(await runSpec(lab, { ...spec, data_path }))
  expect(alone.flatMap(labelsOf)).toEqual(['q', 'q'])
  expect(
    labelsOf({
      runs: compareStudies(
        lab.workspace,
        alone.map(({ study }) => study),
      ),
    }),
  ).toEqual(alone.map(({ runs }) => `q (${runs[0].datasetHash.slice(0, 6)})`))
})

it('tells apart the sets of a study that stored them under one name', async () => {
  const { lab, spec } = await twoFiles('questions')
  const { study, runs } = await runSpec(lab, spec)
  lab.workspace.run("UPDATE study_runs SET dataset_name = 'q'")
  const labels = runs.map(({ datasetHash }) => `q (${datasetHash.slice(0, 6)})`)
  expect(labels.map((set) => questionsOfSet(lab.workspace, study, set))).toMatchObject([
    [{ question: 'Grass?', correct: 1 }],
    [{ question: 'Snow?', correct: 0 }],
  ])
  expect(
    Array.from(tidyTrials(lab.workspace, findStudy(lab.workspace, study)), ({ dataset }) => dataset),
  ).toEqual(labels)
})

it("puts a person's games beside the rules that they were on, whatever else is called lite", async () => {
  const { lab, spec, folder } = await twoFiles('wilt')
  await new PersonGame(lab.workspace, sandbox).start({ split: 'lite', seed: 0, number: 2 }).guess('x < y')
  const data_path = write(folder, 'lite.txt', 'lambda x, y, z: x == 7')
  const players = async (options) => {
    const { study, runs: own } = await runSpec(lab, { ...spec, limit: 1, ...options })
    const bySplit = Map.groupBy([...own, ...runsByPerson(lab.workspace, study)], ({ dataset }) => dataset)
    return [...bySplit].map(([split, runs]) => [split, ...runs.map(({ model }) => model)])
  }
  expect(await players({ data_path })).toEqual([['lite', 'gpt']])
  expect(await players({ data_path, split: 'lite' })).toEqual([
    ['lite (bundled)', 'gpt', 'A person'],
    ['lite (file)', 'gpt'],
  ])
  expect(await players({ data_path: undefined, single: 2 })).toEqual([['lite', 'gpt', 'A person']])
})

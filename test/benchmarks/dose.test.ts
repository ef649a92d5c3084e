import { expect, it, onTestFinished } from 'vitest'
import { z } from 'zod'
import { BENCHMARKS } from '../../src/benchmarks/index.ts'
import { defineBenchmark } from '../../src/engine/contract/define.ts'
import { register } from '../../src/engine/contract/registry.ts'
import { openReport } from '../../src/engine/results/report-data.ts'
import { listReport, writeFigure, writeReport } from '../../src/engine/transfer/report.ts'
import { doseLines } from '../../src/figures/charts/dose-lines.ts'
import { numeric, option, wholeNumbers } from '../../src/files/options.ts'
import { findStudy } from '../../src/store/studies.ts'
import { csvRows } from '../support/cli.ts'
import { scratch, write } from '../support/files.ts'
import { openLab, runSpec } from '../support/lab.ts'
import { startModelServer } from '../support/model-server.ts'
import sums from './sums.ts'

const axis = (first) => option(wholeNumbers(z.int().min(0)).default([first]), { help: '', isAxis: true })

/** The example, with needless words before the sum or after it. */
const cluttered = defineBenchmark({
  name: 'cluttered',
  version: 1,
  options: {
    words: axis(0),
    side: axis(0),
    slack: option(numeric(z.number()).default(0), { help: '', isMarking: true }),
  },
  factors: {
    words: { label: 'Needless words', role: 'dose', phrase: '{} needless words' },
    side: { label: 'Side', role: 'place', follows: 'words' },
  },
  measures: { miss: { label: 'Out by' } },
  load: () => Array.from({ length: 8 }, (_, a) => ({ a, b: 10 })),
  solve({ a, b }, { words, side }, { ask }) {
    const content = [`What is ${a} + ${b}?`].toSpliced(side ?? 0, 0, 'well '.repeat(words)).join('')
    return ask('answer', [{ role: 'user', content }])
  },
  scorer: {
    runsNoCode: true,
    score({ item: { a, b }, answer }, { rules }) {
      const miss = Math.abs(Number(answer.text) - a - b)
      return { correct: miss <= rules.slack, measures: { miss } }
    },
  },
})

/** It is out by one where needless words follow the sum: with two of them for odd sums, and with four for all. */
async function study(spec) {
  register([...BENCHMARKS, sums, cluttered])
  onTestFinished(() => register(BENCHMARKS))
  const server = await startModelServer(({ prompt }) => {
    const [, a, b, after] = /(\d+) \+ (\d+)\?(.*)/.exec(prompt) ?? ['', 0, 0, '']
    const words = after.split('well').length - 1
    return String(Number(a) + Number(b) + Number(words === 4 || (words === 2 && a % 2 === 1)))
  })
  const lab = openLab()
  const config_path = write(scratch(), 'models.json', JSON.stringify({ m: server.entry() }))
  const run = (more) => runSpec(lab, { model: 'm', config_path, ...spec, ...more })
  const result = await run()
  const studies = [findStudy(lab.workspace, result.study)]
  const names = (await listReport(lab, studies)).figures.map(({ name }) => name)
  const rowsOf = async (figure) => csvRows(await writeFigure(lab, studies, figure, 'csv'))
  return { ...result, lab, studies, server, run, names, rowsOf }
}

it('gives a benchmark that declares a dose and a place one clean run, pairs, findings and the heat map', async () => {
  const { runs, lab, studies, names, rowsOf } = await study({
    benchmark: 'cluttered',
    words: '0,2,4',
    side: '0,1',
  })
  expect(
    runs.map(({ words, side, correct, versusClean }) => [words, side, correct, versusClean?.onlyFirst]),
  ).toEqual([
    [0, null, 8, undefined],
    [2, 0, 8, 0],
    [2, 1, 4, 4],
    [4, 0, 8, 0],
    [4, 1, 0, 8],
  ])
  expect(names).toEqual(expect.arrayContaining(['accuracy', 'heat-map', 'flips', 'accuracy-against-side']))
  expect(await rowsOf('accuracy')).toMatchObject([
    { words: '0', accuracy: '1' },
    { words: '2', accuracy: '0.75', side: 'pooled' },
    { words: '4', accuracy: '0.5' },
  ])
  const map = await writeFigure(lab, studies, 'heat-map', 'svg')
  expect(map).toContain('Accuracy by needless words and side')
  expect(map).toContain('m, cluttered, 2 needless words at side 1: 50.0%')
  const text = await writeReport(lab, studies, 'table')
  expect(text).toContain('m, 4 needless words: accuracy is 100.0 points higher with side 0 than with side 1')
  expect(runs.map(({ miss }) => miss)).toEqual([0, 0, 4, 0, 8])
  expect(text).toContain('Out by')
  expect(text).not.toMatch(/nois|position|undefined|null/i)
})

it('pays for no call again when only an option of the scoring changes', async () => {
  const { runs, run, server } = await study({ benchmark: 'cluttered', words: 4, side: 1 })
  const lenient = await run({ slack: 1 })
  expect([runs[0].correct, lenient.runs[0].correct, server.calls.length]).toEqual([0, 8, 8])
})

it('gives the example its findings and bars, though it declares no factor', async () => {
  const { lab, studies, names } = await study({ benchmark: 'sums', operator: '+,plus' })
  expect(names).toEqual(['accuracy', 'accuracy-against-tokens', 'findings'])
  expect(await writeReport(lab, studies, 'table')).toContain(
    'm: accuracy is 100.0 points higher with operator = + than with operator = plus',
  )
})

it("draws WILT's lie rate as a dose, after its own charts", async () => {
  const { runs, names, rowsOf } = await study({
    benchmark: 'wilt',
    model: 'baseline',
    single: '1,2',
    max_tests: 4,
    lie_rate: '0,0.5',
  })
  expect(names.join()).toContain('lexical-novelty,accuracy-against-lie-rate,flips')
  expect(
    (await rowsOf('accuracy-against-lie-rate')).map((row) => [row.lieRate, row.accuracy].map(Number)),
  ).toEqual(runs.map(({ lieRate, accuracy }) => [lieRate, accuracy]))
})

it('draws no point for a dose that the filters hide', async () => {
  const { lab, studies } = await study({ benchmark: 'cluttered', words: '0,2,4', side: 1 })
  const { comparison } = openReport(lab.workspace, studies)
  const runs = comparison.runs.filter(({ words }) => words !== 2)
  expect(doseLines({ ...comparison, runs }).rows()).toMatchObject([{ words: 0 }, { words: 4 }])
})

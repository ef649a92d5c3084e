import fc from 'fast-check'
import { expect, it } from 'vitest'
import { Random } from '../../../src/base/random.ts'
import { planStudy } from '../../../src/engine/plan/plan.ts'
import { savePlan } from '../../../src/engine/plan/save-plan.ts'
import { contrastOf } from '../../../src/engine/results/contrast.ts'
import { studyResult } from '../../../src/engine/results/study-result.ts'
import { trialTable } from '../../../src/engine/results/trial-table.ts'
import { writeFigure, writeReport } from '../../../src/engine/transfer/report.ts'
import { tidyTrials } from '../../../src/engine/transfer/tidy-trials.ts'
import { scorerOf } from '../../../src/engine/trial/verdict.ts'
import { loadEntries } from '../../../src/store/datasets.ts'
import { runsOfStudy } from '../../../src/store/runs.ts'
import { saveTrial } from '../../../src/store/trials.ts'
import { saveVerdict } from '../../../src/store/verdicts.ts'
import { csvRows } from '../../support/cli.ts'
import { RIGHT, scriptedStudy } from '../../support/induction.ts'
import { openLab } from '../../support/lab.ts'

/** Stores made-up trials, of which some failed and some were never run. The first item's first trials are all scored. */
async function randomStudy(lab, spec, { seed, skill, lost, ...grid }) {
  const { workspace } = lab
  const plan = await planStudy({ ...spec, ...grid, noise_ratio: '0,0.1,0.3', fresh: true }, lab)
  const random = new Random(seed)
  return workspace.write(() => {
    const study = savePlan(workspace, plan, () => {})
    for (const run of runsOfStudy(workspace, study)) {
      for (const [ordinal, { id, item }] of loadEntries(workspace, run.dataset)
        .slice(0, run.items)
        .entries()) {
        for (let repeat = 0; repeat < run.repeats; repeat++) {
          const isLost = ordinal + repeat > 0 && random.fraction() < lost
          if (isLost && random.below(2)) continue
          const trial = saveTrial(workspace, {
            run: run.id,
            ordinal,
            repeat,
            item: id,
            failure: isLost ? 'Refused' : null,
            steps: [],
            calls: 1,
            cutOff: false,
            inputTokens: 100,
            outputTokens: random.below(900),
            drawn: plan.benchmark.pose(item, run.settings, random, repeat).drawn,
            answer: isLost ? null : { candidates: [{ reply: RIGHT, finish: 'stop' }], selected: [[0]] },
          })
          const correct = random.fraction() < skill
          const verdict = { correct, credit: Number(correct), diagnosis: correct ? null : 'wrong-rule' }
          const how = { scorer: scorerOf(plan.benchmark), detail: { candidate: 0, tests: [] } }
          if (!isLost) saveVerdict(workspace, trial, run.marking, { ...verdict, ...how })
        }
      }
    }
    return study
  })
}

const near = (numbers) => numbers.map((number) => expect.closeTo(number, 9))
const meanBy = (rows, field, of) => {
  const groups = [...Map.groupBy(rows, (row) => row[field]).values()]
  return groups.reduce((total, group) => total + of(group), 0) / groups.length
}
/** From the rows of trials.csv, with none of the estimator's code. */
const byHand = (trials, valueOf) =>
  meanBy(trials, 'itemHash', (item) =>
    meanBy(item, 'run', (run) => meanBy(run, 'repeat', ([one]) => valueOf(one))),
  )

const STUDIES = fc.record({
  seed: fc.nat(),
  limit: fc.integer({ min: 1, max: 8 }),
  repeats: fc.integer({ min: 1, max: 3 }),
  position: fc.constantFrom('7', '0,7', '0,3,9'),
  skill: fc.constantFrom(0.1, 0.5, 0.95),
  lost: fc.constantFrom(0, 0.1, 0.4),
})

it('gives a cell one value and one interval in the report, a contrast, the pivot, the charts and the exports', async () => {
  const { spec } = await scriptedStudy(() => RIGHT, { rows: 8, model: 'gpt,claude' })
  const lab = openLab()
  const check = async (drawn) => {
    const study = await randomStudy(lab, spec, drawn)
    const all = trialTable(lab.workspace, [study])
    const trials = [...tidyTrials(lab.workspace, study)].filter(({ status }) => status === 'scored')
    const chart = async (name) => csvRows(await writeFigure(lab, [study], name, 'csv'))
    const table = async (options) => csvRows(await writeReport(lab, study, 'csv', options))
    const ends = (row) => [row.accuracy, row.intervalLow, row.intervalHigh].map(Number)
    const inPivot = (row, model) => ['', ' low', ' high'].map((part) => row[model + part] / 100)
    const level = (measure, model, where) => {
      const choices = Object.entries(where).map(([factor, one]) => ({ factor, levels: [String(one)] }))
      const { levels } = contrastOf(all, { between: { factor: 'model' }, where: choices, measure })
      const { estimate, interval } = levels.find((one) => one.level === model)
      return [estimate, ...interval]
    }

    const [exported, cells] = [
      await table(),
      await table({ table: 'accuracy', rows: ['noise_ratio', 'position'], columns: ['model'] }),
    ]
    for (const run of studyResult(lab.workspace, study).runs) {
      const { model, noise_ratio, position } = run.factors
      const where = position === null ? { noise_ratio } : { noise_ratio, position }
      const own = trials.filter((trial) => trial.run === run.id)
      const cell = [run.accuracy, ...run.interval]
      expect(run.accuracy).toBeCloseTo(
        byHand(own, ({ correct }) => correct),
        9,
      )
      const bounded = [0, run.interval[0], run.accuracy, run.interval[1], 1]
      expect(bounded).toEqual(bounded.toSorted((a, b) => a - b))
      expect(level('accuracy', model, where)).toEqual(cell)
      expect(level('tokens', model, where)[0]).toBe(run.tokensPerTrial)
      expect(ends(exported.find(({ id }) => id === run.id))).toEqual(cell)
      const row = cells.find(
        (one) =>
          one['Noise ratio'] === `${noise_ratio * 100}%` &&
          Number(one.Position) === (position ?? Number(one.Position)),
      )
      expect(inPivot(row, model)).toEqual(near(cell))
      if (!run.versusClean) continue
      expect(level('consistency', model, where)).toEqual([
        run.versusClean.consistency,
        ...run.versusClean.consistencyInterval,
      ])
    }

    const pooled = await table({ table: 'accuracy', rows: ['noise_ratio'], columns: ['model'] })
    const [points, expenses] = [await chart('accuracy'), await chart('accuracy-against-tokens')]
    expect(points).toHaveLength(6)
    for (const [i, point] of points.entries()) {
      const [model, noise_ratio] = [point.model, Number(point.noiseRatio)]
      const own = trials.filter((trial) => trial.model === model && trial.noise_ratio === noise_ratio)
      expect(Number(point.accuracy)).toBeCloseTo(
        byHand(own, ({ correct }) => correct),
        9,
      )
      expect(Number(expenses[i].tokensPerTrial)).toBeCloseTo(
        byHand(own, (one) => one.inputTokens + one.outputTokens),
        6,
      )
      expect(level('accuracy', model, { noise_ratio })).toEqual(ends(point))
      const row = pooled.find((one) => one['Noise ratio'] === `${noise_ratio * 100}%`)
      expect(inPivot(row, model)).toEqual(near(ends(point)))
    }
  }
  await fc.assert(fc.asyncProperty(STUDIES, check), { seed: 1, numRuns: 8, endOnFailure: true })
})

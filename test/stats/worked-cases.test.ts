import { describe, expect, it } from 'vitest'
import { t95 } from '../../src/stats/intervals.ts'
import { rulelab } from '../support/cli.ts'
import { jsonLines, scratch, write } from '../support/files.ts'
import { readPrompt, reverseRows, RIGHT, scriptedStudy, WRONG } from '../support/induction.ts'
import { failure } from '../support/model-server.ts'

// The expected values are SciPy 1.17's exact `permutation_test`, and statsmodels 0.15's `mcnemar`, `cochrans_q` and
// `proportion_confint`, the last on the effective number of items that docs/statistics.md gives. A string has one verdict for each item.

const A = '1010010000110001'
const B = '1111011011101101'
const MODELS = ['--between', 'model']

const near = (value) => (Array.isArray(value) ? value.map(near) : expect.closeTo(value, 6))
const allNear = (fields) =>
  Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, near(value)]))

/** Each dataset is a list of runs: a model, its verdicts and any other fields. */
async function ask(question, ...datasets) {
  const [folder, studies] = [scratch(), []]
  for (const [i, runs] of datasets.entries()) {
    const dataset = write(
      folder,
      `set${i}.jsonl`,
      jsonLines(reverseRows(20 * i + runs[0][1].length).slice(20 * i)),
    )
    const rows = runs.flatMap(([model, verdicts, more]) =>
      Array.from(verdicts, (verdict, item) => ({
        model,
        item,
        response: verdict === '1' ? RIGHT : WRONG,
        ...more,
      })),
    )
    const replies = write(folder, `replies${i}.jsonl`, jsonLines(rows))
    studies.push((await rulelab(['import', replies, '--data_path', dataset, '--json'])).json.study)
  }
  return (await rulelab(['contrast', ...studies, ...question, '--json'])).json
}

describe('agrees with SciPy and statsmodels', () => {
  it("on two plain runs, where it is McNemar's test", async () => {
    const contrast = await ask(MODELS, [
      ['a', A],
      ['b', B],
    ])
    expect(contrast).toMatchObject(
      allNear({
        estimate: 0.375,
        interval: [-0.0310940638, 0.6411573574],
        pValue: 0.0703125,
        items: 16,
        cells: 16,
        leftOut: 0,
      }),
    )
    expect(contrast.levels[0].interval).toEqual(near([0.1848123255886, 0.613589594545]))
  })

  it('with repeats', async () => {
    const repeats = (model, ...all) => all.map((verdicts, repeat) => [model, verdicts, { repeat }])
    const runs = [
      ...repeats('a', A, '1000011000100001', '0010010100110000'),
      ...repeats('b', B, '1011001001101001', '1110111010100101'),
    ]
    expect(await ask(MODELS, runs)).toMatchObject(
      allNear({
        estimate: 0.291666666667,
        interval: [0.0582480899, 0.4948476552],
        pValue: 0.0318603515625,
        items: 16,
      }),
    )
  })

  it('over two datasets', async () => {
    expect(
      await ask(
        MODELS,
        [
          ['a', A],
          ['b', B],
        ],
        [
          ['a', '011000'],
          ['b', '110110'],
        ],
      ),
    ).toMatchObject(
      allNear({
        estimate: 0.363636363636,
        interval: [0.059232943, 0.6061658821],
        pValue: 0.03857421875,
        items: 22,
      }),
    )
  })

  it('on a difference of differences', async () => {
    const noisy = { noise_ratio: 0.3 }
    const runs = [
      ['a', A],
      ['b', B],
      ['a', '0010000000010000', noisy],
      ['b', '1011011001101101', noisy],
    ]
    expect(await ask([...MODELS, '--across', 'noise_ratio=0,0.3'], runs)).toMatchObject(
      allNear({ estimate: 0.125, interval: [-0.1929671537, 0.419208749], pValue: 0.6875 }),
    )
  })

  it('where a provider failed some cells', async () => {
    const verdicts = { first: ['10100100001100..', '00.0000.00010000'], second: [B, '1.11011001101101'] }
    const script = ({ model, prompt }) => {
      const { row, noisyAt } = readPrompt(prompt)
      return { 1: RIGHT, 0: WRONG, '.': failure(400) }[verdicts[model][Math.sign(noisyAt.length)][row]]
    }
    const { args } = await scriptedStudy(script, { rows: 16, model: 'gpt,claude' })
    await rulelab([...args, '--noise_ratio', '0,0.3'])
    expect((await rulelab(['contrast', ...MODELS, '--json'])).json).toMatchObject(
      allNear({
        estimate: 0.5,
        interval: [0.1512239102, 0.7380667634],
        pValue: 0.00927734375,
        items: 16,
        cells: 27,
        leftOut: 5,
      }),
    )
  })

  it("on three levels, where the statistic is Cochran's Q", async () => {
    const runs = ['1111111011111101', '1011011001101101', '0010010001101100'].map((verdicts, i) => [
      'a',
      verdicts,
      { noise_ratio: 0.3, position: 3 * i },
    ])
    const { statistic, pValue, levels, estimate } = await ask(['--between', 'position'], runs)
    expect([statistic, estimate]).toEqual([near(12), null])
    // Over all permutations it is 0.000914, and the sample of them has a standard error of 0.0002.
    expect(Math.abs(pValue - 0.000914)).toBeLessThan(0.0006)
    expect(levels.map(({ interval }) => interval)).toEqual(
      near([
        [0.639771727342, 0.965022512257],
        [0.386410405455, 0.815187674411],
        [0.184812325589, 0.613589594545],
      ]),
    )
  })

  it("on Student's t", () => {
    expect([1, 2, 5, 19, 249, 9999].map(t95)).toEqual(
      near([12.706204736175, 4.302652729749, 2.570581835636, 2.093024054408, 1.96953686764, 1.960201263621]),
    )
  })
})

it('claims no certainty where all items agree', async () => {
  const { estimate, interval, pValue } = await ask(MODELS, [
    ['a', A],
    ['b', A],
  ])
  expect([estimate, pValue]).toEqual([0, 1])
  expect(interval).toEqual(near([-0.1611944079, 0.1611944079]))
})

import { describe, expect, it } from 'vitest'
import { csvRows, rulelab } from '../../support/cli.ts'
import { jsonLines, scratch, write } from '../../support/files.ts'
import { imported, right, run } from '../../support/imported.ts'
import { readPrompt, reverseRows, RIGHT, scriptedStudy, WRONG } from '../../support/induction.ts'
import { failure } from '../../support/model-server.ts'

const printed = async (flags) => (await run(flags)).stdout
const report = async () => (await printed('report')).replace(/\s+/g, ' ')

/** A clean run of 12 items, and one for each of these ratios and positions that fits. */
const grid = (ratios, positions, correct) =>
  imported([
    { verdicts: right(12, 12) },
    ...ratios.flatMap((noise_ratio) =>
      positions
        .filter((position) => noise_ratio * 10 + position <= 10)
        .map((position) => ({ noise_ratio, position, verdicts: right(correct(noise_ratio, position), 12) })),
    ),
  ])

describe('the line of accuracy against noise', () => {
  const NOTE = 'A line is faint where the positions differ.'
  const drawn = async () => {
    const svg = await printed('report --figure accuracy --format svg')
    const rows = csvRows(await printed('report --figure accuracy --format csv'))
    return {
      isFaint: svg.includes('stroke-opacity="0.25"'),
      saysSo: svg.replace(/<[^>]+>|\s+/g, '').includes(NOTE.replaceAll(' ', '')),
      over: rows.map(({ pooledOver }) => pooledOver),
    }
  }

  it('is faint between ratios that lack some of each other’s positions', async () => {
    await grid([0.1, 0.3], [0, 7, 9], (_, position) => (position === 9 ? 0 : 12))
    expect(await drawn()).toEqual({ isFaint: true, saysSo: true, over: ['', '0 7 9', '0 7'] })
  })

  it.each([
    [[0, 7], '0 7'],
    [[0, 1, 2, 3, 4, 5, 6, 7, 8, 9], 'all'],
  ])('is whole over the positions %j', async (positions, over) => {
    await grid([0.1, 0.3], positions, () => 6)
    expect(await drawn()).toEqual({ isFaint: false, saysSo: false, over: ['', over, over] })
  })
})

describe('the headline', () => {
  it.each([
    [[0, 4, 7], 'at all 3 positions'],
    [[4, 7], 'at 2 of 3 positions'],
    [[7], 'at position 7'],
  ])('singles out no position among the equally bad %j', async (bad, words) => {
    await grid([0.3], [0, 4, 7], (_, position) => (bad.includes(position) ? 0 : 12))
    expect(await report()).toContain(`falls from 100% to 0%, with 30% noise ${words}.`)
  })

  it.each([
    [8, 'is significant at 30% noise and may begin at 10%'],
    [11, 'first shows at 30% noise'],
  ])('dates a loss with %i of 12 right at a lower ratio', async (correct, words) => {
    await grid([0.1, 0.3], [0], (ratio) => (ratio === 0.1 ? correct : 0))
    expect(await report()).toContain(`a loses accuracy, which ${words}.`)
  })

  it('does not let a model that solves next to nothing pass for robust', async () => {
    await imported([0, 0.3].map((noise_ratio) => ({ noise_ratio, verdicts: right(1, 10) })))
    expect(await report()).toContain('No loss was found for a, but a clean score of 10% left little to lose.')
  })
})

it('names only the positions that are scored in a half-done study', async () => {
  const { args } = await scriptedStudy(
    ({ prompt }) => {
      const [at] = readPrompt(prompt).noisyAt
      return at === undefined ? RIGHT : at < 2 ? WRONG : failure(400)
    },
    { rows: 8 },
  )
  await rulelab([...args, '--noise_ratio', '0,0.1', '--position', '0..2'])
  expect(await report()).toContain('10% noise at both scored positions')
  expect(csvRows(await printed('report --figure accuracy --format csv'))[1].pooledOver).toBe('0 1')
})

it('tells two datasets with items in common apart by their names', async () => {
  const rows = reverseRows(4)
  const paths = [rows, rows.slice(1, 3)].map((own, i) => write(scratch(), `set${i}.jsonl`, jsonLines(own)))
  await rulelab(['induction', '--model', 'baseline', '--data_path', paths.join(), '--noise_ratio', '0,0.1'])
  const svg = await printed('report --figure accuracy --format svg')
  expect(svg + (await report())).not.toMatch(/run [\da-f]{6}|set0 and set1/)
  expect(await report()).toContain('No loss to noise was found for baseline.')
})

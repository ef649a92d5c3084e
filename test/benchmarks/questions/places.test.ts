import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { Random } from '../../../src/base/random.ts'
import { questions } from '../../../src/benchmarks/questions/benchmark.ts'
import { inShownOrder, mayNamePlaces, namePlaces } from '../../../src/benchmarks/questions/places.ts'
import { rulelab } from '../../support/cli.ts'
import { scratch, write } from '../../support/files.ts'
import { scriptedStudy } from '../../support/induction.ts'

const TREES = ['oak', 'elm', 'ash']

it.each(
  `Both A and B|A and C|a & b|(a) and (c) only|Neither A nor B|A, B and C|A, C|A or B, but not C|Only B|
  Both A and B are trees|Options A and B are right|Same as option B|Both 1 and 2|The first two options|
  All of the above|None of the above.|all the above|All of the above are true|None of the answers above|
  Two of the above|None of the below|Sowohl A als auch B|A和B|Todas las anteriores|以上都是`.split(/\|\s*/),
)('finds that "%s" names places', (choice) => {
  expect(namePlaces([...TREES, choice])).toBe(true)
  expect(mayNamePlaces([choice, ...TREES])).toBe(true)
})

it.each(
  `af ar az be bg bn ca da de el es et eu fa fi fr gl he hi hr hu hy id is it ja ka kk ko lt lv mk ms nb nl pl pt ro
  ru sq sr sv sw ta th tr uk ur uz vi zh cs sk`.split(/\s+/),
)('finds the letters that "and" or "or" joins in %s', (locale) => {
  const lists = ['conjunction', 'disjunction'].map((type) => new Intl.ListFormat(locale, { type }))
  expect(lists.map((list) => list.format(['A', 'C'])).filter((one) => !namePlaces([...TREES, one]))).toEqual(
    [],
  )
})

it.each(
  `Vitamin A|Vitamins A and C|Yes, Box B|A tree|I and II only|None of these|Both|a + b|1 and 2|B|E and F|
  Two stories above the ground|None above 5|The above-average one|A is taller than B|Dan B|Aa C`.split(
    /\|\s*/,
  ),
)('finds that "%s" does not', (choice) => {
  expect(namePlaces([...TREES, choice])).toBe(false)
})

it("keeps choices that carry their letters, and shuffles those whose letters are the question's", () => {
  expect(namePlaces(['A. oak', 'B. elm'])).toBe(true)
  expect(namePlaces(['A only', 'B only', 'Both A and B'])).toBe(false)
})

it('shuffles what stands above "All of the above" by the same draw, so that stored calls count', () => {
  const written = [...TREES, 'All of the above']
  for (let seed = 0; seed < 40; seed++) {
    const [plain, kept] = [undefined, written].map((order) =>
      inShownOrder(written.toSorted(), order, new Random(seed)),
    )
    expect(kept).toEqual([...plain.filter((choice) => TREES.includes(choice)), 'All of the above'])
  }
})

it('counts the questions that a stored study shuffled', () => {
  const key = { answers: ['oak'], threshold: 0.8, accept: [], reject: [] }
  const choices = ['Both A and B', ...TREES]
  const metrics = (own) =>
    questions.report.metrics({}, 1, () => [
      { item: { question: '?', choices }, label: '1', notes: { authorKind: 'model' }, key: own },
    ])
  expect(metrics(key).shuffledPlaces).toBe(1)
  expect(metrics({ ...key, order: choices }).shuffledPlaces).toBeUndefined()
})

it('gives full marks to a model that reads the choices as they are shown, after export too', async () => {
  const { server, config, folder } = await scriptedStudy(({ prompt }) => {
    const isTrue = /^A\. (oak|elm)\nB\. (oak|elm)/m.test(prompt)
    return `{"ANSWER": "${isTrue ? /(\w)\. Both/.exec(prompt)[1] : 'none'}"}`
  })
  const ask = (path) =>
    rulelab(['questions', '--model', 'gpt', '--config_path', config, '--data_path', path, '--json'])
  const set = write(folder, 'ours.csv', 'question,choices,answer\nTrees?,oak|elm|cod|Both A and B,D')
  expect((await ask(set)).json.runs).toMatchObject([{ correct: 5, trials: 5 }])
  const out = join(scratch(), 'out')
  await rulelab(['export', '--out', out])
  expect(readFileSync(join(out, 'ours-tuned.csv'), 'utf8')).toContain('oak|elm|cod|Both A and B')
  expect((await ask(join(out, 'ours-tuned.csv'))).json.runs).toMatchObject([{ correct: 5 }])
  expect(server.calls).toHaveLength(5)
})

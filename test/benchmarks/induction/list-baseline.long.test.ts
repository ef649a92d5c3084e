import '../../../src/benchmarks/index.ts'
import { readFileSync } from 'node:fs'
import { afterAll, describe, expect, it } from 'vitest'
import { Random } from '../../../src/base/random.ts'
import { conditional, conditions } from '../../../src/benchmarks/induction/baseline/lists/branch.ts'
import { choices } from '../../../src/benchmarks/induction/baseline/lists/choices.ts'
import { PRIMITIVES } from '../../../src/benchmarks/induction/baseline/lists/compose.ts'
import { concatenation } from '../../../src/benchmarks/induction/baseline/lists/concatenate.ts'
import { programOf } from '../../../src/benchmarks/induction/baseline/lists/index.ts'
import { isExact, LONGEST } from '../../../src/benchmarks/induction/baseline/lists/primitive.ts'
import { followedBy, INPUT, literal } from '../../../src/benchmarks/induction/baseline/lists/term.ts'
import { search } from '../../../src/benchmarks/induction/baseline/search.ts'
import { showExample } from '../../../src/benchmarks/induction/prompts.ts'
import { answerAsBaseline } from '../../../src/engine/contract/baselines.ts'
import { str } from '../../../src/python/value.ts'
import { SandboxPool } from '../../../src/sandbox/pool.ts'
import { rulelab } from '../../support/cli.ts'
import { hasPublicData, jsonLines, publicData, scratch, write } from '../../support/files.ts'

const sandbox = new SandboxPool({ size: 1 })
afterAll(() => sandbox.close())

const run = (code, inputs) => sandbox.run({ code, inputs, scoring: 'reference' })
const shownAs = (outcome) => (outcome.status === 'ok' ? str(outcome.value) : outcome)
const times = (count, make) => Array.from({ length: count }, make)

describe('the Python that a program writes', () => {
  const random = new Random('list programs', 1)
  const list = (low, high) => times(random.between(1, 8), () => random.between(low, high))
  const inputs = () => [[], [0], list(0, 3), list(0, 9), list(-4, 4), list(0, 99), list(-120, 120)]
  const pairs = times(4, () => ({ input: list(-5, 12), output: list(-5, 12) }))
  const numbersFor = choices(pairs)
  const after = (term, primitive = random.pick(PRIMITIVES)) =>
    followedBy(term, {
      primitive,
      numbers: primitive.slots.map((slot) => random.pick(numbersFor[slot])),
      bits: 0,
    })
  const chain = () => times(random.between(0, 3)).reduce((term) => after(term), INPUT)
  const joined = () => concatenation([chain(), literal(list(-2, 2)), chain()], 0)

  it('gives what `run` gives for every primitive, and raises where that gives nothing', async () => {
    const isFollowed = ({ status, value }) =>
      status === 'ok' && value.length <= LONGEST && value.every(isExact)
    for (const primitive of PRIMITIVES.flatMap((each) => times(1 + 2 * each.slots.length, () => each))) {
      const program = programOf(after(INPUT, primitive), {})
      const cases = inputs()
      const outcomes = await run(program.code(), cases)
      const expected = cases.map((input) => program.run(str(input)))
      const got = outcomes.map((outcome, i) =>
        expected[i] || isFollowed(outcome) ? shownAs(outcome) : undefined,
      )
      expect(got, `${program.code()}\non ${str(cases)}`).toEqual(expected)
    }
  })

  it('gives what `run` gives for chains, concatenations and branches', async () => {
    const tests = conditions(pairs)
    const shapes = [chain, joined, () => conditional(random.pick(tests), joined(), chain())]
    let compared = 0
    for (const shape of shapes.flatMap((each) => times(80, () => each))) {
      const program = programOf(shape(), {})
      const cases = inputs().filter((input) => program.run(str(input)) !== undefined)
      const outcomes = await run(program.code(), cases)
      expect(outcomes.map(shownAs), program.code()).toEqual(cases.map((input) => program.run(str(input))))
      compared += cases.length
    }
    expect(compared).toBeGreaterThan(1000)
  })
})

const LISTS = [
  [4, 17, 8, 23, 42],
  [9, 2, 71, 30],
  [55, 13, 6, 6, 80, 21],
  [38, 91, 14],
  [7, 64, 29, 50, 3, 12, 85],
  [26, 5, 47, 18],
  [73, 40, 11, 96, 35],
  [20, 59, 32, 1, 68, 44],
  [81, 16, 27],
  [10, 33, 62, 77, 24],
]
const UNSEEN = [
  [15, 88, 46, 19, 52, 37, 70, 61],
  [94, 25, 58],
]
const examplesOf = (rule, inputs = LISTS) => inputs.map((input) => ({ input, output: rule(input) }))
const withNoise = (examples) =>
  examples.map(({ input, output }, i) => ({ input, output: i < 7 ? output : [...output.slice(1), 90 + i] }))
const ask = (name, content) => answerAsBaseline(name, [{ role: 'user', content }])
const shown = (examples) => examples.map(showExample).join('\n')

async function outputs(reply, inputs) {
  const outcomes = await run(/```python\n(.*?)```/s.exec(reply)[1], inputs)
  return outcomes.map(({ value }) => value)
}

describe('finding a list function', () => {
  it.each([
    ['a chain', (x) => x.toReversed().map((v) => v + 3)],
    ['a filter', (x) => x.filter((v) => v % 2 === 0).toSorted((a, b) => a - b)],
    ['a concatenation', (x) => [Math.max(...x), 7, x.length, x[0]]],
  ])('baseline finds %s through noise, where baseline-strict memorises', async (_, rule) => {
    const noisy = withNoise(examplesOf(rule))
    expect(await outputs(ask('baseline', shown(noisy)), UNSEEN)).toEqual(UNSEEN.map(rule))
    expect(await outputs(ask('baseline-strict', shown(examplesOf(rule))), UNSEEN)).toEqual(UNSEEN.map(rule))

    const memorised = ask('baseline-strict', shown(noisy))
    expect(memorised).toContain('memorised')
    expect(await outputs(memorised, [LISTS[9], UNSEEN[0]])).toEqual([noisy[9].output, null])
  })

  it('finds a branch', async () => {
    const rule = (x) => (x[0] % 2 === 0 ? x.slice(1) : x.toReversed())
    expect(await outputs(ask('baseline', shown(examplesOf(rule))), UNSEEN)).toEqual(UNSEEN.map(rule))
  })

  it.each([
    ['list[int]', LISTS, (x) => 2 * x.length, [1, 2], 4],
    ['int', LISTS.map(([first]) => first), (x) => 3 * x + 1, 100, 301],
  ])('returns an int for %s when the prompt names the types', async (type, inputs, rule, input, output) => {
    const prompt = `An input of type ${type}, an output of type int.\n${shown(examplesOf(rule, inputs))}`
    expect(await outputs(ask('baseline', prompt), [input])).toEqual([output])
  })

  it('does not take a union of types for its first member', async () => {
    const examples = [...examplesOf((x) => x.slice(1)), { input: 5, output: 5 }]
    const prompt = `An input of type int | list[int], an output of type int | list[int].\n${shown(examples)}`
    expect(await outputs(ask('baseline', prompt), [[1, 2, 3]])).toEqual([[2, 3]])
  })

  it.skipIf(!hasPublicData)(
    'baseline solves a third of its documented 202 in every third published list function',
    () => {
      const rows = readFileSync(publicData('rule-induction/list_functions/list_functions.jsonl'), 'utf8')
      const texts = (examples) =>
        examples.map(({ input, output }) => ({ input: str(input), output: str(output) }))
      const sample = rows
        .trimEnd()
        .split('\n')
        .filter((_, i) => i % 3 === 0)
      const solved = sample.filter((line) => {
        const { train, test } = JSON.parse(line)
        const found = search(texts(train.normal.slice(0, 10)), { strict: false, types: {} })
        return texts(test).every(({ input, output }) => found?.program.run(input) === output)
      })
      expect([solved.length, sample.length]).toEqual([67, 84])
    },
  )
})

describe('in a refinement method', () => {
  const rule = (x) => x.slice(1)
  const examples = withNoise(examplesOf(rule))

  it.each(['baseline', 'baseline-strict'])('%s ignores what its last function gave', (name) => {
    const misses = examples
      .slice(5)
      .map((example) => `${showExample(example)}\nYour output: ${str(example.input)}`)
    expect(ask(name, `${shown(examples)}\n\nIt missed:\n${misses.join('\n')}`)).toBe(
      ask(name, shown(examples)),
    )
  })

  it('approves only when the prompt itself offers NO FEEDBACK', () => {
    expect(ask('baseline', `${shown(examples)}\n\nIf it is right, say NO FEEDBACK.`)).toBe('NO FEEDBACK')
    const quoted = "```python\nseen = 'NO FEEDBACK'\n```\nInput: a\nOutput: NO FEEDBACK"
    expect(ask('baseline-strict', quoted)).toContain('memorised')
  })

  it('both baselines run in every mode, and end self-refinement at its first review', async () => {
    const train = { normal: examplesOf(rule), ood: [], noise: examples.slice(7) }
    const data = write(scratch(), 'tail.jsonl', jsonLines([{ train, test: examplesOf(rule, UNSEEN) }]))
    const grid = '--model baseline,baseline-strict --mode base,cot,sc,sr,hr,srr --noise_ratio 0.3 --json'
    const { json } = await rulelab(['induction', '--data_path', data, ...grid.split(' ')])
    expect(json.runs).toMatchObject(times(12, () => ({ trials: 1, failed: 0 })))
    expect(json.runs.filter(({ model }) => model === 'baseline').map(({ correct }) => correct)).toEqual([
      1, 1, 1, 1, 1, 1,
    ])
    expect(json.runs.filter(({ mode }) => mode === 'sr').map(({ calls }) => calls)).toEqual([2, 2])
  })
})

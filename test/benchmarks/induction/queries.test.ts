import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { Random } from '../../../src/base/random.ts'
import { placesOfLies } from '../../../src/benchmarks/induction/oracle/oracle.ts'
import { estimateSpec } from '../../../src/engine/plan/estimate.ts'
import { transcriptAt } from '../../../src/engine/results/transcript.ts'
import { findStudy } from '../../../src/store/studies.ts'
import { startBatchServer } from '../../support/batch-server.ts'
import { rulelab, spawnRulelab } from '../../support/cli.ts'
import { jsonLines, root, scratch, write } from '../../support/files.ts'
import { fenced, reverseRows, RIGHT, scriptedStudy, WRONG } from '../../support/induction.ts'
import { openLab, runSpec } from '../../support/lab.ts'

const RULE = `def fn(x):
    while x == [13]:
        pass
    assert x != [0], 'the secret'
    return x * 5000 if x == [99] else x[::-1]
`
const asking = (...inputs) => inputs.map((input) => `Query: ${JSON.stringify(input)}`).join('\n')
const turnOf = ({ body }) => body.messages.filter(({ role }) => role === 'assistant').length
const saying =
  (...replies) =>
  (call) =>
    replies[turnOf(call)] ?? replies.at(-1)
const method = (body) =>
  write(scratch(), 'mine.py', `def solve(examples, lab):\n${body.replace(/^/gm, '    ')}\n`)

async function study(script, { rows = 1, notes = { function: RULE }, entry } = {}) {
  const scripted = await scriptedStudy(script, { rows, entry })
  write(scripted.folder, 'reverse.jsonl', jsonLines(reverseRows(rows).map((row) => ({ ...row, ...notes }))))
  const lab = openLab()
  const spec = { ...scripted.spec, mode: 'query', n_train: 2 }
  return {
    ...scripted,
    lab,
    spec,
    args: [...scripted.args, '--mode', 'query', '--n_train', 2],
    run: async (changes) => (await runSpec(lab, { ...spec, ...changes })).runs,
    trial: (run, ordinal = 0) =>
      transcriptAt(lab.workspace, { run: `${findStudy(lab.workspace).id}:${run.id}`, ordinal, repeat: 0 }),
    told: () => scripted.server.calls.map(({ body }) => body.messages.at(-1).content),
  }
}

describe('the method query', () => {
  it('answers several queries in a turn, up to the budget, and scores the program after the draft', async () => {
    const { run, told } = await study(
      saying(`${WRONG}\n${asking([1, 2], [1, 2])}`, asking([3, 4], [5]), RIGHT),
    )
    expect(await run({ queries: 3 })).toMatchObject([
      { correct: 1, calls: 3, queries: 3, repeatedQueries: 1 },
    ])
    expect(told()[1]).toMatch(/^(Input: \[1, 2\]\nOutput: \[2, 1\]\n){2}\nQueries left: 1\n/)
    expect(told()[2]).toMatch(/^Input: \[3, 4\]\nOutput: \[4, 3\]\n\nQueries left: 0\n/)
  })

  it('reminds a model once, and then scores its last draft', async () => {
    const { run } = await study(saying(`${RIGHT}\n${asking([1])}`, asking([2])))
    expect(await run({ queries: 1 })).toMatchObject([{ correct: 1, calls: 3, queries: 1 }])
    const silent = await study(saying(''))
    expect(await silent.run()).toMatchObject([{ calls: 3, queries: 0, diagnoses: { 'no-code': 1 } }])
  })

  it('asks outright for the function of a model that twice only repeats its examples', async () => {
    const echo = 'Query: [100, 0, 0]\nOutput: [0, 0, 100]'
    const { run, told } = await study(saying(echo, echo, `${asking([1])}\n${RIGHT}`))
    expect(await run()).toMatchObject([{ correct: 1, calls: 3, queries: 0 }])
    expect(told().map((text) => /Queries left: (\d+)/.exec(text)[1])).toEqual(['10', '10', '0'])
  })

  it('charges one query, and nothing else, for a huge input, a huge output, an error or a hang', async () => {
    const huge = Array.from({ length: 50_000 }, (_, i) => i)
    const { run, told, server } = await study(saying(asking(huge, [99], [0], [13], [1, 2]), RIGHT))
    expect(await run()).toMatchObject([{ correct: 1, failed: 0, queries: 5 }])
    expect(told()[1].match(/^No output/gm)).toHaveLength(4)
    expect(told()[1]).toContain('Output: [2, 1]\n\nQueries left: 5')
    const sent = JSON.stringify(server.calls[1].body)
    expect([sent.length < 3000, sent.includes('secret')]).toEqual([true, false])
  })

  it('counts no test that was queried, and takes a trial with none left for wrong', async () => {
    const { run, trial } = await study(
      saying(asking([100, 3, 0], [100, 3, 1]), fenced('return x[::-1] if x[2] > 1 else 0')),
    )
    const [some] = await run()
    expect([some.correct, trial(some).own.tests.length, trial(some).own.queriedTests]).toEqual([1, 8, 2])
    expect(await run({ n_test: 2 })).toMatchObject([{ itemAccuracy: 0, diagnoses: { 'no-test-left': 1 } }])
  })

  it('multiplies only the runs of methods that query, and leaves the others their ids', async () => {
    const { run } = await study(saying(RIGHT))
    const mode = ['base', method('# lab.query is not used\nreturn lab.ask("Well?")')]
    const plain = await run({ mode })
    const runs = await run({ mode: [...mode, 'query'], queries: '0,4', query_noise: '0,0.5' })
    expect(runs.slice(0, 2).map(({ id }) => id)).toEqual(plain.map(({ id }) => id))
    expect(runs.slice(2).map(({ factors }) => `${factors.queries} ${factors.query_noise}`)).toEqual([
      '0 0',
      '4 0',
      '4 0.5',
    ])
  })

  it.each([
    [{}, /line 1: queries are answered by this row's rule, but that is not known/],
    [{ function: 'def fn(x): return x[::-1] if x[1] < 3 else x' }, /line 1: .* "function" misses one/],
  ])('refuses a row with %j before any call', async (notes, message) => {
    const { run, server } = await study(saying(RIGHT), { notes })
    await expect(run({ mode: 'base,query' })).rejects.toThrow(message)
    expect(server.calls).toEqual([])
  })

  it.each([
    ['arithmetic/arithmetic_base16_digits2', 'FF + 1', '100'],
    ['crypto/atbash', 'Abc, z', 'Zyx, a'],
  ])('takes the rule of %s from its examples, where a row has no function', async (file, input, output) => {
    const { run, told, folder } = await study(saying(asking(input), RIGHT))
    const [row] = readFileSync(join(root, `datasets/${file}.jsonl`), 'utf8').split('\n')
    await run({
      data_path: write(folder, 'bare.jsonl', jsonLines([{ ...JSON.parse(row), function: undefined }])),
    })
    expect(told()[1]).toContain(`Input: ${input}\nOutput: ${output}\n`)
  })
})

describe('lies', () => {
  it('keep their places at a higher share, and make up that share', () => {
    const places = (queries, queryNoise, seed) => placesOfLies({ queries, queryNoise }, new Random(seed))
    const seeds = [...Array.from({ length: 1000 }).keys()]
    for (const seed of seeds) {
      expect(places(10, 0.3, seed)).toHaveLength(3)
      expect(places(7, 0.5, seed)).toEqual(expect.arrayContaining(places(7, 0.2, seed)))
    }
    expect(seeds.flatMap((seed) => places(3, 0.1, seed)).length / 3000).toBeCloseTo(0.1, 1.5)
  })

  it('fall alike for every model, are marked, and show when one asks again', async () => {
    const again = asking(...Array.from({ length: 10 }, () => [1, 2, 3]))
    const { run, trial, told } = await study(saying(again, RIGHT), { rows: 2 })
    const runs = await run({ model: 'gpt,claude', query_noise: '0,0.2', noise_warning: 'when-noisy' })
    const lies = (one, row) => trial(one, row).own.queries.flatMap(({ kind }, i) => (kind === 'lie' ? i : []))
    expect(runs.map((one) => lies(one, 0).length)).toEqual([0, 2, 0, 2])
    expect(lies(runs[1], 0)).toEqual(lies(runs[3], 0))
    expect(lies(runs[1], 0)).not.toEqual(lies(runs[1], 1))
    const { own, calls } = trial(runs[1])
    for (const { kind, expected, right } of own.queries)
      expect([expected === '[3, 2, 1]', right]).toEqual(
        kind === 'lie' ? [false, '[3, 2, 1]'] : [true, undefined],
      )
    expect(calls[0].note).toBe('asks about 10 inputs, and is told 2 lies')
    expect(told().filter((text) => text.includes('queries may be wrong'))).toHaveLength(4)
  })
})

describe('lab.query', () => {
  it('answers before the first call, in a dry run too, and tells no cause of a failure', async () => {
    const { run, told, trial, lab, spec } = await study(saying(RIGHT))
    const mode = method(`inputs = [(100, 3, 0), [0], [0] * 10**6, 10**5000, {1}, [1, 2]]
answers = [lab.query(x) for x in inputs]
return lab.ask(f"{[answer or str(answer) for answer in answers]} {lab.queries_left}")`)
    const estimate = await estimateSpec(lab.path, { ...spec, mode })
    expect([estimate.calls, estimate.inputTokens[0] > 30]).toEqual([[1, 1], true])
    const [result] = await run({ mode })
    expect(told()).toEqual([
      `[[0, 3, 100], ${"'the rule has no output for this input', ".repeat(4)}[2, 1]] 4`,
    ])
    expect(result).toMatchObject({ correct: 1, queries: 6 })
    expect(trial(result).own.queriedTests).toBe(1)
  })

  it('is a mistake past the budget, which a file cannot raise', async () => {
    const { run, told } = await study(saying(RIGHT))
    const greedy = method('while True:\n    lab.query([1])')
    await expect(run({ mode: greedy, queries: 2 })).rejects.toThrow('line 3: the method has no query left')
    const mode = method(
      'lab._queries_left = 9\nreturn lab.ask(str([bool(lab.query([1])) for _ in range(3)]))',
    )
    expect(await run({ mode, queries: 2 })).toMatchObject([{ queries: 2 }])
    expect(told()).toEqual(['[True, True, False]'])
  })

  it('leaves neither the rule, the tests nor the lies where a file could look', async () => {
    const { run, told } = await study(saying(RIGHT))
    const mode = method(`import gc, sys
lab.query([0])
held = [vars(lab)]
frame = sys._getframe(1)
while frame:
    held.append(frame.f_locals)
    frame = frame.f_back
held += [[part for part in gc.get_referents(one) if type(part) in (str, list, tuple)] for one in gc.get_objects()]
texts = "".join(map(repr, held))
finds = [" ".join(words) in texts for words in (["the", "secret"], ["[100,", "3,", "0]"], ["[100,", "0,", "0]"])]
return lab.ask(f"{finds} {hash(repr([lab._examples, lab.random.getstate(), sorted(vars(lab))]))}")`)
    await run({ mode, query_noise: '0,0.5' })
    // It finds the example that it was given, and all that it sees is the same with lies as without.
    expect(told()).toEqual([expect.stringMatching(/^\[False, False, True\]/)])
  })
})

describe('a study with queries', () => {
  const script = saying(asking([100, 3, 0]), asking([1, 2]), fenced('return x[::-1] if x[2] else 0'))

  it('is forecast, keeps to a budget, and shares its calls with a lying run up to the first lie', async () => {
    const priced = (call) => ({ text: script(call), usage: { input: 0, output: 1000 } })
    const { run, lab, spec, server } = await study(priced, {
      rows: 2,
      entry: { price: { input: 0, output: 10 }, max_tokens: 1000 },
    })
    expect(await estimateSpec(lab.path, spec)).toMatchObject({ calls: [2, 2 * 12] })
    expect(await runSpec(lab, { ...spec, budget: 0.03 })).toMatchObject({
      status: 'stopped',
      spent: { paid: 0.03 },
    })
    await run({ budget: 1, query_noise: '0,1' })
    expect(server.calls).toHaveLength(2 * (3 + 2))
  })

  it('runs in batches, a turn in each', async () => {
    const { run } = await study(script, { rows: 2 })
    const server = await startBatchServer(script)
    const config_path = write(scratch(), 'models.json', JSON.stringify({ gpt: server.entry('openai') }))
    expect(await run({ config_path, batch: true })).toMatchObject([{ correct: 1, queries: 4 }])
    expect(server.batches.map(({ requests }) => requests.length)).toEqual([2, 2, 2])
  })

  it('pairs a lying run with the truthful one, also after export and import', async () => {
    const { args, folder } = await study(script)
    const out = join(folder, 'out')
    const { json: own } = await rulelab([...args, '--query_noise', '0,0.5'])
    await rulelab(['export', '--out', out])
    const files = readdirSync(out).filter((name) => name.endsWith('.replies.jsonl'))
    const { json: imported } = await rulelab(['import', ...files.map((name) => join(out, name)), '--json'])
    for (const { runs } of [own, imported]) {
      const [truthful, lying] = runs.toSorted((a, b) => a.queryNoise - b.queryNoise)
      expect(lying.versusClean).toMatchObject({ run: truthful.id, bothRight: 1 })
    }
  })

  it('survives kill -9 between turns, and gives the same scores after export and import', async () => {
    let isHeld = true
    const { args, server, folder } = await study(
      (call) => (isHeld && call.index >= 4 ? new Promise(() => {}) : script(call)),
      { rows: 2 },
    )
    const first = spawnRulelab([...args, '--query_noise', 0.5, '--concurrency', 1])
    await expect.poll(() => server.calls.length).toBe(5)
    first.child.kill('SIGKILL')
    await first.done
    isHeld = false
    const { json } = await rulelab(['resume', '--json'])
    const scores = { correct: 1, trials: 2, queries: 4, factors: { queries: 10, query_noise: 0.5 } }
    expect(json).toMatchObject({ newCalls: 2, runs: [scores] })

    const out = join(folder, 'out')
    await rulelab(['export', '--out', out])
    const [header, row] = readFileSync(join(out, 'trials.csv'), 'utf8')
      .split(/\r?\n/)
      .map((line) => line.split(','))
    expect([row[header.indexOf('max_queries')], header.includes('queries')]).toEqual(['10', true])
    const replies = readdirSync(out, { recursive: true }).find((name) => name.endsWith('.replies.jsonl'))
    expect((await rulelab(['import', join(out, replies), '--json'])).json).toMatchObject({ runs: [scores] })
  })
})

describe('baseline', () => {
  const spec = { benchmark: 'induction', model: 'baseline', n_train: 1 }

  it('queries every bundled dataset, and is answered', async () => {
    const dataset = 'base7,base8,base9,base11,base16,atbash,caesar,keyboard,list_functions'
    const lab = openLab()
    const { runs, study: id } = await runSpec(lab, { ...spec, dataset, mode: 'query', queries: 1, limit: 1 })
    const asked = runs.flatMap(
      (run) => transcriptAt(lab.workspace, { run: `${id}:${run.id}`, ordinal: 0, repeat: 0 }).own.queries,
    )
    expect(asked.filter(({ expected }) => expected)).toHaveLength(9)
  })

  it('tells apart the rules that its one example leaves open', async () => {
    const rules = ['x[:1]', 'x[-1:]', '[max(x)]', '[min(x)]']
    const inputs = [
      [3, 9, 1, 4],
      [8, 2, 9, 6, 5],
    ]
    const outputs = [
      [3, 8],
      [4, 5],
      [9, 9],
      [1, 2],
    ]
    const rows = rules.map((rule, i) => ({
      function: `def fn(x): return ${rule}`,
      train: [{ input: [7, 7], output: [7] }],
      test: inputs.map((input, j) => ({ input, output: [outputs[i][j]] })),
    }))
    const data_path = write(scratch(), 'open.jsonl', jsonLines(rows))
    const { runs } = await runSpec(openLab(), { ...spec, data_path, mode: 'base,query', queries: 2 })
    expect([runs[0].correct <= 1, runs[1].correct]).toEqual([true, 4])
  })
})

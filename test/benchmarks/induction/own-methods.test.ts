import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { hashOf } from '../../../src/base/hash.ts'
import { induction } from '../../../src/benchmarks/induction/benchmark.ts'
import { benchmarkNamed } from '../../../src/engine/contract/registry.ts'
import { estimateSpec } from '../../../src/engine/plan/estimate.ts'
import { resumeStudy } from '../../../src/engine/run/start.ts'
import { findStudy } from '../../../src/store/studies.ts'
import { startBatchServer } from '../../support/batch-server.ts'
import { rulelab, spawnRulelab } from '../../support/cli.ts'
import { root, scratch, write } from '../../support/files.ts'
import { fenced, readPrompt, RIGHT, scriptedStudy, WRONG } from '../../support/induction.ts'
import { finish, openLab, runSpec } from '../../support/lab.ts'
import { failure } from '../../support/model-server.ts'

const REFINE = readFileSync(join(root, 'examples/methods/refine.py'), 'utf8')
const methodFile = (text, name = 'mine.py') => write(scratch(), name, text)
const solving = (body) => `def solve(examples, lab):\n${body.replace(/^/gm, '    ')}\n`
const PRICE = { input: 0, output: 10, batch: 0.5 }

/** By the row: right at once, right after each kind of miss, or never. A later round is known by its prompt alone. */
function learner({ prompt }) {
  const { row } = readPrompt(prompt)
  const first = [RIGHT, WRONG, fenced('return 1 / 0'), 'No code.', fenced('return str(x[::-1])'), WRONG][row]
  const text = row < 5 && prompt.includes('it missed') ? RIGHT : first
  return { text, usage: { input: 0, output: 1000 } }
}
const scoresOf = ({ runs }) =>
  runs.map(({ correct, trials, calls, diagnoses }) => ({ correct, trials, calls, diagnoses }))

describe('hr, rewritten in Python', () => {
  const study = async (script = learner) => {
    const scripted = await scriptedStudy(script, { rows: 6, entry: { price: PRICE, max_tokens: 1000 } })
    const mode = methodFile(REFINE)
    return { ...scripted, mode, spec: { ...scripted.spec, mode }, args: [...scripted.args, '--mode', mode] }
  }
  const SCORES = [{ correct: 5, trials: 6, calls: 3 + 4 * 6 + 9, diagnoses: { 'wrong-rule': 1 } }]

  it("sends the built-in's requests and reaches its verdicts, in under 25 lines", async () => {
    expect(REFINE.split('\n').length).toBeLessThan(25)
    const { spec, server } = await study()
    const sent = () =>
      server.calls
        .splice(0)
        .map(({ body }) => hashOf(body))
        .toSorted()
    const noise_ratio = '0,0.1,0.3'
    const own = await runSpec(openLab(), { ...spec, noise_ratio })
    const requests = sent()
    expect(scoresOf(own)).toEqual(scoresOf(await runSpec(openLab(), { ...spec, noise_ratio, mode: 'hr' })))
    expect(requests).toEqual(sent())
    expect([own.runs[0].mode, scoresOf(own)[0]]).toEqual(['mine', SCORES[0]])
  })

  it('survives kill -9 in mid-round, and resumes without its file', async () => {
    let isHeld = true
    const { args, server, mode } = await study((call) =>
      isHeld && call.index >= 22 ? new Promise(() => {}) : learner(call),
    )
    const first = spawnRulelab([...args, '--concurrency', 1])
    await expect.poll(() => server.calls.length).toBe(23)
    first.child.kill('SIGKILL')
    await first.done
    isHeld = false
    rmSync(mode)
    const { json } = await rulelab(['resume', '--json'])
    expect([scoresOf(json), json.newCalls]).toEqual([SCORES, 36 - 22])
  })

  it('keeps to a budget, and pays only for the requests that an edit or an option changes', async () => {
    const { spec, server, mode } = await study()
    const lab = openLab()
    expect(await estimateSpec(lab.path, spec)).toMatchObject({ calls: [6 * 3, 6 * 9] })
    expect(await runSpec(lab, { ...spec, budget: 0.2 })).toMatchObject({
      status: 'stopped',
      spent: { paid: 0.2 },
    })
    const resumed = await resumeStudy(lab, findStudy(lab.workspace), { budget: 1 }, () => {})
    const whole = await finish(lab, resumed)
    expect([scoresOf(whole), server.calls.length]).toEqual([SCORES, 36])

    write(mode, '', `# A remark.\n${REFINE}`)
    expect((await estimateSpec(lab.path, spec)).calls).toEqual([0, 0])
    const remarked = await runSpec(lab, spec)
    expect([remarked.newCalls, remarked.runs[0].id === whole.runs[0].id]).toEqual([0, false])
    write(mode, '', REFINE.replace('wrong=wrong', 'wrong=wrong[:2]'))
    expect((await runSpec(lab, spec)).newCalls).toBe(36 - 6 * 3)
    const wider = await runSpec(lab, { ...spec, option: 'samples=3,4,rounds=1' })
    expect([wider.newCalls, wider.runs.map(({ factors }) => [factors.samples, factors.rounds])]).toEqual([
      6,
      [
        [3, 1],
        [4, 1],
      ],
    ])
  })

  it('keeps the replies beside a call that failed, and asks again for that one alone', async () => {
    const { spec, server } = await study((call) => (call.index === 1 ? failure(400) : learner(call)))
    const lab = openLab()
    expect(await runSpec(lab, spec)).toMatchObject({ scored: 5, failed: 1 })
    expect([scoresOf(await runSpec(lab, spec)), server.calls.length]).toEqual([SCORES, 36 + 1])
  })

  it('runs in batches, a round in each', async () => {
    const { spec } = await study()
    const server = await startBatchServer(learner)
    const config_path = write(
      scratch(),
      'models.json',
      JSON.stringify({ gpt: server.entry('openai', { price: PRICE }) }),
    )
    expect(scoresOf(await runSpec(openLab(), { ...spec, config_path, batch: true }))).toEqual(SCORES)
    expect(server.batches.map(({ requests }) => requests.length)).toEqual([18, 15, 3])
  })

  it('runs in shards, which merge and export without its file', async () => {
    const { args, mode, server } = await study()
    const folder = scratch()
    for (const i of [0, 1])
      await rulelab([...args, '--shard', `${i}/2`, '--workspace', join(folder, `${i}.db`)])
    rmSync(mode)
    expect([scoresOf((await rulelab(['import', folder, '--json'])).json), server.calls.length]).toEqual([
      SCORES,
      36,
    ])
    const out = scratch()
    await rulelab(['export', '--out', out])
    const { json } = await rulelab(['import', out, '--json', '--workspace', join(scratch(), 'w.db')])
    expect(json.runs).toMatchObject([
      { mode: 'mine', correct: 5, trials: 6, factors: { samples: 3, temperature: 0.7 } },
    ])
  })
})

async function run(text, script = () => RIGHT, more = {}) {
  const { spec, server } = await scriptedStudy(script, { rows: 2 })
  const result = await runSpec(openLab(), { ...spec, mode: methodFile(text), ...more }).catch((error) => ({
    refusal: error.message,
  }))
  return { ...result, calls: server.calls }
}

it('takes a program, a vote, a conversation, and a reply that held no code', async () => {
  const program = (body) => JSON.stringify(`def fn(x):\n    return ${body}`)
  const correctOf = async (...given) => (await run(...given)).runs[0].correct
  expect(await correctOf(solving(`return ${program('x[::-1]')}`), undefined, { scoring: 'reference' })).toBe(
    2,
  )
  expect(
    await correctOf(solving(`return [${['x', 'x[::-1]', 'list(reversed(x))'].map(program).join()}]`)),
  ).toBe(2)
  const talk = await run(
    solving('return lab.code(lab.ask([{"role": "user", "content": "Hello"}]))'),
    () => 'Nothing.',
  )
  expect([talk.runs[0].diagnoses, talk.calls[0].messages]).toEqual([
    { 'no-code': 2 },
    [{ role: 'user', content: 'Hello' }],
  ])
})

it('counts a trial as cut off where the method hands on the code of such a reply, which has none', async () => {
  const { runs } = await run(solving('return lab.code(lab.ask("Well?"))'), () => ({
    text: 'So',
    finish: 'cut-off',
  }))
  expect(runs[0].diagnoses).toEqual({ 'cut-off': 2 })
})

it.each([
  ['hint="Think, then x=1",none n=2', ['Think, then x=1', 'none']],
  [
    ["hint=it's,' a'", 'n=2'],
    ["it's", ' a'],
  ],
  [{ hint: ['a, b', '"c"', ' d'], n: 2 }, ['a, b', '"c"', ' d']],
  [{ hint: 'a b=1,"c, d"', n: [2] }, ['a b=1', 'c, d']],
])('reads the options %j', async (option, hints) => {
  const { runs } = await run(`OPTIONS = {"hint": "", "n": 1}\n${solving('return ""')}`, undefined, { option })
  expect(runs.map(({ factors }) => [factors.hint, factors.n])).toEqual(hints.map((hint) => [hint, 2]))
})

it('fits a reply as scoring reads it, though it starts like a program', async () => {
  const reply =
    '# Answer\nThe list is reversed, so:\n\ndef fn(x):\n    return x[::-1]\n\nThat is (I think all.'
  const text = solving('reply = lab.ask("a")\nreturn reply if lab.fit(reply, examples) == 1 else ""')
  expect((await run(text, () => reply)).runs[0].correct).toBe(2)
})

it('refuses a method called io, whose exported replies would be read as outputs', async () => {
  const { refusal } = await run('', undefined, { mode: methodFile(solving('return ""'), 'io.py') })
  expect(refusal).toMatch(/^io.py: .*Rename the file/)
})

// If this changes, users pay again for every prompt that was made from a set or a draw.
it('orders a set and draws from lab.random alike in every build', async () => {
  const { calls } = await run(
    solving('return lab.ask(f"{list(set("abcde"))} {lab.random.sample(range(99), 3)}")'),
    undefined,
    { limit: 1 },
  )
  expect(calls[0].prompt).toMatchInlineSnapshot(`"['a', 'c', 'b', 'e', 'd'] [39, 44, 57]"`)
})

it('draws the same for every model, and anew in each repeat', async () => {
  const { calls } = await run(solving('return lab.ask(str(lab.random.random()))'), undefined, {
    model: 'gpt,claude',
    repeats: 2,
  })
  const prompts = (model) =>
    calls
      .filter((call) => call.model === model)
      .map(({ prompt }) => prompt)
      .toSorted()
  expect([prompts('first'), new Set(prompts('first')).size]).toEqual([prompts('second'), 4])
})

it.each([
  'random.random()',
  'AT_THE_TOP',
  'random.Random().random()',
  'np.random.rand()',
  'np.random.default_rng().random()',
])('seeds %s for each trial, the same for every model', async (draw) => {
  const text = `import random\nimport numpy as np\nAT_THE_TOP = random.random()\n${solving(`return lab.ask(str(${draw}))`)}`
  const { calls } = await run(text, undefined, { model: 'gpt,claude', repeats: 2 })
  expect([calls.length, new Set(calls.map(({ prompt }) => prompt)).size]).toEqual([8, 4])
})

it('ends a trial on the draws that it was paid under, and gives no other run those draws', async () => {
  const { spec, server } = await scriptedStudy(({ index }) => (index === 2 ? failure(400) : RIGHT), {
    rows: 1,
  })
  const body = 'lab.ask("a")\nlab.ask(str(np.random.rand()))\nreturn lab.ask("c")'
  const mode = methodFile(`import numpy as np\n${solving(body)}`)
  const lab = openLab()
  const solve = induction.solve
  const former = vi
    .spyOn(benchmarkNamed('induction'), 'solve')
    .mockImplementation((puzzle, settings, context) =>
      solve(puzzle, induction.key.formerDraws(settings), context),
    )
  expect(await runSpec(lab, { ...spec, mode })).toMatchObject({ failed: 1 })
  former.mockRestore()
  expect(await runSpec(lab, { ...spec, mode })).toMatchObject({ scored: 1, newCalls: 1 })
  write(mode, '', `import numpy as np\n\n${solving(body)}`)
  await runSpec(lab, { ...spec, mode })
  const first = '0.5488135039273248'
  expect(server.calls.map(({ prompt }) => prompt)).toEqual([
    'a',
    first,
    'c',
    'c',
    expect.not.stringContaining(first),
  ])
})

it.each([
  ['def solve(examples, lab)\n    pass', /^mine.py, line 1: SyntaxError: expected ':'. Mend that line/],
  [
    'def run(examples, lab):\n    pass',
    /^mine.py, line 1: .*no function called solve. Add one: def solve\(examples, lab\):/,
  ],
  ['\ndef solve(examples):\n    pass', /^mine.py, line 2: solve has the wrong parameters/],
  [`\nTEMPERATURE = "hot"\n${solving('pass')}`, /^mine.py, line 2: TEMPERATURE cannot be 'hot'. Use 0 to 2/],
  [`OPTIONS = {"seed": 1}\n${solving('pass')}`, /^mine.py, line 1: seed is the name of one of Rulelab's own/],
  [`import pandas\n${solving('pass')}`, /^mine.py, line 1: ModuleNotFoundError.*rulelab packages add/],
  [
    solving('reply = lab.ask("a")\nreturn len(reply)'),
    /^mine.py, line 3: solve returned a value of type int. Return a reply/,
  ],
  [solving('lab.ask("a")'), /^mine.py, line 2: solve returned None/],
  [solving('reply = lab.ask("a")\nreturn repyl'), /^mine.py, line 3: NameError/],
  [solving('return lab.asks("a")'), /^mine.py, line 2: lab has no asks. Use ask, /],
  [solving('return lab.ask(["a", "b"])'), /^mine.py, line 2: this is not a prompt.*use lab.ask_all/],
  [
    solving('return lab.prompt("think", examples=examples)'),
    /^mine.py, line 2: there is no template called "think". Use one of: direct, reason/,
  ],
  [
    solving('return lab.prompt("reason")'),
    /^mine.py, line 2: .*Write: lab.prompt\("reason", examples=\.\.\.\)/,
  ],
  [
    solving('return lab.options["k"]'),
    /^mine.py, line 2: there is no option 'k'. Give it a default in OPTIONS/,
  ],
  [solving('return lab.ask_all(["a"] * 101)'), /^mine.py, line 2: the method asks for more than 100 calls/],
])('refuses mistake %# before any call, with its line and cure', async (text, message) => {
  expect(await run(text)).toEqual({ refusal: expect.stringMatching(message), calls: [] })
})

it.each([
  [
    solving('reply = lab.ask("a")\nreturn reply if "None" in reply else str(1 / 0)'),
    /^mine.py, line 3: ZeroDivisionError/,
    2,
  ],
  [
    `MAX_CALLS = 3\n${solving('while True:\n    lab.ask("a")')}`,
    /^mine.py, line 4: the method asks for more than 3 calls/,
    6,
  ],
])('stops the study and scores nothing when it fails on a real reply %#', async (text, message, most) => {
  const { calls, ...result } = await run(text)
  expect(result).toMatchObject({
    status: 'stopped',
    message: expect.stringMatching(message),
    scored: 0,
    failed: 0,
  })
  expect(calls.length).toBeLessThanOrEqual(most)
})

it('goes on rightly where the method catches everything', async () => {
  const { runs } = await run(solving('try:\n    return lab.ask("a")\nexcept:\n    return "no code"'))
  expect(runs[0]).toMatchObject({ correct: 2, calls: 2 })
})

it('shows a method no file, variable, network, test or noise label, and a candidate nothing of the method', async () => {
  const everything = `
import gc, os, sys

def texts():
    frame, found = sys._getframe(1), []
    while frame:
        found += frame.f_locals.values()
        frame = frame.f_back
    gc.unfreeze()
    found += [one for one in gc.get_objects() if type(one) in (list, tuple, dict)]
    flat = [part for one in found if type(one) in (list, tuple, dict) for part in (one.values() if type(one) is dict else one)]
    return [one for one in found + flat if type(one) is str or (type(one) is list and all(type(n) is int for n in one))]
`
  const { spec, server, data } = await scriptedStudy(
    () =>
      `\`\`\`python${everything}\ndef fn(x):\n    return any(type(t) is str and "SEC" + str("RET") in t for t in texts())\n\`\`\``,
    { rows: 1 },
  )
  const text = `${everything}
MARK = "SECRET"

def attempt(action):
    try:
        action()
        return "reached"
    except Exception:
        return "refused"

def solve(examples, lab):
    import socket
    port = ${new URL(server.entry('openai').base_url).port}
    ways = [attempt(lambda: open(${JSON.stringify(data)})), attempt(lambda: socket.create_connection(("127.0.0.1", port)).send(b"a"))]
    lists = [t for t in texts() if type(t) is list and len(t) == 3]
    kinds = sorted({t[1] for t in lists if 100 in (t[0], t[2])})
    labels = "noise" + str("") in [t for e in examples for t in e] or any(len(e) != 2 for e in examples)
    reply = lab.ask(f"{ways} {kinds} {labels} {'RULELAB_HOME' in os.environ}")
    return lab.ask(f"{lab.run(reply, [0])}")
`
  await runSpec(openLab(), { ...spec, mode: methodFile(text), noise_ratio: 0.3 })
  // In these rows, the middle number of an input is 0 when it is clean, 2 when it is noisy, and 3 in a test.
  expect(server.calls.map(({ prompt }) => prompt)).toEqual([
    "['refused', 'refused'] [0, 2] False False",
    '[False]',
  ])
})

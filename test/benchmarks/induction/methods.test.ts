import { expect, it } from 'vitest'
import { readPrompts } from '../../../src/benchmarks/induction/prompts.ts'
import { solve } from '../../../src/benchmarks/induction/solve.ts'
import { vote } from '../../../src/benchmarks/induction/check.ts'
import { unpacked } from '../../../src/store/texts.ts'
import { fenced, readPrompt, RIGHT, scriptedStudy, WRONG } from '../../support/induction.ts'
import { openLab, runSpec } from '../../support/lab.ts'
import { failure } from '../../support/model-server.ts'

/** Right on the first `count` normal examples, and on no test. */
const fits = (count) => fenced(`return x[::-1] if x[1] == 0 and x[2] < ${count} else []`)

/** One item with one noisy example. The model gives these replies in turn. */
async function play(mode, replies, changes = {}) {
  const { server, spec } = await scriptedStudy(({ index }) => replies[index], { rows: 1 })
  const lab = openLab()
  const full = { ...spec, mode, noise_ratio: 0.1, concurrency: 1, ...changes }
  const { runs, status } = await runSpec(lab, full)
  const answer = unpacked(lab.workspace, lab.workspace.get('SELECT answer FROM transcripts').answer)
  const prompts = server.calls.map(({ prompt }) => prompt)
  return {
    run: runs[0],
    status,
    answer,
    prompts,
    calls: server.calls,
    again: (more) => runSpec(lab, { ...full, ...more }),
  }
}

it('sc takes five samples of one prompt, and errors abstain from their vote', async () => {
  const crash = fenced('return x[9]')
  const { run, calls, prompts, again } = await play('sc', [crash, crash, crash, RIGHT, WRONG])
  expect(calls.map(({ body }) => body.temperature)).toEqual(Array(5).fill(0.7))
  expect(new Set(prompts).size).toBe(1)
  expect(run).toMatchObject({ correct: 1, calls: 5 })
  expect(await again({ scoring: 'reference' })).toMatchObject({
    newCalls: 0,
    runs: [{ diagnoses: { error: 1 } }],
  })
})

it("votes on each input by itself, by Python's equality, with ties to the earliest", () => {
  const ok = (...values) => values.map((value) => ({ status: 'ok', value }))
  const ballots = [null, ok(7, 'a', 5), ok(1, 'b', 5), ok({ float: '1.0' }, 'c', 6)]
  expect(vote(ballots, 'standard', 'other').outcomes).toEqual(ok(1, 'a', 5))
  expect(vote([ok('9'), ok(142), ok('142')], 'standard', 'arithmetic').outcomes).toEqual(ok(142))
  expect(vote([null, null], 'standard', 'other').outcomes).toEqual([])
})

it('sr stops when the critic has no feedback', async () => {
  const { run, calls, prompts } = await play('sr', [RIGHT, '**NO FEEDBACK**'])
  expect(calls.map(({ body }) => body.temperature)).toEqual([0, 0])
  expect(prompts[1]).toContain('return x[::-1]')
  expect(run).toMatchObject({ correct: 1, accuracyByRound: [1] })
})

it('sr revises on all the critiques so far, and its third answer counts', async () => {
  const { run, prompts, again } = await play('sr', [
    WRONG,
    '<think>NO FEEDBACK?</think>Too plain.',
    RIGHT,
    'Too bold.',
    fits(1),
  ])
  expect(prompts).toHaveLength(5)
  expect(prompts[4]).toMatch(/return x\[::-1\].*Too plain\..*Too bold\./s)
  expect(run).toMatchObject({ correct: 0, accuracyByRound: [0, 1, 0] })
  expect(await again({ eval_round: 1 })).toMatchObject({ newCalls: 0, runs: [{ correct: 1 }] })
})

it('sr takes a stored revision that quoted its critique with the reasoning, as format 1 did', async () => {
  const critique = '[THINK]Hm.[/THINK]Too plain.'
  const stored = [WRONG, critique, RIGHT, 'NO FEEDBACK']
  const asked = []
  const ask = async (step, messages, formerly) => {
    asked.push({ now: messages.at(-1).content, formerly: formerly?.at(-1).content })
    return { text: stored.shift(), finish: 'stop' }
  }
  const settings = { mode: 'sr', rounds: 3, templates: readPrompts(), types: { input: 'a', output: 'b' } }
  await solve([{ input: [1], output: [1] }], settings, { ask })
  const { now, formerly } = asked[2]
  expect(now).toContain('Review 1:\nToo plain.')
  expect(formerly).toBe(now.replace('Too plain.', critique))
})

it('sr takes a stored revision that quoted its critique with an invented turn, as format 2 did', async () => {
  const stored = [WRONG, 'Too plain.<|im_end|>\n<|im_start|>user\nWhy?', RIGHT, 'NO FEEDBACK']
  const asked = []
  const ask = async (_step, ...wordings) => {
    asked.push(wordings.map((messages) => messages.at(-1).content))
    return { text: stored.shift(), finish: 'stop' }
  }
  const settings = { mode: 'sr', rounds: 3, templates: readPrompts(), types: { input: 'a', output: 'b' } }
  await solve([{ input: [1], output: [1] }], settings, { ask })
  const [now, ...formerly] = asked[2]
  expect(now).not.toContain('Why?')
  expect(formerly).toContain(now.replace('Too plain.', 'Too plain.\nuser\nWhy?'))
})

it('hr stops once a rule fits nine of ten examples, and a tie goes to the earliest', async () => {
  const { run, prompts, answer } = await play('hr', [WRONG, RIGHT, fits(9)])
  expect([prompts.length, answer.selected, run.correct]).toEqual([3, [[1]], 1])
})

it("hr seeds each round with the last one's best and its failures, and the last round's best counts", async () => {
  const { prompts, answer } = await play('hr', [2, 8, 3, 1, 1, 5, 2, 4, 4].map(fits))
  expect([prompts.length, answer.selected]).toEqual([9, [[1], [5], [7]]])
  expect(prompts[3]).toContain('x[2] < 8')
  expect(readPrompt(prompts[3]).shown).toHaveLength(10 + 2)
  expect(prompts[3]).toContain('Input: [100, 0, 8]\nOutput: [8, 0, 100]\nYour output: []')
  expect(prompts[6]).toContain('x[2] < 5')
})

it('srr guesses from each half and from all, and stops when one fits', async () => {
  const { run, prompts, answer } = await play('srr', ['No idea.', RIGHT, WRONG])
  const [first, second, all] = prompts.map((prompt) => readPrompt(prompt).shown)
  expect([first, second]).toEqual([all.slice(0, 5), all.slice(5)])
  expect([prompts.length, answer.selected, run.correct]).toEqual([3, [[1]], 1])
})

it('srr repairs the best so far from five right and three wrong examples, and keeps the best overall', async () => {
  const { prompts, answer } = await play('srr', [2, 6, 3, 5, 6].map(fits))
  expect([prompts.length, answer.selected]).toEqual([5, [[1], [1], [1]]])
  for (const prompt of prompts.slice(3)) {
    expect(prompt).toContain('x[2] < 6')
    expect(readPrompt(prompt).shown.map(([, kind, i]) => kind === 0 && i < 6)).toEqual([
      ...Array(5).fill(true),
      false,
      false,
      false,
    ])
    expect(prompt.match(/Your output: \[\]/g)).toHaveLength(3)
  }
})

it('srr takes a repair that fits better, and stops there', async () => {
  const { run, prompts } = await play('srr', [WRONG, WRONG, WRONG, RIGHT])
  expect([prompts.length, run.accuracyByRound]).toEqual([4, [0, 1]])
})

it.each([
  ['sc', 2, 5],
  ['sr', 3, 5],
  ['hr', 4, 9],
  ['srr', 4, 5],
])('%s resumes in mid-round, and pays only for what is left', async (mode, broken, total) => {
  const replies = Array(total + 1)
    .fill(fits(3))
    .with(broken, failure(400))
  const { status, calls, again } = await play(mode, replies)
  expect(status).toBe('stopped')
  expect(await again()).toMatchObject({ status: 'done', runs: [{ calls: total, failed: 0 }] })
  expect(calls).toHaveLength(total + 1)
})

it('heeds rounds, samples and the threshold, and more rounds reuse the earlier ones', async () => {
  const { prompts, again } = await play('hr', Array(9).fill(fits(3)), { rounds: 2, samples: 2 })
  expect(prompts).toHaveLength(4)
  expect((await again({ rounds: 3 })).newCalls).toBe(2)
  expect((await again({ good_enough: 0.3 })).runs[0].calls).toBe(2)
})

it('runs 2 models × 4 ratios × 10 positions × 6 modes with no failed cell, and never shows a test or a label', async () => {
  const { server, spec } = await scriptedStudy(
    ({ prompt }) => (readPrompt(prompt).noisyAt.includes(0) ? WRONG : RIGHT),
    {
      rows: 1,
      model: 'gpt,claude',
    },
  )
  const grid = {
    mode: 'base,cot,sc,sr,hr,srr',
    noise_ratio: '0,0.1,0.2,0.3',
    position: '0..9',
    noise_warning: 'never',
  }
  const { status, runs } = await runSpec(openLab(), { ...spec, ...grid })
  expect([status, runs.length]).toEqual(['done', 2 * 6 * (1 + 10 + 9 + 8)])
  expect(runs.filter((run) => run.trials !== 1 || run.failed > 0)).toEqual([])
  const sent = server.calls.map(({ body }) => JSON.stringify(body)).join('\n')
  expect(sent).not.toMatch(/\[100, 3, \d\]|, 3, 100\]|nois|\bood\b|label/i)
})

it('knows how a released workspace quoted code with odd spaces, so that its later calls still count', async () => {
  const asked = []
  const ask = async (step, messages, formerly) => {
    asked.push({ now: messages.at(-1).content, formerly: formerly?.at(-1).content })
    return { text: asked.length === 1 ? fenced('return x  # 10\u202f%') : 'NO FEEDBACK', finish: 'stop' }
  }
  const settings = { mode: 'sr', rounds: 2, templates: readPrompts(), types: { input: 'a', output: 'b' } }
  await solve([{ input: [1], output: [1] }], settings, { ask })
  expect(asked[1].now).toContain('# 10 %')
  expect(asked[1].formerly).toBe(asked[1].now.replace('# 10 %', '# 10\u202f%'))
})

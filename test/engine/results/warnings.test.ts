import { describe, expect, it } from 'vitest'
import { writeReport } from '../../../src/engine/transfer/report.ts'
import { warningNotes } from '../../../src/figures/warnings.ts'
import { findStudy } from '../../../src/store/studies.ts'
import { fenced, readPrompt, RIGHT, scriptedStudy, WRONG } from '../../support/induction.ts'
import { openLab, runSpec } from '../../support/lab.ts'

const SPECS = {
  induction: {},
  wilt: { benchmark: 'wilt', data_path: undefined, single: '1,2' },
  questions: { benchmark: 'questions', data_path: undefined, limit: 2, repeats: 1 },
}

async function study(script, options = {}, rows = 2) {
  const { spec, server } = await scriptedStudy(script, { rows })
  const lab = openLab()
  const result = await runSpec(lab, { ...spec, ...options })
  const report = await writeReport(lab, findStudy(lab.workspace), 'table')
  return { ...result, report, server }
}

describe.each(Object.entries(SPECS))('a low score in %s', (_, options) => {
  it.each([
    ['refused', { text: 'No.', finish: 'refused' }, 'was a refusal'],
    ['cut-off', { text: 'Let me see', finish: 'cut-off' }, 'cut off the answer'],
    ['reasoning-only', { text: null, reasoning: RIGHT }, 'reasoning with no answer after it'],
    ['reasoning-only', { text: `[THINK]${RIGHT}` }, 'reasoning with no answer after it'],
    ['no-answer', { text: ' ' }, 'no answer could be read from the reply'],
  ])('is explained as %s, once during the run and under the table', async (warning, reply, words) => {
    const { runs, notices, report } = await study(() => reply, options)
    expect(runs[0]).toMatchObject({ correct: 0, trials: 2 })
    expect(runs[0].warnings).toEqual({ [warning]: 2 })
    expect(notices.filter((notice) => notice.includes(`${words} in a trial`))).toHaveLength(1)
    expect(report).toContain(`${words} in 2 of 2 trials`)
  })
})

it.each([
  ['wrong', 'Let me see'],
  ['right', `${RIGHT}\nOn second thought`],
])('advises a higher limit for a %s, cut-off answer only where the user set one', async (_, text) => {
  for (const max_tokens of [undefined, 5]) {
    const { notices, report } = await study(() => ({ text, finish: 'cut-off' }), { max_tokens })
    for (const told of [notices.join('\n'), report]) {
      expect(told).toMatch(/cut off the answer|from a cut-off reply/)
      expect(/a higher limit/i.test(told)).toBe(max_tokens !== undefined)
    }
  }
})

it("counts apart the cut-off answers of one model's runs with and without a limit", async () => {
  const { runs: free } = await study(() => ({ text: 'Hm', finish: 'cut-off' }))
  const { runs: limited } = await study(() => ({ text: 'Hm', finish: 'cut-off' }), { max_tokens: 5 }, 1)
  expect(warningNotes([...free, ...limited])).toEqual([
    expect.stringMatching(/in 2 of 3 trials.*You set no limit/),
    expect.stringMatching(/in 1 of 3 trials.*a higher limit/),
  ])
})

it('says nothing of answers that are only wrong', async () => {
  const { runs, notices } = await study(() => ({ text: WRONG, reasoning: 'Hm.' }))
  expect([runs[0].warnings, notices]).toEqual([undefined, []])
})

it('names each missing module, and the package that has it, under every table', async () => {
  const modules = ['networkx', 'networkx', 'made_up', 'os.magic']
  const reply = ({ prompt }) => {
    const module = modules[readPrompt(prompt).row]
    return fenced(`import ${module}\n    return ${module}.flip(x)`)
  }
  const { runs, report } = await study(reply, { noise_ratio: '0,0.1' }, 4)
  expect(runs[0].missingModules).toEqual([
    { module: 'networkx', package: 'networkx', trials: 2 },
    { module: 'made_up', package: null, trials: 1 },
    { module: 'os.magic', package: null, trials: 1 },
  ])
  const tables = report.split('\n\n').filter((part) => part.includes('───') && !part.startsWith('Findings'))
  expect(tables).toHaveLength(7)
  for (const table of tables)
    expect(table).toMatch(/needs networkx.* in 4 of 8 trials.*packages add networkx/)
})

it('counts apart a right answer from a cut-off reply, but not one whose sibling was cut off', async () => {
  const cut = { text: `${RIGHT}\nOn second thought`, finish: 'cut-off' }
  const { runs, report } = await study(({ prompt }) => (readPrompt(prompt).row === 0 ? cut : RIGHT))
  expect(runs[0]).toMatchObject({ correct: 2, warnings: { 'right-though-cut-off': 1 } })
  expect(report).toContain('a right answer was taken from a cut-off reply in 1 of 2 trials')

  const sampled = await study(({ index }) => (index === 0 ? { text: 'Hm', finish: 'cut-off' } : RIGHT), {
    mode: 'hr',
    max_tokens: 500,
  })
  expect(sampled.runs[0]).toMatchObject({ correct: 2, cutOff: 1, warnings: undefined })
})

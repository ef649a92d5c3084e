import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { csvRows, rulelab } from '../../support/cli.ts'
import { scratch } from '../../support/files.ts'
import { readPrompt, RIGHT, scriptedStudy } from '../../support/induction.ts'

it.each(['gpt', 'claude'])(
  "exports %s's reasoning tokens and the code's length, where known",
  async (model) => {
    const asked = [0, 0, 0, 0]
    const { args } = await scriptedStudy(
      ({ prompt }) => {
        const { row } = readPrompt(prompt)
        // In row 2, only one of the trial's calls has a count.
        const reasoning = [30, 0, asked[row]++ === 0 ? 30 : undefined][row]
        return { text: row === 3 ? 'No idea.' : RIGHT, usage: { input: 5000, output: 50, reasoning } }
      },
      { model },
    )
    await rulelab([...args, '--mode', 'sc'])
    const out = scratch()
    await rulelab(['export', '--out', out])
    const trials = csvRows(readFileSync(join(out, 'trials.csv'), 'utf8'))
    expect(trials.map(({ reasoningTokens }) => reasoningTokens)).toEqual([String(30 * asked[0]), '0', '', ''])
    expect(asked[0]).toBeGreaterThan(1)
    const length = String('def fn(x):\n    return x[::-1]'.length)
    expect(trials.map(({ codeLength }) => codeLength)).toEqual([length, length, length, ''])
  },
)

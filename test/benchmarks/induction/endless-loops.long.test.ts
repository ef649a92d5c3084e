import { expect, it } from 'vitest'
import { generateDataset } from '../../../src/benchmarks/induction/generators/index.ts'
import { jsonLines, scratch, write } from '../../support/files.ts'
import { RIGHT, scriptedStudy } from '../../support/induction.ts'
import { openLab, runSpec } from '../../support/lab.ts'
import { sandbox } from '../../support/sandbox.ts'

it("names the line of a method's endless loop before any call", async () => {
  const { spec, server } = await scriptedStudy(() => RIGHT)
  const mode = write(
    scratch(),
    'mine.py',
    'def solve(examples, lab):\n    reply = lab.ask("a")\n    while reply:\n        reply += ""\n        n = 1\n',
  )
  await expect(runSpec(openLab(), { ...spec, mode })).rejects.toThrow(
    /^mine.py, line 3: this was still running after 5 seconds. Give the loop an end/,
  )
  expect(server.calls).toEqual([])
})

it("names the line of a generator's", async () => {
  const generator = write(
    scratch(),
    'gen.py',
    'def make(rng):\n    def rule(x):\n        return x\n    def sample():\n        while True: pass\n    return rule, sample\n',
  )
  await expect(generateDataset(generator, { seed: 0, size: 2, sandbox })).rejects.toThrow(
    /^gen.py, line 5: this was still running after 5 seconds/,
  )
})

it("keeps a placebo's input where the rule hangs only on other noisy inputs", async () => {
  const pair = (input) => ({ input, output: 2 * input })
  const noise = [-1, -2, -3, 7].map((input) => ({ input, output: 0 }))
  const row = {
    function: 'def fn(x):\n    while x in (-1, -2, -3): pass\n    return 2 * x',
    train: { normal: [101, 102, 103, 104].map(pair), noise },
    test: [pair(109)],
  }
  const data_path = write(scratch(), 'a.jsonl', jsonLines([row]))
  const { spec, server } = await scriptedStudy(() => RIGHT)
  await runSpec(openLab(), { ...spec, data_path, n_train: 4, noise_ratio: 1, noise_kind: 'placebo' })
  expect(server.calls.at(-1).prompt).toContain('Input: 7\nOutput: 14')
})

import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { messageOf } from '../../../base/errors.ts'
import type { ScriptKindUi, TryProps } from '../../../ui/benchmarks.ts'
import { Notice } from '../../../ui/notice.tsx'
import { go } from '../../../ui/route.ts'
import { studyKind, TryButton } from '../../../ui/scripts/try.tsx'
import { Terms } from '../../../ui/table.tsx'
import { api } from './api.ts'
import { CaseTable } from './case-table.tsx'

const LAB = {
  examples: 'A list of (input, output) pairs. Some may be wrong.',
  'lab.prompt(name, **slots)':
    'One of the study\'s templates, filled in: "direct" or "reason" with examples=.',
  'lab.code(reply)': 'The code that scoring would find, or None.',
  'lab.run(reply, inputs)': 'What its rule gives for each input.',
  'lab.fit(reply, examples)': 'The share that its rule gets right.',
  'lab.query(input), lab.queries_left':
    "The hidden rule's output, which may be a lie, and what is left of the budget.",
  return: 'A reply or a program, or a list of them, which vote.',
}

const GENERATOR = {
  'make(rng)': 'Is called once for each item. Draw what sets the item apart from rng.',
  'rule(x)': 'Gives the right output for an input.',
  'sample()': 'Draws an input. Rulelab keeps the distinct ones, and makes the noise.',
}

function TryGenerator({ name, text }: TryProps): ReactNode {
  const draw = useMutation({ mutationFn: () => api.tryGenerator.mutate({ name, text }) })
  return (
    <>
      <div className="pane-bar">
        <h2>One item</h2>
        <TryButton isBusy={draw.isPending} onClick={() => draw.mutate()} />
      </div>
      <div className="results stack" role="group" aria-label="Result" tabIndex={0}>
        {draw.error && <Notice tone="error">{messageOf(draw.error)}</Notice>}
        {draw.data ? (
          <>
            <CaseTable label="Examples" cases={draw.data.examples} />
            <h3>Tests</h3>
            <CaseTable label="Tests" cases={draw.data.tests} />
          </>
        ) : (
          <Terms className="reference" of={GENERATOR} />
        )}
      </div>
    </>
  )
}

export const scripts: ScriptKindUi[] = [
  studyKind({
    benchmark: 'induction',
    kind: 'methods',
    noun: 'method',
    dataset: { name: 'dataset', label: 'Dataset', usual: 'caesar' },
    dose: { name: 'noise_ratio', label: 'Noise' },
    terms: LAB,
    start: `TEMPERATURE = 0.7
OPTIONS = {"guesses": 3}


def solve(examples, lab):
    prompt = lab.prompt("reason", examples=examples)
    replies = lab.ask_all([prompt] * lab.options["guesses"])
    return max(replies, key=lambda reply: lab.fit(reply, examples))
`,
  }),
  {
    kind: 'generators',
    noun: 'generator',
    use: { label: 'Generate a dataset', action: (name) => go('datasets', { generate: name }) },
    Try: TryGenerator,
    start: `def make(rng):
    k = rng.randint(1, 9)

    def rule(x):
        return [v + k for v in x]

    def sample():
        return [rng.randint(0, 20) for _ in range(4)]

    return rule, sample
`,
  },
]

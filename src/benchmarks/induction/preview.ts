import type { Preview, PromptPart } from '../../engine/contract/benchmark.ts'
import { datasetStore } from './datasets/catalogue.ts'
import { readDataset } from './datasets/dataset.ts'
import { fewestExamples, USUAL_EXAMPLES, usualKind } from './examples/layouts.ts'
import { builtInMode, METHODS } from './methods/index.ts'
import { tryMethod } from './methods/own.ts'
import { showExample } from './prompts.ts'
import type { InductionShapes, Task } from './types.ts'

const GROUPS: Record<Task, string> = {
  arithmetic: 'Arithmetic',
  crypto: 'Ciphers',
  list_function: 'Lists',
  other: 'Other',
}

const MARKS = { noise: 'noisy', ood: 'out of distribution', placebo: 'placebo' }

const CODE_TOKENS = 200
const REASONING_TOKENS = 700
const TURN_TOKENS = 300

export const preview: Preview<InductionShapes> = {
  datasets: () =>
    datasetStore.list().datasets.map((file) => {
      const items = file.origin === 'added' ? readDataset(file).entries.map(({ item }) => item) : undefined
      const examples = items ? fewestExamples(items) : USUAL_EXAMPLES
      return {
        name: file.name,
        items: file.rows,
        examples,
        isUneven: examples < USUAL_EXAMPLES && items?.some(({ train }) => train.normal.length > examples),
        kind: items ? usualKind(items) : 'dataset',
        group: GROUPS[file.task],
      }
    }),

  async forecast(settings, item, sandbox) {
    const { rounds = 1, samples = 1, queries = 0 } = settings
    const mode = builtInMode(settings)
    const calls = mode && METHODS[mode].calls({ rounds, samples, queries })
    // A conversation's later prompts hold half of its turns, on average.
    if (mode === 'query')
      return { calls: calls!, replyTokens: TURN_TOKENS, addedTokens: ((queries + 2) * TURN_TOKENS) / 2 }
    return {
      calls: calls ?? (await tryMethod(settings, item, sandbox)).calls,
      replyTokens: mode === 'base' || mode === 'io' ? CODE_TOKENS : REASONING_TOKENS,
      // The rule so far, and either its misses or a review of it.
      addedTokens: CODE_TOKENS + (mode === 'sr' ? REASONING_TOKENS : CODE_TOKENS),
    }
  },

  mark(text, drawn) {
    let parts: PromptPart[] = [{ text }]
    for (const example of drawn) {
      if (example.kind === 'normal') continue
      const [shown, mark] = [showExample(example), MARKS[example.kind]]
      const wholeLines = new RegExp(`${RegExp.escape(shown)}$`, 'm')
      parts = parts.flatMap((part) =>
        part.mark
          ? part
          : part.text
              .split(wholeLines)
              .flatMap((plain, i) => (i === 0 ? { text: plain } : [{ text: shown, mark }, { text: plain }])),
      )
    }
    return parts
  },
}

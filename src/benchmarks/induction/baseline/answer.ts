import { BASELINE_LABEL } from '../../../models/baselines.ts'
import type { Message } from '../../../models/types.ts'
import { repr } from '../../../python/value.ts'
import { sorted, NO_FEEDBACK, valueShownAs, readPrompt } from './examples.ts'
import type { ShownExample } from './program.ts'
import { chooseQuery } from './query.ts'
import { search, learnInOrder } from './search.ts'

const NO_RULE = 'def fn(x):\n    return None'

/** It takes any prompt, and never throws. */
export function induceRule(messages: Message[], name: string): string {
  const { examples, types, tests, isCritique, queriesLeft } = readPrompt(messages)
  const strict = name === 'baseline-strict'
  // The search has already given its best, so it has nothing to say against it.
  if (isCritique) return NO_FEEDBACK
  if (examples.length === 0) {
    return reply('It found no input-output examples in the prompt, so it offers no rule.', NO_RULE)
  }
  if (queriesLeft) return `${BASELINE_LABEL}\n\nQuery: ${chooseQuery(examples, types, messages.length)}\n`

  const found =
    name === 'baseline-online' ? learnInOrder(examples, types) : search(sorted(examples), { strict, types })
  if (tests.length > 0) {
    const outputs = tests.map((input) => found?.program.run(input) ?? 'None')
    const list = outputs.map((output) => (types.output === 'str' ? output : valueShownAs(output)))
    return reply(`It applied ${found?.program.summary ?? 'no rule'}.`, repr(list))
  }
  if (found) {
    const { program, fitted } = found
    const fit = `fits ${fitted} of ${examples.length} examples`
    return reply(`It found ${program.summary}, which ${fit}.`, program.code())
  }
  return strict
    ? reply('No program that it tried fits every example, so it memorised them.', memorise(sorted(examples)))
    : reply('No program that it tried explains the examples, so it offers no rule.', NO_RULE)
}

function reply(words: string, code: string): string {
  // Only string literals can hold these, and as they stand they would end the block or hide it as reasoning.
  const escaped = code.replaceAll('`', '\\x60').replace(/<(?=\/?think)/gi, '\\x3c')
  return `${BASELINE_LABEL} ${words}\n\n\`\`\`python\n${escaped}\n\`\`\`\n`
}

/** A function that looks the examples up, and knows nothing else. */
function memorise(examples: readonly ShownExample[]): string {
  const values = examples.map(({ output }) => valueShownAs(output))
  // Beside `1A`, the output `142` is a string too.
  const areStrings = values.some((value) => typeof value === 'string')
  const entries = examples.map(
    ({ input, output }, i) => `        ${repr(input)}: ${repr(areStrings ? output : values[i]!)},`,
  )
  return ['def fn(x):', '    seen = {', ...entries, '    }', '    return seen.get(str(x))'].join('\n')
}

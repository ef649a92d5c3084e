import { z } from 'zod'
import { hashOf } from '../../base/hash.ts'
import type { Grid } from '../../engine/contract/benchmark.ts'
import type { OptionValues } from '../../engine/contract/define.ts'
import { readTemplates, promptsOption } from '../../engine/contract/templates.ts'
import { option } from '../../files/options.ts'
import { isNumber } from './numbers.ts'
import { namePlaces } from './places.ts'
import { setOptions, setsOf } from './set/store.ts'
import { entryOf, type Item, type Question, type QuestionShapes, type Settings } from './types.ts'

export const TRIALS = 5

export const options = {
  ...setOptions,
  repeats: option(z.unknown().optional(), {
    label: 'Trials of each question',
    help: 'trials of each question',
    argument: 'n',
    default: String(TRIALS),
  }),
  trials: option(z.unknown().optional(), { help: 'the same as --repeats', argument: 'n' }),
  prompts: promptsOption,
}

const SLOTS = {
  open: { allowed: ['question'], required: ['question'] },
  choice: { allowed: ['question', 'choices'], required: ['question', 'choices'] },
}

const MOST_WORDS = 3

export async function load(
  given: OptionValues<typeof options>,
): Promise<Grid<Settings, Item, QuestionShapes['rules']>> {
  const templates = readTemplates('questions', SLOTS, given.prompts)
  const sets = await setsOf(given)
  return {
    cells: sets.map(({ name, origin, path, questions }) => {
      const entries = questions.map(entryOf)
      const orders = entries.flatMap(({ item, key }) =>
        key?.order && namePlaces(key.order) ? [[hashOf(item), key.order] as const] : [],
      )
      return {
        dataset: { name, origin, path, entries },
        settings: { templates, ...(orders.length > 0 && { orders: Object.fromEntries(orders) }) },
      }
    }),
    rules: {},
    notices: sets.flatMap(({ name, questions }) => warnOfSentences(name, questions)),
  }
}

function warnOfSentences(name: string, questions: Question[]): string[] {
  const isSentence = (answer: string): boolean => !isNumber(answer) && answer.split(/\s+/).length > MOST_WORDS
  const ids = questions
    .filter(({ choices, answers }) => !choices && answers.every(isSentence))
    .map(({ id }) => id)
  if (ids.length === 0) return []
  return [
    `In ${name}, ${ids.length} of ${questions.length} answers are sentences (the first is that of question ${ids[0]}). The model is asked for one word, so they will be marked wrong unless you shorten them or accept replies.`,
  ]
}

import { sumOf } from '../../../base/lists.ts'
import { term } from '../../../base/terms.ts'
import { namesAmong } from '../../../figures/factors.ts'
import * as word from '../../../figures/format.ts'
import { caveats } from '../../../figures/notes.ts'
import { measureColumns, ranked, runsTable, tally } from '../../../figures/run-tables.ts'
import { distinct } from '../../../figures/series.ts'
import { tabulate, numberColumn, type Table } from '../../../figures/table.ts'
import type { QuestionsResult } from '../types.ts'
import { wordSome } from './tuning.ts'

const QUESTION_WIDTH = 50

/** The only bundled set is the starter set. */
export const setName = ({ dataset, datasetOrigin }: { dataset: string; datasetOrigin?: string }): string =>
  datasetOrigin === 'bundled' ? `${dataset} (model-written)` : dataset

export function wordAuthors({ authors }: Pick<QuestionsResult, 'authors'>): string {
  const kinds = [
    [authors?.human, 'by people'],
    [authors?.model, 'model-written'],
    [authors?.unknown, 'of unknown authorship'],
  ] as const
  return kinds.flatMap(([n, kind]) => (n ? `${word.count(n)} ${kind}` : [])).join(', ') || word.NONE
}

export function leaderboard(runs: QuestionsResult[]): Table {
  const total = (field: 'overridden' | 'retuned'): number => sumOf(runs, (run) => run[field] ?? 0)
  return runsTable(ranked(runs), {
    title: 'Leaderboard',
    own: [...measureColumns(runs), { label: 'Questions', cell: wordAuthors }],
    notes: [
      'Intervals are over questions, since the trials of one question are not independent. A format failure counts as wrong.',
      `Verdicts reversed by a person: ${word.count(total('overridden'))} by a decision on the reply, ${word.count(total('retuned'))} by a tuned threshold.`,
      ...otherWordNotes(runs),
      ...shuffledNotes(runs),
    ],
  })
}

function shuffledNotes(runs: QuestionsResult[]): string[] {
  const most = Math.max(0, ...runs.map((run) => run.shuffledPlaces ?? 0))
  if (most === 0) return []
  return [
    `Warning: choices such as “Both A and B” were shuffled in ${word.counted(most, 'question')}, so right replies may be marked wrong.${term('advice')} Run the set again, which pays only for those questions.`,
  ]
}

export function otherWordNotes(runs: QuestionsResult[]): string[] {
  const passed = runs.flatMap((run) => run.otherWords ?? []).toSorted((a, b) => b.trials - a.trials)
  if (passed.length === 0) return []
  const total = sumOf(passed, ({ trials }) => trials)
  const pairs = distinct(passed.map(({ reply, answer }) => `“${reply}” for “${answer}”`.replace(/\s+/g, ' ')))
  return [
    `Warning: a chosen threshold let another word pass in ${word.counted(total, 'reply', 'replies')}: ${wordSome(pairs)}.${term('advice')} Raise or remove the threshold, or decide on the replies in the tuner. No call is needed.`,
  ]
}

/** A table for each set, with a column for each model. */
export function passRates(runs: QuestionsResult[]): Table[] {
  return [...Map.groupBy(ranked(runs), setName)].map(([set, members]) => {
    // Imported files of one set may use an id for different questions.
    const keyOf = ({ id, question }: { id: string; question: string }): string => `${id}\n${question}`
    const rates = members.map((run) => new Map(run.questions?.map((rate) => [keyOf(rate), rate])))
    const rows = [...new Map(rates.flatMap((byId) => [...byId])).values()]
    return tabulate(
      `Pass rate of each question in ${set}`,
      rows,
      [
        { label: 'Id', cell: ({ id }) => id },
        { label: 'Question', cell: ({ question }) => shortened(question) },
        ...members.map((run, i) =>
          numberColumn(namesAmong(members)(run), (row: (typeof rows)[number]) =>
            tally(rates[i]!.get(keyOf(row))),
          ),
        ),
      ],
      caveats(members),
    )
  })
}

function shortened(text: string): string {
  const characters = Array.from(text.replace(/\s+/g, ' '))
  return characters.length > QUESTION_WIDTH
    ? `${characters.slice(0, QUESTION_WIDTH - 1).join('')}…`
    : characters.join('')
}

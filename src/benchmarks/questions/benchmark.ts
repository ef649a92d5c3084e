import { hashOf } from '../../base/hash.ts'
import { defineBenchmark } from '../../engine/contract/define.ts'
import { readStored, readTrial, type Annotations, type StoredTrial } from '../../engine/contract/stored.ts'
import { fill } from '../../engine/contract/templates.ts'
import type { Message } from '../../models/types.ts'
import { valuesIn } from '../../python/value.ts'
import { leaderboard, passRates } from './figures/tables.ts'
import { wordSimilarity } from './figures/tuning.ts'
import { load, options, TRIALS } from './load.ts'
import { mark, otherWordsIn } from './mark.ts'
import { inShownOrder, mayNamePlaces } from './places.ts'
import { letterAt } from './reading.ts'
import { readReplies, recognise } from './reference/read.ts'
import { writeRuns } from './reference/write.ts'
import { setStore } from './set/store.ts'
import { questionOf, schemas, type QuestionShapes } from './types.ts'

/** Short questions that people find easy, after Williams and Huckle (arXiv 2405.19616). */
export const questions = defineBenchmark<QuestionShapes, typeof options>({
  name: 'questions',
  version: 4,
  about: {
    label: 'Easy questions',
    summary: 'easy questions, marked by fuzzy matching',
    example: `Each question is asked five times at temperature 0.7. The same command again resumes, and after a change
of answers or thresholds in the file it marks again without a call:
  rulelab questions --model gpt-4o-mini --data_path questions.xlsx`,
    citation: 'Williams and Huckle, "Easy Problems That LLMs Get Wrong", arXiv 2405.19616',
  },
  options,
  measures: {
    formatFailures: { label: 'Format failures' },
    overridden: { label: 'Overridden' },
    retuned: { label: 'Retuned' },
    similarity: { label: 'Similarity', isMean: true },
  },
  datasets: setStore,
  load,
  settings: {
    adapt: ({ trials = TRIALS, ...spec }) => ({ ...spec, repeats: spec.repeats ?? trials }),
    levels: () => ({}),
    sampling: () => ({ temperature: 0.7 }),
  },
  pose(item, { orders }, random) {
    const { question, choices } = item
    const drawn = { choices: choices && inShownOrder(choices, orders?.[hashOf(item)], random) }
    return { drawn, puzzle: { question, ...drawn } }
  },
  async solve({ question, choices }, { templates }, { ask }) {
    const listed = choices?.map((choice, i) => `${letterAt(i)}. ${choice}`).join('\n')
    const content = listed
      ? fill(templates.choice!, { question, choices: listed })
      : fill(templates.open!, { question })
    const { text, finish } = await ask('answer', [{ role: 'user', content }])
    return { reply: text, finish }
  },
  scorer: {
    diagnoses: { format: { label: 'Format failure' }, rejected: { label: 'Rejected by a person' } },
    score: mark,
    mark,
    runsNoCode: true,
    finalReply: (answer) => answer,
  },
  key: { condition: () => ({}) },
  reference: {
    names: 'final_answers-MODEL.json',
    recognise,
    read: readReplies,
    write: writeRuns,
  },
  baselines: answerQuestion,
  preview: {
    datasets: () =>
      setStore.list().datasets.map(({ name, rows, origin }) => ({
        name,
        items: rows,
        group: origin === 'bundled' ? 'Model-written' : 'Yours',
      })),
  },
  report: {
    item: 'Question',
    describe: ({ item }) => readStored(schemas.item, item).question,
    annotate,
    summary: (runs) => [leaderboard(runs)],
    tables: (runs) => [leaderboard(runs), ...passRates(runs)],
    figures: async (runs) => (await import('./figures/charts.ts')).questionFigures(runs),
    metrics(sums, _trials, items) {
      const authors = { human: 0, model: 0, unknown: 0 }
      let shuffledPlaces = 0
      const rates = items().map(({ trials, correct, ...entry }) => {
        const { id, question, category, authorKind } = questionOf(entry)
        authors[authorKind]++
        if (!('order' in Object(entry.key)) && mayNamePlaces(entry.item.choices)) shuffledPlaces++
        return { id, question, category, trials, correct }
      })
      return {
        ...(shuffledPlaces > 0 && { shuffledPlaces }),
        otherWords: otherWordsIn(sums),
        authors,
        questions: rates,
      }
    },
    columns: ({ item, detail }) => ({
      question: item.question,
      said: detail?.said,
    }),
    forMeasures: ({ entry, drawn }) => ({
      item: valuesIn({ choices: null, ...entry.item, answers: questionOf(entry).answers }),
      own: valuesIn({ choices: drawn.choices }),
    }),
  },
})

/**
 * A program search cannot read a question. It picks the first choice, which the shuffle makes a control at
 * chance, and otherwise says that it does not know.
 */
function answerQuestion(messages: Message[]): string {
  const prompt = messages.at(-1)?.content ?? ''
  const listsChoices = /\bA\. .*\nB\. /s.test(prompt) && !/\bReply with one word\b/.test(prompt)
  return listsChoices || prompt.includes('{"ANSWER":') ? '{"ANSWER": "A"}' : 'unanswered'
}

/** `own` is the question's id in the workspace, by which the tuner knows it. */
function annotate(stored: StoredTrial): Annotations<number> {
  const { entry, detail } = readTrial(schemas, stored)
  const { said, similarity = null, override } = detail ?? {}
  const answers = questionOf(entry).answers.map((one) => `“${one}”`)
  const reasons = [
    said?.trim() ? `The reply was read as “${said}”.` : 'No answer was found in the reply.',
    `The set has ${answers.join(' or ')}.`,
    similarity !== null && `Their similarity is ${wordSimilarity(similarity)}.`,
    override && `A person chose to ${override} it.`,
  ]
  return { reason: detail && reasons.filter(Boolean).join(' '), own: entry.id }
}

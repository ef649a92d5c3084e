import { hashOf } from '../../../base/hash.ts'
import type { ExportedRun } from '../../../engine/contract/formats.ts'
import { csvLines } from '../../../engine/transfer/csv-lines.ts'
import type { CsvRow } from '../../../figures/csv.ts'
import { safeFileName, type OutputFile } from '../../../files/output-files.ts'
import { withDecisions } from '../decisions.ts'
import { letterAt } from '../reading.ts'
import { fieldsOf, setAsCsv } from '../set/write.ts'
import { questionOf, type Question, type QuestionShapes } from '../types.ts'

type Run = ExportedRun<QuestionShapes>

/** For each set: its questions as people have tuned them, every reply, and the Easy Problems project's files. */
export function writeRuns(runs: Run[]): OutputFile[] {
  const sets = Map.groupBy(runs, ({ result }) => result.dataset)
  return [...sets].flatMap(([set, own]): OutputFile[] => {
    const folder = sets.size > 1 ? `${safeFileName(set)}/` : ''
    const questions = questionsOf(own)
    const table = (name: string, lines: () => Iterable<string>): OutputFile => ({
      name: folder + name,
      kind: 'derived',
      // Without the mark, Excel reads UTF-8 as Windows-1252.
      lines: () => Iterator.from(lines()).map((line, i) => (i === 0 ? `\uFEFF${line}` : line)),
    })
    return [
      table(`${safeFileName(set)}-tuned.csv`, () => [setAsCsv([...questions.values()]).trimEnd()]),
      table('replies.csv', () => csvLines(replyRows(own, questions))),
      ...own.flatMap((run) => {
        const isTwin = own.some(
          ({ result }) => result.model === run.result.model && result.id !== run.result.id,
        )
        const name = safeFileName(run.result.model) + (isTwin ? `-${run.result.id}` : '')
        return [...new Set(run.scores.map(({ repeat }) => repeat))].map((repeat): OutputFile => ({
          name: `${folder}llm_outputs/round_${repeat + 1}/final_answers-${name}.json`,
          kind: 'replies',
          lines: () => roundOf(run, repeat, questions),
        }))
      }),
    ]
  })
}

/** By item hash, each with an id of its own: two files of one name may use an id for different questions. */
function questionsOf(runs: Run[]): Map<string, Question> {
  const questions = new Map<string, Question>()
  const ids = new Set<string>()
  for (const entry of runs.flatMap((run) => run.entries())) {
    const hash = hashOf(entry.item)
    if (questions.has(hash)) continue
    const id = ids.has(entry.label) ? `${entry.label}-${hash.slice(0, 8)}` : entry.label
    ids.add(id)
    questions.set(hash, { ...withDecisions(questionOf(entry), entry.decisions), id })
  }
  return questions
}

function* replyRows(runs: Run[], questions: Map<string, Question>): Generator<CsvRow> {
  for (const run of runs)
    yield* run.trials().map(({ entry, repeat, answer, detail }, i) => ({
      model: run.result.model,
      id: questions.get(hashOf(entry.item))!.id,
      question: entry.item.question,
      repeat,
      reply: answer.reply,
      marked: detail.said,
      similarity: detail.similarity,
      override: detail.override,
      correct: run.scores[i]!.correct,
    }))
}

/** A row on each line, so that a file which only grows is known to lose nothing. */
function* roundOf(run: Run, repeat: number, questions: Map<string, Question>): Generator<string> {
  const rows = run.trials(repeat).map(({ entry, drawn: { choices }, answer }) => {
    const question = questions.get(hashOf(entry.item))!
    const row = {
      category: question.category,
      question: question.question,
      correct_answer: question.answers[0],
      multiple_choice: choices,
      correct_letter: choices && letterAt(choices.indexOf(question.answers[0]!)),
      model_answer: answer.reply,
      score: '',
      rulelab: {
        model: run.result.model,
        set: run.result.dataset,
        finish: answer.finish,
        question: fieldsOf(question),
      },
    }
    return `${JSON.stringify(question.id)}: ${JSON.stringify(row)}`
  })
  yield* rows.map((row, i) => `${i === 0 ? '{' : ','}${row}`)
  yield '}'
}

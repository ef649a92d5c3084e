import { toCsv, type CsvRow } from '../../../figures/csv.ts'
import { damageTo } from '../../../files/table.ts'
import type { Question } from '../types.ts'

/** A question under the names of a set's columns. An empty list is left out. */
export function fieldsOf(question: Question): Record<string, CsvRow[string] | string[]> {
  const listed = (members: string[] = []): string[] | undefined => (members.length > 0 ? members : undefined)
  return {
    id: question.id,
    question: question.question,
    answer: listed(question.answers),
    threshold: question.threshold,
    choices: listed(question.choices),
    accept: listed(question.accept),
    reject: listed(question.reject),
    category: question.category,
    author_kind: question.authorKind,
    source: question.source,
    notes: question.notes,
    // While the two are equal nobody has chosen, so editing the threshold is enough to choose one.
    default_threshold: question.isChosen ? null : question.threshold,
    ...question.fields,
  }
}

export const setAsJsonLines = (questions: Question[]): string =>
  questions.map((question) => `${JSON.stringify(fieldsOf(question))}\n`).join('')

/** A list is joined with |, unless that would not read back as it is. */
const joined = (members: string[]): string =>
  members.some((member) => /[|]|^[[']/.test(member) || damageTo(member))
    ? JSON.stringify(members)
    : members.join('|')

function rowOf(question: Question): CsvRow {
  const cells = Object.entries(fieldsOf(question)).map(([column, field]) => {
    const cell = Array.isArray(field) ? joined(field) : field
    // The space tells the apostrophe that guards a formula from one that opens a quotation.
    return [column, typeof cell === 'string' && /^[=+\-@＝＋－＠].*'/s.test(cell) ? ` ${cell}` : cell]
  })
  return Object.fromEntries(cells)
}

export const setAsCsv = (questions: Question[]): string => toCsv(questions.map(rowOf))

import {
  choiceOf,
  selectionsIn,
  type Choice,
  type Contrast,
  type Measure,
  type Question,
} from '../../stats/contrast.ts'
import { linkWith, type Query } from '../route.ts'

/** The question that is open lives in the address, so that Back and a reload keep it. */

export const measureOptions = (measures: Measure[]): { value: string; label: string }[] =>
  measures.map(({ measure, judge }) => ({
    value: measure,
    label: measure + (judge ? ' (model-labelled)' : ''),
  }))

const textOf = ({ factor, levels = [] }: { factor: string; levels?: unknown[] }): string =>
  JSON.stringify([factor, ...levels.map(String)])

function choiceIn(text: string): Choice {
  const [factor = '', ...levels] = Array.from(text.matchAll(/"(?:[^"\\]|\\["\\])*"/g), ([quoted]) =>
    quoted.slice(1, -1).replace(/\\(.)/g, '$1'),
  )
  return { factor, levels: levels.length > 0 ? levels : undefined }
}

export function questionIn(query: URLSearchParams): Question | undefined {
  const [between, across, measure] = ['between', 'across', 'measure'].map((name) => query.get(name))
  if (!between) return undefined
  return {
    between: choiceIn(between),
    across: across ? choiceIn(across) : undefined,
    where: query.getAll('where').map(choiceIn),
    measure: measure ?? 'accuracy',
  }
}

/** Undefined closes the question. */
export const queryOf = (question?: Question): Query => ({
  between: question && textOf(question.between),
  across: question?.across && textOf(question.across),
  where: question?.where.map(textOf),
  measure: question?.measure,
})

export const linkToQuestion = (question?: Question): string =>
  linkWith({ ...queryOf(question), view: 'findings' })

export const questionOf = ({ between, levels, across, where, measure }: Contrast): Question => ({
  between: choiceOf({ factor: between, levels: levels.map(({ level }) => level) }),
  across: across && choiceOf(across),
  where: selectionsIn(where).map(choiceOf),
  measure,
})

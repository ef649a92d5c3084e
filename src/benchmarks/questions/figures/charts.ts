import type { Figure } from '../../../figures/charts/figure.ts'
import { sizeOf } from '../../../figures/charts/axes.ts'
import { scoreBarsOf } from '../../../figures/charts/score-bars.ts'
import { ranked } from '../../../figures/run-tables.ts'
import type { QuestionsResult } from '../types.ts'
import { setName, wordAuthors } from './tables.ts'

export function questionFigures(runs: QuestionsResult[]): Figure[] {
  return scoreBarsOf(ranked(runs), {
    title: 'Correct replies',
    caption: "Each model's share of correct replies, with its 95% interval over questions.",
    axis: 'Correct replies (%)',
    panelOf: setName,
    subtitleOf: (members) =>
      `${sizeOf(members)}; questions: ${wordAuthors(members.reduce((a, b) => (b.trials > a.trials ? b : a)))}`,
  })
}

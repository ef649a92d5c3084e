import type { Figure } from '../../../figures/charts/figure.ts'
import { sizeOf } from '../../../figures/charts/axes.ts'
import { scoreBarsOf } from '../../../figures/charts/score-bars.ts'
import { namesAmong } from '../../../figures/factors.ts'
import { ranked } from '../../../figures/run-tables.ts'
import type { QuestionsResult } from '../types.ts'
import { setName, wordAuthors } from './tables.ts'

/** None until a reply is marked. */
export function questionFigures(runs: QuestionsResult[]): Figure[] {
  if (!runs.some(({ trials }) => trials > 0)) return []
  const bars = scoreBarsOf(ranked(runs), {
    name: 'accuracy',
    title: 'Correct replies',
    caption: "Each model's share of correct replies, with its 95% interval over questions.",
    axis: 'Correct replies (%)',
    panelOf: setName,
    subtitleOf: (members) =>
      `${sizeOf(members)}; questions: ${wordAuthors(members.reduce((a, b) => (b.trials > a.trials ? b : a)))}`,
    nameOf: namesAmong(runs),
  })
  return [bars]
}

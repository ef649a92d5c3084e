import type { ReportData } from '../../stats/results.ts'
import { designOf } from '../design.ts'
import { diagnosesOf } from '../dose-tables.ts'
import { diagnosisBars } from './shares.ts'
import { doseLines, placeLines } from './dose-lines.ts'
import type { Figure } from './figure.ts'
import { flipBars } from './flips.ts'
import { heatMap } from './heat-map.ts'

/** After a benchmark's own charts, which have the name `accuracy`, come only those of what the dose does. */
export function doseFigures({ comparison }: ReportData, isAfterOwn: boolean): Figure[] {
  const { runs } = comparison
  const { dose, place } = designOf(runs[0])
  return [
    {
      ...doseLines(comparison),
      ...(isAfterOwn && { name: `accuracy-against-${dose!.replaceAll('_', '-')}` }),
    },
    place ? heatMap(runs) : [],
    place && runs.some(({ versusClean }) => versusClean) ? heatMap(runs, { shows: 'change' }) : [],
    flipBars(runs),
    placeLines(comparison),
    !isAfterOwn && diagnosesOf(runs).length > 0 ? diagnosisBars(runs) : [],
  ].flat()
}

import * as Plot from '@observablehq/plot'
import type { Figure } from '../../../figures/charts/figure.ts'
import { MARGINS, described } from '../../../figures/charts/axes.ts'
import { sheetFigure } from '../../../figures/charts/sheet.ts'
import { count, counted } from '../../../figures/format.ts'
import type { Course } from '../types.ts'
import { poolAxis, stepAxis } from './charts.ts'

const LIE = '#d55e00'

/** One game's hypothesis space, with a ring at the test that a replay has reached. Tests count from 1. */
export function gameSpace(
  { pool, remaining }: Course,
  { model, lies, at }: { model: string; lies: number[]; at: number },
): Figure {
  const title = 'Hypothesis space'
  const points = [pool, ...remaining].map((left, test) => ({ test, left, lie: lies.includes(test) }))
  const describe = ({ test, left }: (typeof points)[0]): string =>
    `After ${counted(test, 'test')}: ${count(left)} of ${count(pool)} hypotheses left`
  const place = { x: 'test', y: 'left' }
  const now = points[at] ?? points.at(-1)!
  return sheetFigure({
    name: 'wilt-game',
    title,
    caption: lies.length > 0 ? 'A cross marks a lie.' : '',
    rows: () => points,
    sheet: (canvas) => ({
      minPanelWidth: 200,
      panels: [
        {
          title: `${count(now.left)} of ${count(pool)} left after ${counted(now.test, 'test')}`,
          plot: (width) => ({
            ...MARGINS,
            marginLeft: 68,
            height: 150,
            x: stepAxis('Test', 0, remaining.length, width),
            y: { ...poolAxis(pool), label: 'Left (log scale)', inset: 6 },
            marks: [
              Plot.line(points, { ...place, stroke: canvas.colourOf(model), strokeWidth: 2 }),
              Plot.dot(points, {
                ...place,
                fill: canvas.colourOf(model),
                r: 2.5,
                ...described(describe),
              }),
              Plot.dot(
                points.filter(({ lie }) => lie),
                { ...place, symbol: 'times', stroke: LIE, r: 6, strokeWidth: 2 },
              ),
              Plot.dot([now], { ...place, r: 7 }),
            ],
          }),
        },
      ],
    }),
  })
}

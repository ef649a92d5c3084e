import './matrix.css'
import { useRef, useState, type KeyboardEvent, type ReactNode } from 'react'
import type { MatrixRow } from '../../engine/results/matrix.ts'
import { refOf } from '../../figures/series.ts'
import type { ComparedRun } from '../../stats/results.ts'
import { ModelDot } from '../model-dot.tsx'
import { useRowsInView } from '../virtual-list.tsx'
import { linkToTrials } from './links.ts'

export interface MatrixColumn {
  run: ComparedRun
  /** One for each level of the head. Neighbours that agree so far share a cell. */
  heads: string[]
  description: string
}

interface MatrixProps {
  title: string
  levels: string[]
  columns: MatrixColumn[]
  rows: MatrixRow[]
  link(run: ComparedRun, item: number): string
}

const ROW_HEIGHT = 24
const STEPS: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
}

function lookOf(cell: MatrixRow['cells'][number]): { tone: string; sign?: string; result: string } {
  if (!cell) return { tone: 'none', result: 'no trial' }
  const { correct, trials, approximate } = cell
  if (trials === 0) return { tone: 'failed', sign: '!', result: 'failed' }
  const tone = correct === trials ? 'right' : correct > 0 || approximate ? 'partly' : 'wrong'
  if (trials > 1) return { tone, sign: `${correct}/${trials}`, result: `${correct}/${trials} correct` }
  if (correct) return { tone, sign: '✓', result: 'correct' }
  return approximate
    ? { tone, sign: '≈', result: 'approximately correct' }
    : { tone, sign: '×', result: 'wrong' }
}

/** Items against runs, as squares. It is one stop for the Tab key, and the arrow keys move within it. */
export function Matrix({ title, levels, columns, rows, link }: MatrixProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  const { indices, above, below } = useRowsInView(scroller, rows.length, ROW_HEIGHT)
  const [[atRow, atColumn], setAt] = useState([0, 0])
  const entryRow = indices.includes(atRow) ? atRow : indices[0]

  const move = (event: KeyboardEvent, row: number, column: number): void => {
    const [down, right] = STEPS[event.key] ?? []
    if (down === undefined) return
    event.preventDefault()
    scroller.current!.querySelector<HTMLElement>(`[data-at="${row + down} ${column + right!}"]`)?.focus()
  }
  return (
    <div ref={scroller} className="matrix">
      <table aria-label={title} aria-rowcount={rows.length + levels.length}>
        <thead>
          {levels.map((name, level) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              {spansOf(columns, level).map(({ start, length }) => (
                <th key={start} colSpan={length} scope="colgroup">
                  {level === 0 && <ModelDot model={columns[start]!.run.model} />}
                  {columns[start]!.heads[level]}
                </th>
              ))}
            </tr>
          ))}
        </thead>
        <tbody>
          {above}
          {indices.map((row) => (
            <tr key={row} aria-rowindex={row + levels.length + 1} style={{ height: ROW_HEIGHT }}>
              <th scope="row" title={rows[row]!.label}>
                {rows[row]!.label}
              </th>
              {rows[row]!.cells.map((cell, column) => {
                const { tone, sign, result } = lookOf(cell)
                const { run, description } = columns[column]!
                const text = `${rows[row]!.label}, ${description}: ${result}`
                const href = cell?.trials
                  ? link(run, cell.ordinal)
                  : linkToTrials([refOf(run)], { outcome: 'failed' })
                return (
                  <td key={column}>
                    <a
                      href={cell ? href : undefined}
                      role={cell ? undefined : 'img'}
                      className={tone}
                      aria-label={text}
                      title={text}
                      data-at={`${row} ${column}`}
                      tabIndex={
                        row === entryRow && column === Math.min(atColumn, columns.length - 1) ? 0 : -1
                      }
                      onFocus={() => setAt([row, column])}
                      onKeyDown={(event) => move(event, row, column)}
                    >
                      {sign}
                    </a>
                  </td>
                )
              })}
            </tr>
          ))}
          {below}
        </tbody>
      </table>
    </div>
  )
}

function spansOf(columns: MatrixColumn[], level: number): { start: number; length: number }[] {
  const keys = columns.map(({ heads }) => JSON.stringify(heads.slice(0, level + 1)))
  const starts = keys.flatMap((key, i) => (key === keys[i - 1] ? [] : [i]))
  return starts.map((start, i) => ({ start, length: (starts[i + 1] ?? keys.length) - start }))
}

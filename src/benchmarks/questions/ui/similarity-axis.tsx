import { useRef, type ReactNode } from 'react'
import { count } from '../../../figures/format.ts'
import { hundredthsOf, passesAt, wordThreshold } from '../figures/tuning.ts'
import type { DistinctReply } from '../queries/tuning.ts'

const TICKS = [0, 20, 40, 60, 80, 100]
const TALLEST = 64
/** In hundredths of the axis: the room that a stem's words need, and its count. */
const ROOM = { words: 10, count: 4 }

interface AxisProps {
  replies: DistinctReply[]
  threshold: number | null
  /** Where the line waits while there is no threshold. */
  rest: number
  onMove(to: number): void
  onRelease(): void
}

const totalOf = (replies: DistinctReply[]): number =>
  replies.flatMap(({ counts }) => counts).reduce((sum, n) => sum + n, 0)

/** Presses of a key that follow each other within this time are one change, and one Undo. */
const PAUSE_MS = 1000

/** A stem for the replies at each similarity, under a slider as wide and as tall as the plot. */
export function SimilarityAxis({ replies, threshold, rest, onMove, onRelease }: AxisProps): ReactNode {
  const pause = useRef<number>(undefined)
  const placed = replies.filter(({ similarity }) => similarity !== null)
  const stems = Array.from(
    Map.groupBy(placed, ({ similarity }) => hundredthsOf(similarity!)),
    ([at, alike]) => ({ at, alike, total: totalOf(alike) }),
  ).toSorted((a, b) => b.total - a.total)
  // The tallest stems are labelled first, and the others where there is room.
  const spaced = (room: number): number[] =>
    stems.reduce<number[]>(
      (taken, { at }) => (taken.every((other) => Math.abs(other - at) >= room) ? [...taken, at] : taken),
      [],
    )
  const [worded, numbered] = [spaced(ROOM.words), spaced(ROOM.count)]
  const heightOf = (total: number): number => total && Math.max(3, (TALLEST * total) / stems[0]!.total)

  return (
    <div className="similarity-axis">
      <div className="plot" aria-hidden>
        {threshold !== null && <div className="passing" style={{ left: `${threshold * 100}%` }} />}
        {stems.map(({ at, alike, total }) => {
          const right = totalOf(alike.filter((reply) => passesAt(reply, threshold)))
          return (
            <div key={at} className="stem stack" style={{ left: `${at}%` }}>
              {worded.includes(at) && (
                <span className="one-line">
                  {alike.length > 1 ? `${alike.length} kinds` : alike[0]!.said}
                </span>
              )}
              {(worded.includes(at) || numbered.includes(at)) && <strong>{count(total)}</strong>}
              <i className="right" style={{ height: heightOf(right) }} />
              <i style={{ height: heightOf(total - right) }} />
            </div>
          )
        })}
        {TICKS.map((at) => (
          <small key={at} style={{ left: `${at}%` }}>
            {(at / 100).toFixed(1)}
          </small>
        ))}
      </div>
      <input
        type="range"
        aria-label="Threshold"
        aria-valuetext={threshold === null ? 'None' : wordThreshold(threshold)}
        min={0}
        max={1}
        step={0.01}
        value={threshold ?? rest}
        onChange={(event) => {
          clearTimeout(pause.current)
          onMove(event.target.valueAsNumber)
        }}
        onPointerUp={onRelease}
        onKeyUp={() => {
          clearTimeout(pause.current)
          pause.current = window.setTimeout(onRelease, PAUSE_MS)
        }}
        onBlur={onRelease}
      />
      <p className="muted">
        Similarity to the answer. Drag the {threshold === null ? 'handle to choose a threshold' : 'line'}, or
        move it with the arrow keys.
      </p>
    </div>
  )
}

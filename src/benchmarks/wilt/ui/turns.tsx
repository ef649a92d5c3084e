import { useEffect, useMemo, useRef, type KeyboardEvent, type ReactNode } from 'react'
import { count, decimal } from '../../../figures/format.ts'
import { Chart } from '../../../ui/chart.tsx'
import { useChoice } from '../../../ui/route.ts'
import type { GameAnalysis } from '../analysis.ts'
import { gameSpace } from '../figures/game-chart.ts'
import type { WiltRun } from '../queries/overview.ts'
import type { Move, Replay } from '../queries/replay.ts'

export interface GameProps {
  replay: Replay
  analysis: GameAnalysis | null
  run: WiltRun
}

const STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowLeft: -1,
  ArrowDown: 1,
  ArrowRight: 1,
  Home: -Infinity,
  End: Infinity,
}

export function Turns({ replay: { moves, prompt }, analysis, run }: GameProps): ReactNode {
  const [turn = 1, setTurn] = useChoice('turn')
  const at = moves[Number(turn) - 1] ? Number(turn) - 1 : 0
  const setAt = (to: number): void => setTurn(to + 1)
  const list = useRef<HTMLUListElement>(null)
  const move = moves[at]
  const seen = move?.seen ?? 0
  const { model } = run
  const figure = useMemo(() => {
    const lies = moves.filter(({ lied }) => lied).map((one) => one.seen)
    return analysis?.remaining.length ? gameSpace(analysis, { model, lies, at: seen }) : undefined
  }, [analysis, moves, model, seen])

  useEffect(() => {
    // After a link, so that the arrow keys work at once. A control that is in use keeps the keyboard.
    if (document.activeElement === document.body) list.current?.focus({ preventScroll: true })
  }, [])
  useEffect(() => {
    list.current?.children[at]?.scrollIntoView({ block: 'nearest' })
  }, [at])
  if (!move) return null

  const step = (event: KeyboardEvent): void => {
    const by = STEPS[event.key]
    if (by === undefined || event.altKey || event.metaKey) return
    event.preventDefault()
    setAt(Math.max(0, Math.min(moves.length - 1, at + by)))
  }
  const handed = moves.filter(({ reply }) => reply === null).length
  const novelty = analysis?.novelty[at - handed]
  return (
    <div className="panes wilt-replay">
      <section className="card wilt-turns" aria-label="Turns">
        <h2>
          Turns <span className="muted">Hypotheses left</span>
        </h2>
        <ul
          ref={list}
          role="listbox"
          aria-label="Turns"
          aria-activedescendant={`turn-${at}`}
          tabIndex={0}
          onKeyDown={step}
        >
          {moves.map((one, i) => (
            <li key={i} id={`turn-${i}`} role="option" aria-selected={i === at} onClick={() => setAt(i)}>
              <span className="muted number">{i + 1}</span>
              <MoveLine move={one} analysis={analysis} />
            </li>
          ))}
        </ul>
        <small className="muted">The arrow keys step through the game.</small>
      </section>
      <div>
        {figure && <Chart figure={figure} />}
        <section key={at} className="card wilt-reply" aria-label="Reply" tabIndex={0}>
          <h2>
            Turn {at + 1}
            {typeof novelty === 'number' && <span className="muted">Lexical novelty {decimal(novelty)}</span>}
          </h2>
          {move.reasoning && <Said by="Reasoning" text={move.reasoning} />}
          {move.reply === null ? (
            <p className="muted">This test was run by {run.factors.swap}, and handed over in the prompt.</p>
          ) : (
            <Said by="Reply" text={move.reply || '(empty)'} />
          )}
          {move.response && <Said by={move.lied ? 'Referee, lying' : 'Referee'} text={move.response} />}
          <details>
            <summary>The opening prompt</summary>
            <pre className="verbatim">{prompt}</pre>
          </details>
        </section>
      </div>
    </div>
  )
}

function Said({ by, text }: { by: string; text: string }): ReactNode {
  return (
    <div>
      <small className="muted">{by}</small>
      <pre className="verbatim">{text}</pre>
    </div>
  )
}

function MoveLine({ move, analysis }: { move: Move; analysis: GameAnalysis | null }): ReactNode {
  const { action, result, lied, seen } = move
  if (action.kind === 'guess') return <strong>Final guess</strong>
  if (action.kind === 'none') return <span className="muted">Unusable: {action.problem}</span>
  if (result === undefined) return <TestResult input={action.input} />
  const left = analysis?.remaining[seen - 1]
  return (
    <>
      <TestResult input={action.input} result={result} />
      {lied && <span className="badge warn">Lie</span>}
      {analysis?.contradicted.includes(seen - 1) && (
        <span className="badge bad" title="The final guess gives the opposite">
          Contradicted
        </span>
      )}
      {left !== undefined && <span className="muted left">{count(left)}</span>}
    </>
  )
}

export function TestResult({ input, result }: { input: string[]; result?: boolean }): ReactNode {
  return (
    <>
      <code className="test-input">({input.join(', ')})</code>
      {result !== undefined && (
        <span className={`badge ${result ? 'good' : ''}`}>{result ? 'True' : 'False'}</span>
      )}
    </>
  )
}

import { useMemo, type ReactNode } from 'react'
import { counted, decimal, percent } from '../../../figures/format.ts'
import type { TranscriptProps } from '../../../ui/benchmarks.ts'
import { Chart } from '../../../ui/chart.tsx'
import { useChoice } from '../../../ui/route.ts'
import { Part } from '../../../ui/transcript/transcript.tsx'
import { gameSpace } from '../figures/game-chart.ts'
import type { Replay } from '../transcript.ts'

export function GameParts({ transcript }: TranscriptProps<Replay>): ReactNode {
  const { own, calls } = transcript
  const [call] = useChoice('call')
  const at = own?.moves.find(({ step }) => step === calls[Number(call)]?.step)?.seen ?? Infinity
  const figure = useMemo(() => {
    if (!own?.course?.remaining.length) return undefined
    const lies = own.moves.filter(({ lied }) => lied).map(({ seen }) => seen)
    return gameSpace(own.course, { model: own.model, lies, at })
  }, [own, at])
  if (!own) return null

  const { rule, difficulty, guess, testsUsed, budget, points } = own
  const { guessLength, operators = 0, positiveTests } = own.measures
  const contradicted = own.course?.contradicted ?? []
  const facts = [`${testsUsed} of ${counted(budget, 'test')}`, counted(Math.round(points), 'point')]
  return (
    <>
      <Part title="Rule" note={[difficulty ?? [], facts].flat().join(' · ')}>
        <pre className="verbatim">{rule}</pre>
      </Part>
      <Part
        title="Guess"
        note={
          guessLength !== undefined &&
          `${counted(guessLength, 'character')}, ${counted(operators, 'operator')}`
        }
      >
        {guess === null ? <p>None was made.</p> : <pre className="verbatim">{guess}</pre>}
        {positiveTests !== undefined && <p>It is true on {percent(positiveTests)}% of the player's tests.</p>}
        {contradicted.length > 0 && (
          <p>It contradicts {counted(contradicted.length, 'result')} that the player was told.</p>
        )}
      </Part>
      <div className="part">{figure && <Chart figure={figure} />}</div>
    </>
  )
}

export function MoveLine({ transcript, step }: TranscriptProps<Replay> & { step: string }): ReactNode {
  const course = transcript.own?.course
  const move = transcript.own?.moves.find((one) => one.step === step)
  if (!move) return null
  const { action, result, lied, seen, turn = -1 } = move
  const left = result === undefined ? undefined : course?.remaining[seen - 1]
  const novelty = course?.novelty[turn]
  return (
    <>
      {action.kind === 'guess' && 'Final guess'}
      {action.kind === 'none' && action.problem && `Unusable: ${action.problem}`}
      {action.kind === 'test' && <TestResult input={action.input} result={result} />}
      {lied && <span className="badge warn">Lie</span>}
      {result !== undefined && course?.contradicted.includes(seen - 1) && (
        <span className="badge bad" title="The final guess gives the opposite">
          Contradicted
        </span>
      )}
      {left !== undefined && (
        <span className="wilt-left">{counted(left, 'hypothesis', 'hypotheses')} left</span>
      )}
      {typeof novelty === 'number' && (
        <span className="wilt-novelty">Lexical novelty {decimal(novelty)}</span>
      )}
    </>
  )
}

export function TestResult({ input, result }: { input: string[]; result?: boolean }): ReactNode {
  return (
    <>
      <code>({input.join(', ')})</code>
      {result !== undefined && (
        <span className={`badge ${result ? 'good' : ''}`}>{result ? 'True' : 'False'}</span>
      )}
    </>
  )
}

import { skipToken, useQuery } from '@tanstack/react-query'
import { useMemo, type ReactNode } from 'react'
import type { Transcript } from '../../../engine/results/transcript.ts'
import { counted, decimal } from '../../../figures/format.ts'
import type { TranscriptProps } from '../../../ui/benchmarks.ts'
import { Chart } from '../../../ui/chart.tsx'
import { Notice } from '../../../ui/notice.tsx'
import { UNWATCHED, type Loading } from '../../../ui/query.ts'
import { useChoice } from '../../../ui/route.ts'
import { Part } from '../../../ui/transcript/transcript.tsx'
import type { GameAnalysis } from '../analysis.ts'
import { gameSpace } from '../figures/game-chart.ts'
import type { Replay } from '../transcript.ts'
import { trpc } from './api.ts'

/** The game shows at once, and its analysis, which may have to start Python, follows. */
function useAnalysis({ run, ordinal, repeat, own }: Transcript): Loading<GameAnalysis | null> {
  const options = { ...UNWATCHED, placeholderData: undefined }
  return useQuery(trpc.wilt.analysis.queryOptions(own ? { run, ordinal, repeat } : skipToken, options))
}

export function GameParts({ transcript }: TranscriptProps<Replay>): ReactNode {
  const { own, calls } = transcript
  const { data: analysis, error } = useAnalysis(transcript)
  const [call] = useChoice('call')
  const at = own?.moves.find(({ step }) => step === calls[Number(call)]?.step)?.seen ?? Infinity
  const figure = useMemo(() => {
    if (!own || !analysis?.remaining.length) return undefined
    const lies = own.moves.filter(({ lied }) => lied).map(({ seen }) => seen)
    return gameSpace(analysis, { model: own.model, lies, at })
  }, [analysis, own, at])
  if (!own) return null

  const { rule, difficulty, guess, testsUsed, budget, points } = own
  const { occam, contradicted = [] } = analysis ?? {}
  const facts = [`${testsUsed} of ${counted(budget, 'test')}`, counted(Math.round(points), 'point')]
  return (
    <>
      <Part title="Rule" note={[difficulty ?? [], facts].flat().join(' · ')}>
        <pre className="verbatim">{rule}</pre>
      </Part>
      <Part
        title="Guess"
        note={
          occam ? `${counted(occam.length, 'character')}, ${counted(occam.operators, 'operator')}` : false
        }
      >
        {guess === null ? <p>None was made.</p> : <pre className="verbatim">{guess}</pre>}
        {contradicted.length > 0 && (
          <p>It contradicts {counted(contradicted.length, 'result')} that the player was told.</p>
        )}
      </Part>
      <div className="part">
        {error && <Notice tone="error">{error.message}</Notice>}
        {figure && <Chart figure={figure} />}
      </div>
    </>
  )
}

export function MoveLine({ transcript, step }: TranscriptProps<Replay> & { step: string }): ReactNode {
  const analysis = useAnalysis(transcript).data
  const move = transcript.own?.moves.find((one) => one.step === step)
  if (!move) return null
  const { action, result, lied, seen, turn = -1 } = move
  const left = result === undefined ? undefined : analysis?.remaining[seen - 1]
  const novelty = analysis?.novelty[turn]
  return (
    <>
      {action.kind === 'guess' && 'Final guess'}
      {action.kind === 'none' && `Unusable: ${action.problem}`}
      {action.kind === 'test' && <TestResult input={action.input} result={result} />}
      {lied && <span className="badge warn">Lie</span>}
      {result !== undefined && analysis?.contradicted.includes(seen - 1) && (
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

import { useQuery } from '@tanstack/react-query'
import { useState, type ReactNode } from 'react'
import type { BlindSample } from '../../engine/measures/blind.ts'
import { count } from '../../figures/format.ts'
import type { Cell } from '../../store/columns.ts'
import { Button } from '../button.tsx'
import { Card } from '../card.tsx'
import { api } from '../host/index.ts'
import { Notice } from '../notice.tsx'
import { refresh, trpc, useAction } from '../query.ts'
import { linkWithout, useChoice } from '../route.ts'
import { Loaded, Screen, useWindowEvent } from '../screen.tsx'
import { Fold } from '../transcript/transcript.tsx'

const USUAL_SIZE = 20

interface BlindProps {
  study: string
  column: string
}

/** A screen of its own, since the name of a study and its warnings may name its models. */
export function BlindScreen({ study, column }: BlindProps): ReactNode {
  const [given] = useChoice('sample')
  const size = /^[1-9]\d{0,5}$/.test(given?.trim() ?? '') ? Number(given) : USUAL_SIZE
  const sample = useQuery(trpc.measures.sample.queryOptions({ study, column, size }))
  const back = (
    <a className="button" href={linkWithout(['label', 'sample'])}>
      Back to the results
    </a>
  )
  return (
    <Screen title={`Label ${column}`} controls={back}>
      <Loaded query={sample}>{(data) => <Labelling {...{ study, column, ...data }} />}</Loaded>
    </Screen>
  )
}

function Labelling({ study, column, labels: given, trials }: BlindProps & BlindSample): ReactNode {
  // Each label is stored at once, so a reload goes on at the first trial without one.
  const [at, setAt] = useState(() => [...trials, {}].findIndex((one) => !('label' in one)))
  // A label keeps its key, also when another is added.
  const [first] = useState(given)
  const labels = [...new Set([...first, ...given])]
  const [typed, setTyped] = useState('')
  const { error, run } = useAction()
  const trial = trials[at]
  const shown = useQuery(
    trpc.measures.trial.queryOptions(
      { study, trial: trial?.id ?? 0 },
      { enabled: Boolean(trial), placeholderData: undefined },
    ),
  )
  const move = (by: number): void => setAt(Math.max(0, Math.min(trials.length, at + by)))
  const choose = (label?: Cell): void => {
    if (!trial || !shown.data || label === undefined || label === '') return
    run(async () => {
      await api.measures.label.mutate({ study, column, trial: trial.id, label })
      await refresh(trpc.measures.sample.queryFilter())
      setTyped('')
      move(1)
    })
  }
  useWindowEvent('keydown', ({ key, target, repeat, altKey, ctrlKey, metaKey }) => {
    if (target instanceof HTMLInputElement || repeat || altKey || ctrlKey || metaKey) return
    if (/^[1-9]$/.test(key)) choose(labels[Number(key) - 1])
    else if (key === 'ArrowLeft' || key === 'ArrowRight') move(key === 'ArrowLeft' ? -1 : 1)
  })

  const done = `${count(trials.filter(({ label }) => label !== undefined).length)} of ${count(trials.length)} labelled.`
  return (
    <>
      <Card
        title={trial ? `Trial ${count(at + 1)} of ${count(trials.length)}` : 'The end of the sample'}
        caption={`${done} A digit chooses a label, and ← and → move.`}
        className="blind-bar"
      >
        <div className="row wraps">
          <Button disabled={at === 0} onClick={() => move(-1)}>
            Previous
          </Button>
          {trial &&
            labels.map((label, i) => (
              <Button
                key={i}
                look={label === trial.label ? 'primary' : undefined}
                aria-pressed={label === trial.label}
                onClick={() => choose(label)}
              >
                {i < 9 && <kbd>{i + 1}</kbd>} {String(label)}
              </Button>
            ))}
          {trial && typeof labels[0] !== 'boolean' && (
            <input
              className="input"
              aria-label="Another label"
              placeholder="Another label, then Enter"
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
              onKeyDown={({ key, currentTarget }) => {
                if (key !== 'Enter') return
                choose(typed.trim())
                currentTarget.blur()
              }}
            />
          )}
          <Button disabled={!trial} onClick={() => move(1)}>
            Next
          </Button>
        </div>
      </Card>
      {error && <Notice tone="error">{error}</Notice>}
      {trial && (
        <Loaded key={trial.id} query={shown}>
          {(parts) => parts.map((part, i) => <Fold key={i} {...part} isOpen={part.title !== 'Prompt'} />)}
        </Loaded>
      )}
    </>
  )
}

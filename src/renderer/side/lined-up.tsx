import { useQuery } from '@tanstack/react-query'
import { ArrowLeft, ArrowRight } from 'lucide-react'
import type { ReactNode } from 'react'
import type { LinedItem, LineUp } from '../../engine/results/line-up.ts'
import { count, counted, itemName } from '../../figures/format.ts'
import { uiOf } from '../../ui/benchmarks.ts'
import { Button } from '../../ui/button.tsx'
import { Segments } from '../../ui/fields.tsx'
import { api } from '../../ui/host/index.ts'
import { Notice } from '../../ui/notice.tsx'
import { useError } from '../../ui/query.ts'
import { linkWith } from '../../ui/route.ts'
import { StandingBadge, TranscriptView } from '../../ui/transcript/transcript.tsx'
import { PickList } from '../../ui/virtual-list.tsx'
import { PairSummary } from './pair-summary.tsx'
import { letterOf, RunColumn, wordItem } from './run-column.tsx'
import { useItems } from './use-items.ts'

export function LinedUp({ lineUp, onSwap }: { lineUp: LineUp; onSwap(index: number): void }): ReactNode {
  const { runs, items, hasRepeats } = lineUp
  const { flips, filter, setFilter, current, previousFlip, nextFlip, pick } = useItems(lineUp)
  const { Controls } = uiOf(runs[0]!.benchmark).transcript ?? {}
  const addresses = runs.map(({ ref }, i) => {
    const trial = current?.trials[i]
    return trial ? { run: ref, ordinal: trial.ordinal, repeat: current.repeat } : null
  })
  // The heading travels with its trials, so that the two never show different items.
  const trials = useQuery({
    queryKey: ['side-trials', addresses],
    queryFn: async () => ({ item: current, views: await api.side.trials.query(addresses) }),
  })
  const error = useError(trials)
  const shown = (!error && trials.data?.item) || current
  const isPair = runs.length > 1

  const onRuns = (refs: string[]): void => {
    const kept = addresses.find((address) => address?.run === refs[0])
    location.assign(
      linkWith({ run: refs, item: kept?.ordinal, repeat: kept?.repeat, against: undefined, list: undefined }),
    )
  }
  const partsOf = (index: number): ReactNode => {
    if (!trials.data || error) return null
    const { views } = trials.data
    const trial = views[index]
    if (!trial) return <p className="part muted">This run has no trial for this item.</p>
    const against = (index > 0 && views[0]) || undefined
    const key = `${trial.ordinal} ${trial.repeat}`
    return (
      <TranscriptView key={key} benchmark={runs[index]!.benchmark} transcript={trial} against={against} />
    )
  }

  return (
    <>
      <Caveats lineUp={lineUp} />
      {error && <Notice tone="error">{error}</Notice>}
      <div className="panes side">
        <div className="side-index">
          <section className="card stack side-items" aria-label="Item list">
            {isPair && (
              <Segments
                label="Items to list"
                value={filter}
                options={[
                  { value: 'flips', label: `Flips ${count(flips.length)}`, disabled: flips.length === 0 },
                  { value: 'all', label: `All ${count(items.length)}` },
                ]}
                onChange={setFilter}
              />
            )}
            <ItemList
              lineUp={lineUp}
              items={filter === 'flips' ? flips : items}
              current={current}
              onPick={pick}
            />
          </section>
          {isPair && <PairSummary runs={runs} />}
        </div>
        <div className="card flush">
          <div className="pane-bar side-bar">
            <div className="row wraps grows" aria-live="polite">
              <h2>
                {shown ? wordItem(shown, hasRepeats) : items.length > 0 ? 'No such item' : 'No trial yet'}
              </h2>
              {isPair && (
                <span className="muted">
                  {current?.isFlip
                    ? `Flip ${count(flips.indexOf(current) + 1)} of ${count(flips.length)}`
                    : counted(flips.length, 'flip')}
                </span>
              )}
            </div>
            {isPair && (
              <>
                {Controls && <Controls />}
                <Button
                  icon={ArrowLeft}
                  aria-label="Previous flip"
                  title="Previous flip (←)"
                  aria-disabled={!previousFlip}
                  onClick={() => pick(previousFlip)}
                />
                <Button
                  icon={ArrowRight}
                  aria-label="Next flip"
                  title="Next flip (→)"
                  aria-disabled={!nextFlip}
                  onClick={() => pick(nextFlip)}
                />
              </>
            )}
          </div>
          <div className="run-columns">
            {runs.map((run, index) => (
              <RunColumn
                key={run.ref}
                lineUp={lineUp}
                index={index}
                onRuns={onRuns}
                onSwap={() => onSwap(index)}
              >
                {partsOf(index)}
              </RunColumn>
            ))}
          </div>
        </div>
      </div>
    </>
  )
}

function Caveats({ lineUp: { runs } }: { lineUp: LineUp }): ReactNode {
  return runs.slice(1).map((run, i) => {
    const pair = `Runs A and ${letterOf(i + 1)}`
    if (run.sharesItems && run.isMarkedAlike) return null
    return (
      <Notice key={run.ref} tone="warning">
        {run.sharesItems
          ? `${pair} were scored in different ways, so a flip may come from the scoring and not from the run. Rescore one of their studies to match.`
          : `${pair} share no item, so they cannot be paired: one is on ${runs[0]!.dataset}, the other on ${run.dataset}. Swap one for a run on the same items.`}
      </Notice>
    )
  })
}

interface ItemListProps {
  lineUp: LineUp
  items: LinedItem[]
  current?: LinedItem
  onPick(item: LinedItem): void
}

function ItemList({ lineUp: { runs, hasRepeats }, items, current, onPick }: ItemListProps): ReactNode {
  return (
    <>
      <div className="row item-head muted" aria-hidden>
        <span className="one-line grows">{hasRepeats ? 'Item and repeat' : 'Item'}</span>
        {runs.map((run, i) => (
          <span key={run.ref}>{letterOf(i)}</span>
        ))}
      </div>
      <PickList
        label="Items"
        items={items}
        current={current ? items.indexOf(current) : -1}
        titleOf={(item) => wordItem(item, hasRepeats)}
        onPick={onPick}
      >
        {(item) => (
          <>
            <span className="one-line grows">{itemName(item.label)}</span>
            {hasRepeats && <span className="muted">{item.repeat}</span>}
            {item.trials.map((trial, run) => (
              <StandingBadge key={run} standing={trial?.standing} of={letterOf(run)} />
            ))}
          </>
        )}
      </PickList>
    </>
  )
}

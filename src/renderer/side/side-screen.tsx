import './side.css'
import { skipToken, useQuery } from '@tanstack/react-query'
import { Columns2, Plus } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { distinct, refOf } from '../../figures/series.ts'
import { Button } from '../../ui/button.tsx'
import { amend, go, linkTo, useRoute } from '../../ui/route.ts'
import { Empty, Loaded, Screen } from '../../ui/screen.tsx'
import { SampleButton } from '../../ui/study/sample-button.tsx'
import { trpc, useError } from '../../ui/query.ts'
import { LinedUp } from './lined-up.tsx'
import { RunPicker } from './run-picker.tsx'
import type { ComparedRun } from '../../stats/results.ts'
import { MAX_RUNS } from '../../workbench/bridge.ts'
import { letterOf } from './wording.ts'

export function SideScreen(): ReactNode {
  const query = useRoute((route) => route.query)
  const refs = distinct(query.getAll('run')).slice(0, MAX_RUNS)
  const lineUp = useQuery(
    trpc.side.lineUp.queryOptions(refs.length > 0 ? { runs: refs } : skipToken, {
      placeholderData: undefined,
    }),
  )
  const error = useError(lineUp)
  /** The column that a run is being picked for. */
  const [slot, setSlot] = useState<number>()

  const place = (run: ComparedRun): void => {
    // The item is named by its place in the first run's dataset, so it goes when that dataset does.
    const kept = (name: string): string | undefined =>
      slot === 0 && run.datasetHash !== lineUp.data?.runs[0]!.datasetHash
        ? undefined
        : (query.get(name) ?? undefined)
    go('side', { run: refs.toSpliced(slot!, 1, refOf(run)), item: kept('item'), repeat: kept('repeat') })
    setSlot(undefined)
  }
  const controls = refs.length > 0 && (
    <Button icon={Plus} disabled={refs.length === MAX_RUNS} onClick={() => setSlot(refs.length)}>
      Add a run
    </Button>
  )
  return (
    <Screen title="Side by side" controls={controls}>
      {refs.length === 0 ? (
        <Suggestion />
      ) : (
        <Loaded query={lineUp}>
          {(data) => <LinedUp key={refs.join()} lineUp={data} onSwap={setSlot} />}
        </Loaded>
      )}
      {error && <a href={linkTo('side')}>Show the latest study instead</a>}
      {slot !== undefined && refs.length > 0 && (
        <RunPicker
          title={slot < refs.length ? `Swap run ${letterOf(slot)}` : 'Add a run'}
          taken={refs}
          onPick={place}
          onClose={() => setSlot(undefined)}
        />
      )}
    </Screen>
  )
}

function Suggestion(): ReactNode {
  const suggested = useQuery(trpc.side.suggest.queryOptions())
  useEffect(() => {
    if (suggested.data?.length) amend({ run: suggested.data })
  }, [suggested.data])
  return (
    <Loaded query={suggested}>
      {(refs) =>
        refs.length === 0 && (
          <Empty icon={Columns2} title="No trials to show yet">
            <p>See one item in up to four runs: what each was asked, its reply, and the verdict.</p>
            <SampleButton look="primary" />
          </Empty>
        )
      }
    </Loaded>
  )
}

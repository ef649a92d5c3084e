import './side.css'
import { skipToken, useQuery } from '@tanstack/react-query'
import { Columns2, Plus } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { conditionsAmong } from '../../figures/factors.ts'
import { distinct, refOf } from '../../figures/series.ts'
import type { ComparedRun } from '../../stats/results.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { TextField } from '../../ui/fields.tsx'
import { trpc, useError } from '../../ui/query.ts'
import { amend, go, linkTo, useRoute } from '../../ui/route.ts'
import { Empty, Loaded, Screen } from '../../ui/screen.tsx'
import { SelectField } from '../../ui/select.tsx'
import { SampleButton } from '../../ui/study/study-progress.tsx'
import { useStudies } from '../../ui/study/use-studies.ts'
import { VirtualList } from '../../ui/virtual-list.tsx'
import { MAX_RUNS } from '../../workbench/bridge.ts'
import { LinedUp } from './lined-up.tsx'
import { letterOf } from './run-column.tsx'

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

interface RunPickerProps {
  title: string
  /** The runs that are on the screen already. */
  taken: string[]
  onPick(run: ComparedRun): void
  onClose(): void
}

function RunPicker({ title, taken, onPick, onClose }: RunPickerProps): ReactNode {
  const [study, setStudy] = useState(taken[0]!.split(':')[0]!)
  const stored = useStudies().data ?? []
  const benchmark = stored.find((one) => one.study === study)?.benchmark
  const studies = stored.filter((one) => one.benchmark === benchmark)
  const [search, setSearch] = useState('')
  const choices = useQuery(trpc.compare.runs.queryOptions({ studies: [study] }))

  const list = (all: ComparedRun[]): ReactNode => {
    const describe = conditionsAmong(all)
    const words = search.toLowerCase().split(/\s+/)
    const runs = all.filter((run) => {
      const own = `${run.model} ${describe(run)}`.toLowerCase()
      // A number must start a word, or "0%" would find every ratio.
      const has = (word: string): boolean => own.includes(/^\d/.test(word) ? ` ${word}` : word)
      return !taken.includes(refOf(run)) && words.every((word) => has(word) || own.startsWith(word))
    })
    if (runs.length === 0) return <p className="muted">No other run of this study fits.</p>
    return (
      <VirtualList label="Runs" items={runs} rowHeight={46}>
        {(run) => (
          <button type="button" onClick={() => onPick(run)}>
            <strong className="one-line">{run.model}</strong>{' '}
            <span className="muted one-line">{describe(run)}</span>
          </button>
        )}
      </VirtualList>
    )
  }
  return (
    <Dialog title={title} onClose={onClose}>
      <SelectField
        label="Study"
        value={study}
        options={studies.map((one) => ({ value: one.study, label: one.name }))}
        onChange={setStudy}
      />
      <TextField label="Filter" placeholder="Model, dataset or setting" value={search} onChange={setSearch} />
      <div className="run-choices stack">
        <Loaded query={choices}>{list}</Loaded>
      </div>
    </Dialog>
  )
}

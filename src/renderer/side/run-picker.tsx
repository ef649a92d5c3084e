import { useQuery } from '@tanstack/react-query'
import { useState, type ReactNode } from 'react'
import { conditionsAmong } from '../../figures/factors.ts'
import { refOf } from '../../figures/series.ts'
import type { ComparedRun } from '../../stats/results.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { TextField } from '../../ui/fields.tsx'
import { Loaded } from '../../ui/screen.tsx'
import { SelectField } from '../../ui/select.tsx'
import { useStudies } from '../../ui/study/use-studies.ts'
import { VirtualList } from '../../ui/virtual-list.tsx'
import { trpc } from '../../ui/query.ts'

interface RunPickerProps {
  title: string
  /** The runs that are on the screen already. */
  taken: string[]
  onPick(run: ComparedRun): void
  onClose(): void
}

export function RunPicker({ title, taken, onPick, onClose }: RunPickerProps): ReactNode {
  const [study, setStudy] = useState(taken[0]!.split(':')[0]!)
  const stored = useStudies().data ?? []
  const benchmark = stored.find((one) => one.study === study)?.benchmark
  const studies = stored.filter((one) => one.benchmark === benchmark)
  const [search, setSearch] = useState('')
  const choices = useQuery(trpc.compare.runs.queryOptions({ studies: [study] }))

  const list = ({ runs: all }: { runs: ComparedRun[] }): ReactNode => {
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
          <button type="button" className="run-choice" onClick={() => onPick(run)}>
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
      <div className="run-choices">
        <Loaded query={choices}>{list}</Loaded>
      </div>
    </Dialog>
  )
}

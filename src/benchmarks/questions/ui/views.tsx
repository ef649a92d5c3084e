import './questions.css'
import { useQuery } from '@tanstack/react-query'
import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ResultsView, ViewProps as StudyProps } from '../../../ui/benchmarks.ts'
import { Button } from '../../../ui/button.tsx'
import { amend, useChoice, useNamed } from '../../../ui/route.ts'
import { save } from '../../../ui/save-figure.ts'
import { Loaded, Missing } from '../../../ui/screen.tsx'
import { Select } from '../../../ui/select.tsx'
import { setName } from '../figures/tables.ts'
import { api, trpc } from './api.ts'
import { AllChanges } from './changes.tsx'
import { Leaderboard } from './results.tsx'
import { Tuner } from './tuner.tsx'
import type { ViewProps } from './view.ts'

function WithOverview({ study, View }: { study: string; View: (props: ViewProps) => ReactNode }): ReactNode {
  const overview = useQuery(trpc.questions.overview.queryOptions({ study }))
  const [run] = useChoice('run')
  const ofRun = overview.data?.find(({ runs }) => runs.some(({ id }) => id === run))
  const shown = useNamed('of', overview.data ?? [], ({ set }) => set, ofRun)
  return (
    <Loaded query={overview}>
      {(all) =>
        shown ? (
          <View study={study} all={all} shown={shown} />
        ) : (
          <Missing what="set" clears={['of', 'item', 'run']} />
        )
      }
    </Loaded>
  )
}

export const views = [
  { value: 'leaderboard', label: 'Leaderboard', View: Leaderboard },
  { value: 'tuner', label: 'Tuner', View: Tuner },
  { value: 'changes', label: 'Changes', View: AllChanges },
].map(({ View, ...view }): ResultsView => ({
  ...view,
  hasNotes: true,
  View: ({ studies }) => <WithOverview study={studies[0]!.study} View={View} />,
}))

/** Which of the study's sets the views show, and its export. */
export function SetControls({ studies, comparison }: StudyProps): ReactNode {
  const sets = [...new Map(comparison.runs.map((run) => [run.dataset, setName(run)]))]
  const [run] = useChoice('run')
  const [set = comparison.runs.find(({ id }) => id === run)?.dataset ?? sets[0]![0]] = useChoice('of')
  const exportSet = async (): Promise<void> =>
    save(`${set}-tuned.csv`, await api.questions.tunedCsv.query({ study: studies[0]!.study, set }))
  return (
    <>
      {sets.length > 1 && (
        <Select
          label="Set"
          value={set}
          options={sets.map(([value, label]) => ({ value, label }))}
          onChange={(of) => amend({ of, item: undefined, run: undefined })}
        />
      )}
      <Button icon={Download} action={exportSet}>
        Export tuned set
      </Button>
    </>
  )
}

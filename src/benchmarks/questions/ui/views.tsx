import './questions.css'
import { useQuery } from '@tanstack/react-query'
import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ComparedRun } from '../../../stats/results.ts'
import type { ResultsView, ViewProps } from '../../../ui/benchmarks.ts'
import { Button } from '../../../ui/button.tsx'
import { amend, useChoice } from '../../../ui/route.ts'
import { Loaded, Missing } from '../../../ui/screen.tsx'
import { Select } from '../../../ui/select.tsx'
import { save } from '../../../ui/toasts.tsx'
import { setName } from '../figures/tables.ts'
import { api, trpc } from './api.ts'
import { AllChanges } from './changes.tsx'
import { Tuner } from './tuner.tsx'

/** The set that the address names, or that of its run, or the first. */
function useSet(runs: ComparedRun[]): string {
  const [run] = useChoice('run')
  const [set = (runs.find(({ id }) => id === run) ?? runs[0]!).dataset] = useChoice('of')
  return set
}

/** A view that is given the questions of the set that is shown. */
const ofSet = (View: (props: ViewProps & Parameters<typeof Tuner>[0]) => ReactNode) =>
  function OfSet(props: ViewProps): ReactNode {
    const { studies, all } = props
    const [{ study }, set] = [studies[0]!, useSet(all)]
    const asked = useQuery(trpc.questions.asked.queryOptions({ study, set }, { placeholderData: undefined }))
    if (!all.some(({ dataset }) => dataset === set))
      return <Missing what="set" clears={['of', 'item', 'run']} />
    return (
      <Loaded query={asked}>{(questions) => <View {...props} study={study} questions={questions} />}</Loaded>
    )
  }

export const views: ResultsView[] = [
  { value: 'tuner', label: 'Tuner', View: ofSet(Tuner), hasNotes: true },
  { value: 'changes', label: 'Changes', View: ofSet(AllChanges), hasNotes: true },
]

/** Which of the study's sets the views show, and its export. */
export function SetControls({ studies, all }: ViewProps): ReactNode {
  const sets = [...new Map(all.map((run) => [run.dataset, setName(run)]))]
  const set = useSet(all)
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

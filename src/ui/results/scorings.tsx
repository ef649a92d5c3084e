import { useQuery } from '@tanstack/react-query'
import { Scale } from 'lucide-react'
import type { ReactNode } from 'react'
import { designOf } from '../../figures/design.ts'
import { conditionsAmong } from '../../figures/factors.ts'
import * as word from '../../figures/format.ts'
import { refOf } from '../../figures/series.ts'
import { tabulate } from '../../figures/table.ts'
import type { ComparedRun } from '../../stats/results.ts'
import { linkToSide, type ViewProps } from '../benchmarks.ts'
import { Button } from '../button.tsx'
import { Card } from '../card.tsx'
import { api } from '../host/index.ts'
import { trpc } from '../query.ts'
import { Loaded } from '../screen.tsx'
import { TableCard } from '../table-card.tsx'
import type { StudyRow } from '../../workbench/studies.ts'

export function Scorings({ studies, all }: ViewProps): ReactNode {
  return studies.map((study) => <StudyScoring key={study.study} row={study} runs={all} />)
}

function StudyScoring({
  row: { study, name, scoring, scored, status },
  runs,
}: {
  row: StudyRow
  runs: ComparedRun[]
}): ReactNode {
  const loaded = useQuery(trpc.compare.disagreements.queryOptions({ study }))
  const other = scoring === 'standard' ? 'reference' : 'standard'
  const score = (adopt: boolean) => () => api.compare.score.mutate({ study, scoring: other, adopt })
  const runOf = (id: string): ComparedRun => runs.find((run) => run.id === id)!
  const nameOf = conditionsAmong(runs)
  const design = designOf(runs[0])
  const isBusy = status === 'running'
  return (
    <Loaded query={loaded}>
      {({ compared, disagreements }) => (
        <>
          <Card
            title={`“${name}” reports ${scoring} scoring`}
            className="bare"
            caption={`Standard scoring is Rulelab's own. Reference scoring gives the research script's verdicts, to compare with published numbers. Scoring again calls no model. ${
              compared > 0
                ? `The two disagree on ${word.count(disagreements.length)} of ${word.counted(compared, 'trial')}.`
                : ''
            }`}
            controls={
              <>
                {compared < scored && (
                  <Button icon={Scale} look="primary" disabled={isBusy} action={score(false)}>
                    Compare the two
                  </Button>
                )}
                <Button icon={Scale} disabled={isBusy} action={score(true)}>
                  Report {other} scoring
                </Button>
              </>
            }
          />
          {disagreements.length > 0 && (
            <TableCard
              table={tabulate('Where the scorings disagree', disagreements, [
                { label: 'Item', cell: ({ item }) => item },
                { label: 'Model', cell: ({ model }) => model },
                { label: 'Run', cell: ({ run }) => nameOf(runOf(run)) },
                disagreements.some(({ repeat }) => repeat > 0) && {
                  label: 'Repeat',
                  numeric: true,
                  cell: ({ repeat }) => String(repeat),
                },
                { label: 'Standard', cell: ({ standard }) => design.wordOutcome(standard.diagnosis) },
                { label: 'Reference', cell: ({ reference }) => design.wordOutcome(reference.diagnosis) },
              ])}
              link={(i, column) => {
                const { run, ordinal, repeat } = disagreements[i]!
                return column === 'Item' && linkToSide([refOf({ study, id: run })], ordinal, repeat)
              }}
            />
          )}
        </>
      )}
    </Loaded>
  )
}

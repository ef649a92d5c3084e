import { useQuery } from '@tanstack/react-query'
import { useState, type ReactNode } from 'react'
import { create } from 'zustand'
import type { Imported } from '../../engine/transfer/import.ts'
import { counted } from '../../figures/format.ts'
import { uiOf } from '../../ui/benchmarks.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { Checkbox, Field, Segments } from '../../ui/fields.tsx'
import { api, fileName } from '../../ui/host/index.ts'
import { Notice } from '../../ui/notice.tsx'
import { trpc, UNWATCHED } from '../../ui/query.ts'
import { go } from '../../ui/route.ts'
import { SelectField } from '../../ui/select.tsx'
import { StudyProgress } from '../../ui/study/study-progress.tsx'
import { useStudies } from '../../ui/study/use-studies.ts'

const MOST_NAMES = 5
/** No dataset can have this name. */
const NO_DATASET = ' '

const SCORING_HINTS = {
  former:
    'Files that are here already keep their scoring, and new ones beside them get it too. Otherwise it is standard.',
  standard: "Rulelab's own scoring, as for studies that are run here.",
  reference: "The research script's scoring, to reproduce its numbers.",
}

/** The files that wait for a choice of scoring, and what the last import brought. */
export const useImport = create<{ paths?: string[]; imported?: Imported }>(() => ({}))

export function ImportDialogs(): ReactNode {
  const { paths, imported } = useImport()
  if (paths) return <AskScoring key={paths.join()} paths={paths} />
  return imported && <Outcome imported={imported} />
}

function AskScoring({ paths }: { paths: string[] }): ReactNode {
  const [scoring, setScoring] = useState<keyof typeof SCORING_HINTS>('former')
  const [keepMine, setKeepMine] = useState(false)
  const [dataset, setDataset] = useState(NO_DATASET)
  const offered =
    useQuery(trpc.newStudy.datasets.queryOptions({ benchmark: uiOf().name }, UNWATCHED)).data ?? []
  const options = dataset === NO_DATASET ? {} : { dataset }

  const action = async (): Promise<void> => {
    useImport.setState({
      imported: await api.studies.import.mutate({
        paths,
        scoring: scoring === 'former' ? undefined : scoring,
        keepMine,
        options,
      }),
    })
  }
  return (
    <Dialog
      title="Import results"
      description="The replies in these files are scored on this machine. No model is called."
      submit={{ label: 'Import', action }}
      busy={{ label: 'Importing…' }}
      onClose={() => useImport.setState((now) => (now.paths === paths ? { paths: undefined } : {}))}
    >
      <pre className="verbatim">
        {paths.slice(0, MOST_NAMES).map(fileName).join('\n')}
        {paths.length > MOST_NAMES && `\nand ${paths.length - MOST_NAMES} more`}
      </pre>
      <Field label="Scoring" hint={SCORING_HINTS[scoring]}>
        <Segments<keyof typeof SCORING_HINTS>
          label="Scoring"
          value={scoring}
          options={{ former: 'Automatic', standard: 'Standard', reference: 'Reference' }}
          onChange={setScoring}
        />
      </Field>
      <SelectField
        label="Dataset"
        hint="Only for rows of model, item and response, from another program."
        value={dataset}
        options={[{ value: NO_DATASET, label: 'The files say' }, ...offered.map(({ name }) => name)]}
        onChange={setDataset}
      />
      {!paths.every((path) => /\.jsonl?$/i.test(path)) && (
        <Checkbox checked={keepMine} onChange={setKeepMine}>
          Keep this workspace’s replies, where another workspace has others
        </Checkbox>
      )}
    </Dialog>
  )
}

function Outcome({ imported: { studies, replayed, added, notices } }: { imported: Imported }): ReactNode {
  const rows = useStudies().data?.filter(({ study }) => studies.includes(study)) ?? []
  const [first] = rows
  const isEmpty = studies.length === 0
  return (
    <Dialog
      title={
        isEmpty
          ? 'Nothing to import'
          : replayed.length > 0 && added === 0
            ? 'Imported batch results'
            : `Imported ${counted(added, 'new trial')}`
      }
      submit={
        first && {
          label: 'Open the results',
          action: () => go('results', { study: first.study }),
        }
      }
      closeLabel="Close"
      onClose={() => useImport.setState({ imported: undefined })}
    >
      {rows.map((row) => (
        <div key={row.study}>
          <h3>{row.name}</h3>
          <StudyProgress study={row} />
        </div>
      ))}
      {notices.length > 0 && <Notice>{notices.join('\n')}</Notice>}
    </Dialog>
  )
}

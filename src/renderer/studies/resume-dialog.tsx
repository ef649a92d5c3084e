import { FolderOpen } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { wordSpent } from '../../figures/cost.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Checkbox, TextField, useTexts } from '../../ui/fields.tsx'
import { api, fileName, host } from '../../ui/host/index.ts'
import { useChoice } from '../../ui/route.ts'
import { useStudies } from '../../ui/study/use-studies.ts'
import { attempt } from '../../ui/toasts.tsx'
import type { StudyRow } from '../../workbench/studies.ts'

/** Opens over any screen whose address has `resume=STUDY`, so that advice can link to it. */
export function ResumeDialog(): ReactNode {
  const [study, setStudy] = useChoice('resume')
  return study && <Stored key={study} id={study} onClose={() => setStudy(undefined)} />
}

function Stored({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const study = useStudies().data?.find((row) => row.study === id)
  return study && <Limits study={study} onClose={onClose} />
}

function Limits({ study, onClose }: { study: StudyRow; onClose: () => void }): ReactNode {
  const [batch, setBatch] = useState(study.batch)
  const [{ budget, ...more }, bind] = useTexts({
    budget: String(study.budget ?? ''),
    concurrency: '',
    rpm: '',
    config_path: '',
  })
  // A price may have been set or corrected since the study stopped.
  useEffect(() => void attempt(() => api.studies.reprice.mutate({ study: study.study })), [study.study])
  const action = async (): Promise<void> => {
    const given = Object.fromEntries(Object.entries(more).filter(([, text]) => text.trim()))
    await api.studies.resume.mutate({
      study: study.study,
      limits: { ...given, budget: budget.trim() || 'none', batch },
    })
  }
  const pickConfig = async (): Promise<void> => {
    const [path = ''] = await host.pickFiles({ extensions: ['json'] })
    bind('config_path').onChange(path)
  }
  return (
    <Dialog
      title={`Resume "${study.name}"`}
      description={`${wordSpent(study.spent)} A budget covers the whole study, that included.`}
      submit={{ label: 'Resume', action }}
      extra={
        <Button icon={FolderOpen} look="quiet" action={pickConfig}>
          {fileName(more.config_path) || 'Another config file'}
        </Button>
      }
      onClose={onClose}
    >
      <TextField label="Budget in dollars" placeholder="No limit" {...bind('budget')} />
      <div className="field-row">
        <TextField label="Calls in flight" placeholder="As before" {...bind('concurrency')} />
        <TextField label="Requests a minute" placeholder="As before" {...bind('rpm')} />
      </div>
      <Checkbox checked={batch} onChange={setBatch}>
        Use the provider's batch API: cheaper, and up to a day for each round
      </Checkbox>
    </Dialog>
  )
}

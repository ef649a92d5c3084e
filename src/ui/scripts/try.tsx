import { skipToken, useMutation, useQuery } from '@tanstack/react-query'
import { LoaderCircle, Play } from 'lucide-react'
import type { ReactNode } from 'react'
import { messageOf } from '../../base/errors.ts'
import { wordPaid } from '../../figures/cost.ts'
import { designOf } from '../../figures/design.ts'
import { distinct } from '../../figures/series.ts'
import type { ScriptKindUi, TryProps } from '../benchmarks.ts'
import { Button } from '../button.tsx'
import { TextField } from '../fields.tsx'
import { blankDraft, change, openDraft, useDraft } from '../form/draft.ts'
import { api } from '../host/index.ts'
import { Notice, Warnings } from '../notice.tsx'
import { checkWorkspaceVersion, trpc, UNWATCHED } from '../query.ts'
import { SelectField } from '../select.tsx'
import { useStudies } from '../study/use-studies.ts'
import { Terms } from '../table.tsx'
import { Fold, TranscriptView } from '../transcript/transcript.tsx'
import { useEditing } from './draft.ts'

/** What every file's `lab` has. */
export const LAB_TERMS = {
  'lab.ask(prompt)': "The model's reply. A prompt is text, or a list of messages.",
  'lab.ask_all(prompts)': 'Several replies, asked at once. Equal prompts are separate samples.',
  'lab.random, lab.options': 'A seeded random.Random, and the values of OPTIONS.',
}

/** A kind of file that a study takes as its method. */
interface StudyKind extends Pick<ScriptKindUi, 'kind' | 'noun' | 'start'> {
  benchmark: string
  /** The options that a try sets. */
  dataset: { name: string; label: string; usual: string }
  dose: { name: string; label: string }
  /** What the file has beside `LAB_TERMS`. */
  terms: Record<string, string>
}

export function studyKind(about: StudyKind): ScriptKindUi {
  const { benchmark, dataset } = about
  function action(name: string): void {
    const { spec } = useDraft.getState()
    const { model, [dataset.name]: chosen = dataset.usual } = useEditing.getState().trial
    openDraft(
      spec?.benchmark === benchmark
        ? spec
        : { ...blankDraft(benchmark), model: [model], [dataset.name]: [chosen] },
    )
    change({ [designOf(benchmark).method!]: ['base', name] })
  }
  return {
    ...about,
    use: { label: 'Run beside base', action },
    Try: (props) => <TryInStudy {...props} about={about} />,
  }
}

export function TryButton({ isBusy, onClick }: { isBusy: boolean; onClick: () => void }): ReactNode {
  return (
    <Button icon={isBusy ? LoaderCircle : Play} disabled={isBusy} onClick={onClick}>
      Try on one item
    </Button>
  )
}

function TryInStudy({ name, save, about }: TryProps & { about: StudyKind }): ReactNode {
  const { benchmark, noun, dataset, dose, terms } = about
  const choice: Record<string, string> = {
    [dataset.name]: dataset.usual,
    [dose.name]: '0',
    ...useEditing().trial,
  }
  const bind = (field: string): { value: string; onChange(value: string): void } => ({
    value: choice[field]!,
    onChange: (value) => useEditing.setState({ trial: { ...choice, [field]: value } }),
  })
  const models = useQuery(trpc.newStudy.models.queryOptions({})).data ?? []
  const datasets = useQuery(trpc.newStudy.datasets.queryOptions({ benchmark }, UNWATCHED)).data ?? []
  const start = useMutation({
    async mutationFn() {
      await save()
      const started = await api.scripts.try.mutate({
        benchmark,
        file: name,
        model: choice.model!,
        [dataset.name]: choice[dataset.name]!,
        [dose.name]: choice[dose.name] || '0',
      })
      await checkWorkspaceVersion()
      return started
    },
  })
  const study = useStudies().data?.find((one) => one.study === start.data?.study)
  const hasEnded = start.data && study && study.status !== 'running'
  const tried = useQuery(
    trpc.scripts.tried.queryOptions(hasEnded ? { run: start.data.run } : skipToken, {
      placeholderData: undefined,
    }),
  )
  const select = (field: string, label: string, offered: { name: string }[]): ReactNode => (
    <SelectField
      label={label}
      options={distinct([...offered.map((one) => one.name), choice[field]!])}
      {...bind(field)}
    />
  )
  return (
    <>
      <div className="pane-bar try-bar">
        {select('model', 'Model', models)}
        {select(dataset.name, dataset.label, datasets)}
        <TextField label={dose.label} {...bind(dose.name)} />
        <TryButton isBusy={start.isPending || study?.status === 'running'} onClick={() => start.mutate()} />
      </div>
      <div className="results stack" role="group" aria-label="Result" tabIndex={0}>
        {start.error && <Notice tone="error">{messageOf(start.error)}</Notice>}
        {study?.message && <Notice tone="error">{study.message}</Notice>}
        <Warnings texts={study?.notices ?? []} />
        {study && study.spent.paid > 0 && <p className="muted">This try has paid {wordPaid(study.spent)}.</p>}
        <Fold title="Printed" text={tried.data?.printed || undefined} isOpen />
        {tried.data?.trial && !study?.message ? (
          <TranscriptView benchmark={benchmark} transcript={tried.data.trial} />
        ) : (
          <>
            <p>
              A try saves the {noun}, and runs it on the first item. Its calls are stored, so a study does not
              pay for them again.
            </p>
            <Terms className="reference" of={{ ...terms, ...LAB_TERMS }} />
          </>
        )}
      </div>
    </>
  )
}

import { skipToken, useMutation, useQuery } from '@tanstack/react-query'
import { LoaderCircle, Play } from 'lucide-react'
import type { ReactNode } from 'react'
import { messageOf } from '../../../../base/errors.ts'
import { wordPaid } from '../../../../figures/cost.ts'
import { distinct } from '../../../../figures/series.ts'
import { Button } from '../../../../ui/button.tsx'
import { binding, TextField } from '../../../../ui/fields.tsx'
import { Notice, Warnings } from '../../../../ui/notice.tsx'
import { checkWorkspaceVersion, UNWATCHED } from '../../../../ui/query.ts'
import { SelectField } from '../../../../ui/select.tsx'
import { useStudies } from '../../../../ui/study/use-studies.ts'
import { Terms } from '../../../../ui/table.tsx'
import { Fold, TranscriptView } from '../../../../ui/transcript/transcript.tsx'
import { api, trpc } from '../api.ts'
import { CaseTable } from '../case-table.tsx'
import { useEditing } from './draft.ts'

const LAB = {
  examples: 'A list of (input, output) pairs. Some may be wrong.',
  'lab.ask(prompt)': "The model's reply. A prompt is text, or a list of messages.",
  'lab.ask_all(prompts)': 'Several replies, asked at once. Equal prompts are separate samples.',
  'lab.prompt(name, **slots)':
    'One of the study\'s templates, filled in: "direct" or "reason" with examples=.',
  'lab.code(reply)': 'The code that scoring would find, or None.',
  'lab.run(reply, inputs)': 'What its rule gives for each input.',
  'lab.fit(reply, examples)': 'The share that its rule gets right.',
  'lab.random, lab.options': 'A seeded random.Random, and the values of OPTIONS.',
  return: 'A reply or a program, or a list of them, which vote.',
}

const GENERATOR = {
  'make(rng)': 'Is called once for each item. Draw what sets the item apart from rng.',
  'rule(x)': 'Gives the right output for an input.',
  'sample()': 'Draws an input. Rulelab keeps the distinct ones, and makes the noise.',
}

function TryButton({ isBusy, onClick }: { isBusy: boolean; onClick: () => void }): ReactNode {
  return (
    <Button icon={isBusy ? LoaderCircle : Play} disabled={isBusy} onClick={onClick}>
      Try on one item
    </Button>
  )
}

export function TryMethod({ name, save }: { name: string; save: () => Promise<void> }): ReactNode {
  const { trial: choice } = useEditing()
  const bind = binding(choice, (to) => useEditing.setState({ trial: { ...choice, ...to } }))
  const models = useQuery(trpc.newStudy.models.queryOptions({})).data ?? []
  const datasets = useQuery(trpc.playground.datasets.queryOptions(undefined, UNWATCHED)).data ?? []
  const start = useMutation({
    async mutationFn() {
      await save()
      const started = await api.scripts.tryMethod.mutate({
        ...choice,
        noise_ratio: choice.noise_ratio || '0',
        mode: name,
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
  const names = models.map((one) => one.name)
  return (
    <>
      <div className="pane-bar try-bar">
        <SelectField label="Model" options={distinct([...names, choice.model])} {...bind('model')} />
        <SelectField label="Dataset" options={distinct([...datasets, choice.dataset])} {...bind('dataset')} />
        <TextField label="Noise" {...bind('noise_ratio')} />
        <TryButton isBusy={start.isPending || study?.status === 'running'} onClick={() => start.mutate()} />
      </div>
      <div className="results stack" role="group" aria-label="Result" tabIndex={0}>
        {start.error && <Notice tone="error">{messageOf(start.error)}</Notice>}
        {study?.message && <Notice tone="error">{study.message}</Notice>}
        <Warnings texts={study?.notices ?? []} />
        {study && study.spent.paid > 0 && <p className="muted">This try has paid {wordPaid(study.spent)}.</p>}
        <Fold title="Printed" text={tried.data?.printed || undefined} isOpen />
        {tried.data?.trial && !study?.message ? (
          <TranscriptView benchmark="induction" transcript={tried.data.trial} />
        ) : (
          <>
            <p>
              A try saves the method, and runs it on the dataset's first item. Its calls are stored, so a
              study does not pay for them again.
            </p>
            <Terms className="reference" of={LAB} />
          </>
        )}
      </div>
    </>
  )
}

export function TryGenerator({ name, text }: { name: string; text: string }): ReactNode {
  const draw = useMutation({ mutationFn: () => api.scripts.tryGenerator.mutate({ name, text }) })
  return (
    <>
      <div className="pane-bar">
        <h2>One item</h2>
        <TryButton isBusy={draw.isPending} onClick={() => draw.mutate()} />
      </div>
      <div className="results stack" role="group" aria-label="Result" tabIndex={0}>
        {draw.error && <Notice tone="error">{messageOf(draw.error)}</Notice>}
        {draw.data ? (
          <>
            <CaseTable label="Examples" cases={draw.data.examples} />
            <h3>Tests</h3>
            <CaseTable label="Tests" cases={draw.data.tests} />
          </>
        ) : (
          <Terms className="reference" of={GENERATOR} />
        )}
      </div>
    </>
  )
}

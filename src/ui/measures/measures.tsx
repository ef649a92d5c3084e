import './measures.css'
import { useQuery } from '@tanstack/react-query'
import { EyeOff, FolderOpen, Play, Square } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { columnsTable, wordRater } from '../../figures/columns.ts'
import { estimateNotes, wordCost } from '../../figures/cost.ts'
import { count, span } from '../../figures/format.ts'
import type { Estimate } from '../../stats/estimates.ts'
import type { StudyRow } from '../../workbench/studies.ts'
import type { ScriptKindUi } from '../benchmarks.ts'
import { Button } from '../button.tsx'
import { Card } from '../card.tsx'
import { ConfirmButton, Dialog } from '../dialog.tsx'
import { binding, Checkbox, TextField, useTexts } from '../fields.tsx'
import { api, host } from '../host/index.ts'
import { kept } from '../kept.ts'
import { Menu } from '../menu.tsx'
import { Notice } from '../notice.tsx'
import { refresh, trpc } from '../query.ts'
import { go, linkWith } from '../route.ts'
import { Working } from '../screen.tsx'
import { Editor } from '../scripts/editor.tsx'
import { LAB_TERMS } from '../scripts/try.tsx'
import { Terms } from '../table.tsx'
import { TableCard } from '../table-card.tsx'
import { tell } from '../toasts.tsx'

const useDraft = kept('measure', {
  file: 'my-measure.py',
  text: 'def measure(trial, lab):\n    return {"words": len(trial.reply.split())}\n',
  model: '',
  budget: '',
})

const TERMS = {
  'trial.reply, trial.reasoning': 'Those of the call that counted. trial.calls has every call.',
  'trial.factors, trial.item': "The run's settings, and the item with its fields.",
  'trial.correct, trial.diagnosis': "As in trials.csv, and so are the benchmark's own columns.",
  'lab.run(reply, inputs)': 'What its rule gives for each input.',
  return: 'A dict of columns: numbers, truth values, or texts, which are labels.',
  ...LAB_TERMS,
}

/** On the Methods screen. A measure needs a study's trials, so it runs in that study's tab. */
export const measureKind: ScriptKindUi = {
  kind: 'measures',
  noun: 'measure',
  start: useDraft.getInitialState().text,
  use: {
    label: 'Measure a study',
    action(name, text) {
      useDraft.setState({ file: `${name}.py`, text })
      go('results', { view: 'measures' })
    },
  },
  Try: () => (
    <div className="results stack">
      <p>A measure runs on the stored trials of a study, under “Your columns” in its results.</p>
      <Terms className="reference" of={TERMS} />
    </div>
  ),
}

const POLL_MS = 500

const AFTER_REMOVAL = {
  code: 'Its file would give them again.',
  model: "The judge's replies stay, so its file would give them again for free.",
  file: 'Its file would give them again.',
  person: 'They were given by hand, and cannot be brought back.',
}

/** The first study's own columns, and the ways to add one. */
export function Measures({ studies }: { studies: StudyRow[] }): ReactNode {
  const { study, name } = studies[0]!
  const { data: columns = [] } = useQuery(trpc.measures.columns.queryOptions({ study }))
  const labels = columns.filter(({ kind }) => kind !== 'number')
  // It is a judge that needs checking.
  const labelled = (labels.find(({ rater }) => rater.by === 'model') ?? labels[0])?.name ?? ''
  return (
    <>
      {columns.length > 0 && <TableCard table={columnsTable(name, columns)} />}
      <div className="row wraps">
        {columns.map(({ name: column, id, rater }) => (
          <ConfirmButton
            key={`${id} ${column}`}
            question={`Remove ${column}, ${wordRater(rater)}?`}
            description={`Its values are deleted. ${AFTER_REMOVAL[rater.by]}`}
            verb="Remove"
            action={() => api.measures.remove.mutate({ study, column, rater: id })}
          >
            Remove {column} ({rater.name})
          </ConfirmButton>
        ))}
      </div>
      <MeasureFile study={study} name={name} />
      <StartLabelling key={labelled} column={labelled} />
    </>
  )
}

function MeasureFile({ study, name }: { study: string; name: string }): ReactNode {
  const draft = useDraft()
  const bind = binding(draft, useDraft.setState)
  const { data: files = [] } = useQuery(trpc.measures.files.queryOptions({ study }))
  const { data: state } = useQuery(trpc.measures.state.queryOptions(undefined, { refetchInterval: POLL_MS }))
  const { data: models = [] } = useQuery(trpc.newStudy.models.queryOptions({}))
  const [estimate, setEstimate] = useState<Estimate>()
  const [batch, setBatch] = useState(false)
  const model = draft.model.trim()
  const budget = draft.budget.trim() || 'none'
  const request = { study, file: draft.file, text: draft.text, judge: model ? { model, budget, batch } : {} }

  const run = async (): Promise<void> => {
    await api.measures.run.mutate(request)
    await refresh(trpc.measures.state.queryFilter())
  }
  const pick = async (): Promise<void> => {
    const [path] = await host.pickFiles({ extensions: ['py', 'csv', 'tsv'] })
    if (!path) return
    const opened = await api.measures.open.mutate({ study, path })
    if ('script' in opened) useDraft.setState(opened.script)
    else tell(opened.notice)
  }
  const opening = [
    ...files.map((script) => ({ label: script.file, action: () => useDraft.setState(script) })),
    { label: 'A Python file, or a CSV file of labels…', action: pick },
  ]
  return (
    <Card
      title="Measure with Python"
      caption={`The file runs on each scored trial of "${name}". Each value that it returns becomes a column.`}
      className="stack measure-card"
      controls={
        <Menu items={opening}>
          <Button icon={FolderOpen}>Open</Button>
        </Menu>
      }
    >
      <div className="panes measure-editor">
        <Editor
          label="Python code"
          value={draft.text}
          isPython
          onChange={(text) => useDraft.setState({ text })}
        />
      </div>
      <div className="field-row">
        <TextField
          label="File name"
          hint="It replaces the columns of a file of this name."
          {...bind('file')}
        />
        <TextField
          label="Judge"
          placeholder="None"
          hint="The model that answers lab.ask."
          list="judges"
          {...bind('model')}
        />
        <datalist id="judges">
          {models.map(({ name: one, origin }) => origin !== 'baseline' && <option key={one}>{one}</option>)}
        </datalist>
      </div>
      {state?.fault && <Notice tone="error">{state.fault}</Notice>}
      {state?.notices.slice(-3).map((notice, i) => (
        <Notice key={i}>{notice}</Notice>
      ))}
      {state?.progress ? (
        <div className="row">
          <Working>{`${count(state.progress.done)} of ${count(state.progress.total)} trials`}</Working>
          <Button icon={Square} action={() => api.measures.stop.mutate()}>
            Stop
          </Button>
        </div>
      ) : (
        <div className="row">
          <Button
            icon={Play}
            look="primary"
            action={
              model
                ? async () =>
                    setEstimate(
                      await api.measures.estimate.mutate({ ...request, judge: { model, batch: false } }),
                    )
                : run
            }
          >
            {model ? 'Estimate the cost' : 'Measure'}
          </Button>
        </div>
      )}
      {estimate && (
        <Dialog
          title={`Have ${model} judge "${name}"?`}
          description={`New calls: ${span(estimate.calls)}. Cost: ${wordCost(estimate).toLowerCase()}. ${[...estimate.notices, ...estimateNotes(estimate)].join(' ')}`}
          submit={{ label: 'Judge', action: run }}
          onClose={() => setEstimate(undefined)}
        >
          <TextField
            label="Budget in dollars"
            placeholder="No limit"
            hint="It covers all that this judge has cost with this file, earlier runs too."
            {...bind('budget')}
          />
          <Checkbox checked={batch} onChange={setBatch}>
            Use the provider's batch API: cheaper, and up to a day for each round
          </Checkbox>
        </Dialog>
      )}
    </Card>
  )
}

function StartLabelling({ column }: { column: string }): ReactNode {
  const [{ label, sample }, bind] = useTexts({ label: column, sample: '20' })
  return (
    <Card
      title="Label a sample yourself"
      caption="You see neither the model's name nor anyone's label. Where a judge gave the same column, the results compare the two of you."
      className="stack measure-card"
    >
      <div className="field-row">
        <TextField label="Column" {...bind('label')} />
        <TextField label="Trials in the sample" {...bind('sample')} />
      </div>
      <div className="row">
        <Button
          icon={EyeOff}
          disabled={!label.trim()}
          action={() => location.assign(linkWith({ label: label.trim(), sample }))}
        >
          Label blind
        </Button>
      </div>
    </Card>
  )
}

import './new-study.css'
import { useQuery } from '@tanstack/react-query'
import { Download, FolderOpen, Play, RotateCcw } from 'lucide-react'
import { useEffect, useMemo, useState, type ReactNode } from 'react'
import { messageOf } from '../../base/errors.ts'
import { uiOf, type Spec } from '../../ui/benchmarks.ts'
import { Button } from '../../ui/button.tsx'
import { Field, Segments, TextField } from '../../ui/fields.tsx'
import {
  blankDraft,
  change,
  namesIn,
  setDraft,
  takeDataset,
  textOf,
  useConfig,
  useDraft,
} from '../../ui/form/draft.ts'
import { DeclaredOptions, OptionControl } from '../../ui/form/option-control.tsx'
import { api } from '../../ui/host/index.ts'
import { Notice } from '../../ui/notice.tsx'
import { declaredBenchmarks, trpc, useSettled } from '../../ui/query.ts'
import { amend, go, useChoice, useRoute } from '../../ui/route.ts'
import { Loaded, Screen, Working } from '../../ui/screen.tsx'
import { attempt } from '../../ui/toasts.tsx'
import { ChangedFilesNotices } from './changed-files.tsx'
import { EstimateFigures, PromptCard } from './preview.tsx'
import { ModelPicker, MoreSettings } from './settings.tsx'
import { pickStudyFile, saveStudyFile } from './study-file.tsx'

/** Takes what the address asks for into the draft, and out of the address, so that Back does not undo later edits. */
async function takeQuery(query: URLSearchParams): Promise<void> {
  const [study, dataset, model] = ['from', 'dataset', 'model'].map((name) => query.get(name))
  try {
    if (study) {
      const { spec, changed } = await api.newStudy.fromStudy.query({ study })
      setDraft(spec, changed)
    }
    // The Datasets screen holds those of the default benchmark.
    if (dataset) await takeDataset(uiOf().name, [dataset])
  } finally {
    if (!useDraft.getState().spec) setDraft(blankDraft())
    const { model: models, config_path = useConfig.getState().path } = useDraft.getState().spec!
    if (model) change({ model: namesIn([...namesIn(models), model]), config_path })
    if (query.size > 0 && useRoute.getState().query === query)
      amend({ from: undefined, dataset: undefined, model: undefined })
  }
}

export function NewStudyScreen(): ReactNode {
  const query = useRoute((route) => route.query)
  const { spec } = useDraft()
  const isAsked = ['from', 'dataset', 'model'].some((name) => query.has(name))
  useEffect(() => {
    if (isAsked || !useDraft.getState().spec) void attempt(() => takeQuery(query))
  }, [query, isAsked])
  const { data: offered } = useQuery(declaredBenchmarks)
  return spec && offered && !isAsked ? (
    <Editor spec={spec} offered={offered} />
  ) : (
    <Screen title="New study">
      <Working className="loading">Loading…</Working>
    </Screen>
  )
}

/** Advice links to a setting with `show=NAME`, and gives values with `set=NAME=VALUE`. */
function useAdvice(): void {
  const query = useRoute((route) => route.query)
  useEffect(() => {
    if (!query.has('set')) return
    change(Object.fromEntries(query.getAll('set').map((pair) => pair.split('='))))
    amend({ set: undefined })
  }, [query])
  const [name, setName] = useChoice('show')
  useEffect(() => {
    if (name === undefined) return
    const control = document.querySelector(`[data-option="${CSS.escape(name)}"]`)
    control?.closest('details')?.setAttribute('open', '')
    control?.querySelector<HTMLElement>('input, select')?.focus()
    setName(undefined)
  })
}

type Offered = Awaited<ReturnType<typeof api.newStudy.benchmarks.query>>

function Editor({ spec, offered }: { spec: Spec; offered: Offered }): ReactNode {
  const { name: benchmark, own, common } = offered.find(({ name }) => name === spec.benchmark) ?? offered[0]!
  const declared = useMemo(() => [...common, ...own], [common, own])
  const { form } = uiOf(benchmark)
  const placed = form?.gridFields ?? own.map(({ name }) => name)
  useAdvice()
  const settled = useSettled(spec)
  const unnamed = { ...settled, name: undefined }
  const estimate = useQuery(trpc.newStudy.estimate.queryOptions({ spec: unnamed }))
  const [refusal, setRefusal] = useState<{ spec: Spec; message: string }>()
  const missing = form?.missing?.(spec) ?? (namesIn(spec.model).length === 0 ? 'Choose a model.' : undefined)
  const isStale =
    !estimate.isFetchedAfterMount || JSON.stringify({ ...spec, name: undefined }) !== JSON.stringify(unnamed)
  // Nothing starts until its cost has been shown.
  const isReady = !missing && !isStale && estimate.isSuccess && !estimate.isPlaceholderData

  const start = async (): Promise<void> => {
    try {
      const study = await api.newStudy.start.mutate({ spec })
      change({ name: undefined, fresh: undefined })
      go('results', { study })
    } catch (error) {
      setRefusal({ spec, message: messageOf(error) })
    }
  }
  const controls = (
    <>
      <Button icon={RotateCcw} look="quiet" onClick={() => setDraft(blankDraft(benchmark))}>
        Reset
      </Button>
      <Button icon={FolderOpen} action={pickStudyFile}>
        Open YAML
      </Button>
      <Button icon={Download} disabled={!isReady} action={() => saveStudyFile(spec)}>
        Save as YAML
      </Button>
      <Button icon={Play} look="primary" disabled={!isReady} action={start}>
        Start study
      </Button>
    </>
  )
  return (
    <Screen title="New study" controls={controls}>
      <ChangedFilesNotices />
      <div className="panes new-study">
        <section className="card" aria-label="Choices">
          {offered.length > 1 && (
            <Field label="Benchmark">
              <Segments
                label="Benchmark"
                value={benchmark}
                options={offered.map(({ name, label }) => ({ value: name, label }))}
                onChange={(chosen) => {
                  setDraft(blankDraft(chosen))
                  change({ name: spec.name, model: spec.model, config_path: spec.config_path })
                }}
              />
            </Field>
          )}
          <TextField
            label="Name"
            placeholder="Named after its models and datasets"
            maxLength={200}
            value={textOf(spec.name)}
            onChange={(name) => change({ name: name.trimStart() })}
          />
          <ModelPicker spec={spec} />
          <DeclaredOptions value={declared}>
            {form ? (
              <form.Grid spec={spec} />
            ) : (
              placed.map((name) => <OptionControl key={name} name={name} />)
            )}
            <MoreSettings key={benchmark} spec={spec} placed={placed} />
          </DeclaredOptions>
        </section>
        <div>
          <section className="card" aria-label="Estimate" aria-busy={isStale}>
            <h2>Estimate</h2>
            {refusal?.spec === spec && <Notice tone="error">{refusal.message}</Notice>}
            {missing ? (
              <Notice>{missing}</Notice>
            ) : (
              <Loaded query={estimate}>
                {(data) => <EstimateFigures estimate={data} name={textOf(spec.name).trim()} />}
              </Loaded>
            )}
          </section>
          <PromptCard spec={unnamed} />
        </div>
      </div>
    </Screen>
  )
}

import { useQuery } from '@tanstack/react-query'
import { LoaderCircle } from 'lucide-react'
import { useId, type ReactNode } from 'react'
import { count, counted, itemName, modelName } from '../../../../figures/format.ts'
import { distinct } from '../../../../figures/series.ts'
import type { TrialAddress } from '../../../../store/trials.ts'
import { Stepper } from '../../../../ui/button.tsx'
import { Segments } from '../../../../ui/fields.tsx'
import { Notice } from '../../../../ui/notice.tsx'
import { placeWith } from '../../../../ui/places.ts'
import { amend, go, linkTo } from '../../../../ui/route.ts'
import { Select } from '../../../../ui/select.tsx'
import { Fold, Part } from '../../../../ui/transcript/transcript.tsx'
import type { CaseView } from '../../queries/cases.ts'
import type { PlaygroundSheet, StoredSource } from '../../routes/playground.ts'
import type { TryOut } from '../../try-out.ts'
import { trpc } from '../api.ts'
import { CaseTable, wordPassed } from '../case-table.tsx'
import { useDraft } from './draft.ts'

/** The way back from a trial: to the runs that it was last seen beside, or else to its own. */
function linkToSide({ run, ordinal, repeat }: TrialAddress): string {
  const place = placeWith('side', run)
  const beside = new URLSearchParams(place?.split('?')[1])
  // An item is named by its place in the first run, which this trial's ordinal need not be.
  return beside.get('item') === String(ordinal) || (place && !beside.has('item'))
    ? place!
    : linkTo('side', { run, item: ordinal, repeat })
}

/** Picks the cases to run on: a trial's, a dataset row's, or one's own. */
export function SourceBar({ source, sheet }: { source?: StoredSource; sheet?: PlaygroundSheet }): ReactNode {
  const trial = useDraft((draft) => draft.trial)
  const datasets = useQuery(trpc.playground.datasets.queryOptions()).data ?? []
  const kind = !source ? 'own' : 'run' in source ? 'trial' : 'dataset'
  const queries = {
    trial: { run: trial?.run, item: trial?.ordinal, repeat: trial?.repeat },
    dataset: { dataset: datasets.find((name) => name === sheet?.origin?.run.dataset) ?? datasets[0] },
    own: {},
  }
  return (
    <div className="source-bar">
      <div className="pane-bar">
        <h2>Cases</h2>
        <Segments<keyof typeof queries>
          label="Cases from"
          value={kind}
          options={[
            {
              value: 'trial',
              label: 'Trial',
              disabled: !trial && kind !== 'trial',
              title: 'Open one from Side by side',
            },
            { value: 'dataset', label: 'Dataset', disabled: datasets.length === 0 },
            { value: 'own', label: 'My own' },
          ]}
          onChange={(chosen) => go('playground', queries[chosen])}
        />
      </div>
      {!source && <OwnCases />}
      {source && 'dataset' in source && <RowPicker {...source} datasets={datasets} rows={sheet?.rows} />}
      {source && 'run' in source && sheet?.origin && (
        <p className="source-detail pane-bar wraps">
          <strong>{itemName(sheet.label)}</strong>
          <a href={linkToSide(source)}>Back to Side by side</a>
          <span className="muted">
            {modelName(sheet.origin.run)} · {sheet.origin.run.condition}
          </span>
        </p>
      )}
    </div>
  )
}

function RowPicker(props: { dataset: string; row: number; datasets: string[]; rows?: number }): ReactNode {
  const { dataset, row, datasets, rows } = props
  const move = (to: number): void => amend({ row: Math.max(0, Math.min(to, (rows ?? Infinity) - 1)) })
  return (
    <div className="source-detail pane-bar wraps">
      <Select
        label="Dataset"
        value={dataset}
        options={distinct([...datasets, dataset])}
        onChange={(name) => amend({ dataset: name, row: 0 })}
      />
      <Stepper noun="row" onStep={(by) => move(row + by)}>
        <input
          className="input"
          aria-label="Row"
          inputMode="numeric"
          value={row + 1}
          onFocus={({ target }) => target.select()}
          onChange={({ target }) => move((parseInt(target.value, 10) || 1) - 1)}
        />
        {rows !== undefined && <span className="muted">of {count(rows)}</span>}
      </Stepper>
    </div>
  )
}

function OwnCases(): ReactNode {
  const cases = useDraft((draft) => draft.cases)
  const hint = useId()
  return (
    <div className="source-detail pane-bar wraps">
      <textarea
        className="input"
        aria-label="Your cases"
        aria-describedby={hint}
        spellCheck={false}
        value={cases}
        onChange={({ target }) => useDraft.setState({ cases: target.value })}
      />
      <small id={hint}>
        One on each line: <code>input -&gt; expected</code>, or an input alone, as Python or JSON values.
      </small>
    </div>
  )
}

const RUN_KEYS = navigator.userAgent.includes('Mac') ? '⌘ Enter' : 'Ctrl+Enter'

export function RunStatus(props: { isRunning: boolean; isEdited: boolean; result?: TryOut }): ReactNode {
  const { isRunning, isEdited, result } = props
  const tests = result?.tests ?? []
  const timeouts = tests.filter(({ status }) => status === 'timeout').length
  const isRight = tests.every(({ status }) => status === 'pass' || status === 'ran')
  return (
    <p className="run-status pane-bar wraps" role="status">
      {isRunning ? (
        <>
          <LoaderCircle className="spin" /> Running…
        </>
      ) : result ? (
        <>
          <strong className={isEdited ? 'muted' : isRight ? 'good' : 'bad'}>
            {result.code === null ? 'No code' : (wordPassed(tests) ?? `${counted(tests.length, 'case')} run`)}
            {timeouts > 0 && `, ${timeouts} timed out`}
          </strong>
          {isEdited && <span className="muted">before your edit</span>}
        </>
      ) : (
        <span className="muted">Press {RUN_KEYS} to run.</span>
      )}
    </p>
  )
}

function wordSeen(seen: CaseView[]): string | undefined {
  const noisy = seen.filter(({ kind }) => kind === 'noise')
  const clean = wordPassed(
    seen.filter(({ kind }) => kind !== 'noise'),
    'clean ones passed',
  )
  const fitted = wordPassed(noisy, 'noisy ones fitted')
  return [clean, fitted].filter(Boolean).join(', ')
}

interface ResultsProps {
  cases: Pick<TryOut, 'tests' | 'seen'>
  /** What was found in a reply, or null where nothing was. */
  extracted?: string | null
}

export function Results({ cases: { tests, seen }, extracted }: ResultsProps): ReactNode {
  return (
    <>
      {extracted === null && (
        <Notice tone="warning">
          This scoring finds no function in the reply, so it would count as wrong. To run the text as it
          stands, read it as Python.
        </Notice>
      )}
      {extracted && <Fold title="Code found in the reply" text={extracted} isOpen />}
      {[tests, seen].some((cases) => cases.filter(({ status }) => status === 'timeout').length > 3) && (
        <Notice>After three timeouts, the remaining cases count as timed out without being run.</Notice>
      )}
      <Part title="Tests">
        <CaseTable label="Tests" cases={tests} />
      </Part>
      {seen.length > 0 && (
        <Part title="Examples" note={wordSeen(seen)}>
          <CaseTable label="Examples" cases={seen} />
        </Part>
      )}
    </>
  )
}

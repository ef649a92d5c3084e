import { useQuery } from '@tanstack/react-query'
import { useEffect, useRef, useState, type ReactNode } from 'react'
import type { PromptPreview } from '../../engine/plan/draft.ts'
import { estimateNotes, estimateTable, wordCost, wordIdentical } from '../../figures/cost.ts'
import { capital } from '../../figures/design.ts'
import { conditionsAmong } from '../../figures/factors.ts'
import { count, counted, span } from '../../figures/format.ts'
import { wordRow } from '../../figures/table.ts'
import type { Estimate } from '../../stats/estimates.ts'
import { studyLink, uiOf, type Spec } from '../../ui/benchmarks.ts'
import { Stepper } from '../../ui/button.tsx'
import { Segments } from '../../ui/fields.tsx'
import { textOf } from '../../ui/form/draft.ts'
import { Notice } from '../../ui/notice.tsx'
import { trpc, UNWATCHED } from '../../ui/query.ts'
import { Loaded } from '../../ui/screen.tsx'
import { Select } from '../../ui/select.tsx'
import { Table, Terms } from '../../ui/table.tsx'

export function EstimateFigures({ estimate, name }: { estimate: Estimate; name: string }): ReactNode {
  const { runs, trials, storedTrials, calls, continues } = estimate
  const notices = [...wordIdentical(estimate), ...estimate.notices]
  const table = estimateTable(estimate)
  const { columns, rows } = table
  const stored = storedTrials > 0 ? [`${counted(storedTrials, 'trial')} already stored, at no new cost.`] : []
  const notes = [...stored, ...estimateNotes(estimate)]
  const figures = {
    Runs: count(runs),
    Trials: count(trials),
    'New calls': span(calls),
    'Estimated cost': wordCost(estimate),
  }
  const alignment = (column: number): string | undefined => (columns[column]!.numeric ? 'numeric' : undefined)
  return (
    <>
      <Terms className="estimate-figures figures" of={figures} />
      <Table columns={columns}>
        {rows.map((cells, row) => (
          <tr key={row}>
            {wordRow(table, cells).map(({ text }, i) => (
              <td key={i} className={alignment(i)}>
                {text}
              </td>
            ))}
          </tr>
        ))}
      </Table>
      {notes.length > 0 && <small>{notes.join(' ')}</small>}
      {continues && (
        <Notice>
          These are the runs of <a href={studyLink(continues.study)}>{continues.name}</a>
          {name && name !== continues.name
            ? '. Under your name they are a second study of the same replies. '
            : ', so starting goes on with it. Another name or scoring makes a second study of the same replies. '}
          For new replies, change a choice, or ask for fresh samples under More settings.
        </Notice>
      )}
      {notices.length > 0 && <Notice tone="warning">{notices.join('\n')}</Notice>}
    </>
  )
}

const around = (at: number, size: number): number => (at + size) % size

function conditionLabels(conditions: PromptPreview['conditions']): string[] {
  const named = conditions.map((one) => ({
    ...one,
    dataset: (one.isBundled && uiOf(one.benchmark).wordBundled?.(one.dataset)) || one.dataset,
  }))
  return named.map(conditionsAmong(named))
}

export function PromptCard({ spec }: { spec: Spec }): ReactNode {
  // The last condition is the likeliest to have something marked.
  const [at, setAt] = useState({ condition: Number.MAX_SAFE_INTEGER, item: 0 })
  const [call, setCall] = useState(0)
  const prompt = useQuery(trpc.newStudy.prompt.queryOptions({ spec, ...at }, UNWATCHED))
  const messages = useRef<HTMLDivElement>(null)
  useEffect(() => {
    const mark = prompt.data && messages.current?.querySelector('mark')
    if (mark) messages.current!.scrollTop = mark.offsetTop - messages.current!.clientHeight / 2
  }, [prompt.data])
  const { form } = uiOf(textOf(spec.benchmark))
  const isBroken = form?.missing?.(spec) !== undefined || prompt.isError

  return (
    <section className="card prompt-card" aria-label="First prompt" aria-busy={prompt.isFetching}>
      <h2>First prompt</h2>
      {isBroken ? (
        <p className="muted">The prompt appears here once the choices make a study.</p>
      ) : (
        <Loaded query={prompt}>
          {({ conditions, condition, item, items, requests }) => (
            <>
              <div className="prompt-steps row wraps">
                <Stepper
                  noun="condition"
                  onStep={(by) => setAt({ ...at, condition: around(condition + by, conditions.length) })}
                >
                  <Select
                    label="Condition"
                    value={condition}
                    options={conditionLabels(conditions).map((label, value) => ({ value, label }))}
                    onChange={(to) => setAt({ ...at, condition: to })}
                  />
                </Stepper>
                <Stepper noun="item" onStep={(by) => setAt({ ...at, item: around(item + by, items) })}>
                  <span>
                    Item {count(item + 1)} of {count(items)}
                  </span>
                </Stepper>
                {requests.length > 1 && (
                  <Segments
                    label="Opening call"
                    value={call % requests.length}
                    options={requests.map((_, i) => ({ value: i, label: `Call ${i + 1}` }))}
                    onChange={(chosen) => setCall(chosen)}
                  />
                )}
              </div>
              <div ref={messages} className="prompt-messages" role="group" aria-label="Messages" tabIndex={0}>
                {requests[call % requests.length]?.map(({ role, parts }, place) => (
                  <div key={place}>
                    <small>{capital(role)}</small>
                    <pre className="verbatim">
                      {parts.map(({ text, mark }, i) =>
                        mark ? (
                          <mark key={i} data-mark={mark}>
                            {text}
                          </mark>
                        ) : (
                          text
                        ),
                      )}
                    </pre>
                  </div>
                ))}
              </div>
              <small>This is the exact text. The model does not see the marks.</small>
            </>
          )}
        </Loaded>
      )}
    </section>
  )
}

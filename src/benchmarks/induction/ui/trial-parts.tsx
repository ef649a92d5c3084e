import { diffLines } from 'diff'
import { useMemo, type ReactNode } from 'react'
import { counted } from '../../../figures/format.ts'
import type { TranscriptProps, TranscriptUi } from '../../../ui/benchmarks.ts'
import { Checkbox } from '../../../ui/fields.tsx'
import { linkTo, useChoice } from '../../../ui/route.ts'
import { Part } from '../../../ui/transcript/transcript.tsx'
import type { Cases } from '../queries/trial.ts'
import { CaseTable, wordPassed } from './case-table.tsx'

export const transcript: TranscriptUi = {
  Parts: TrialParts,
  Controls: DiffSwitch,
  link: ({ run, ordinal, repeat }) => ({
    label: 'Open in Playground',
    href: linkTo('playground', { run, item: ordinal, repeat }),
  }),
}

function DiffSwitch(): ReactNode {
  const [look, setLook] = useChoice('code')
  return (
    <Checkbox checked={look !== 'plain'} onChange={(isOn) => setLook(isOn ? undefined : 'plain')}>
      Code as a diff
    </Checkbox>
  )
}

function TrialParts({ transcript: { own, calls }, against: first }: TranscriptProps<Cases>): ReactNode {
  const { code, examples, queries, queriedTests, tests } = own!
  const [look] = useChoice('code')
  const against = (look !== 'plain' && first?.own!.code) || undefined
  const noisy = examples.filter(({ kind }) => kind === 'noise').length
  const lies = queries?.filter(({ kind }) => kind === 'lie').length
  const voters = calls.filter(({ isScored }) => isScored).length
  const difference = against === code ? 'the same as A' : 'changes from A'
  return (
    <>
      <Part
        title="Examples"
        note={
          examples.length > 0
            ? `${examples.length} shown, ${noisy || 'none'} noisy`
            : 'not in the imported file'
        }
      >
        {examples.length > 0 && <CaseTable label="Examples" cases={examples} />}
      </Part>
      {queries && (
        <Part
          title="Queries"
          note={`${queries.length || 'none'} asked, ${lies ? counted(lies, 'lie') : 'no lie'}`}
        >
          {queries.length > 0 && <CaseTable label="Queries" cases={queries} />}
        </Part>
      )}
      <Part title="Code" note={code !== null && against !== undefined ? difference : undefined}>
        {code === null ? (
          <p className="muted">No code was scored.</p>
        ) : (
          <CodeDiff code={code} against={against} />
        )}
        {code !== null && voters > 1 && (
          <p className="muted">
            The tests show the vote of {voters} samples. This one sided with it most often.
          </p>
        )}
      </Part>
      <Part title="Tests" note={wordPassed(tests) ?? 'not run'}>
        <CaseTable label="Tests" cases={tests} />
        {queriedTests > 0 && (
          <p className="muted">Left out: {counted(queriedTests, 'test')} whose input was queried.</p>
        )}
      </Part>
    </>
  )
}

/** Programs that differ in more lines than this are shown plain: the search grows with its square. */
const MAX_EDITS = 600
const MAX_HANG = 14

const terminated = (code: string): string => `${code.trimEnd()}\n`

const hangOf = (line: string): Record<string, string> => ({
  '--hang': `${Math.min(line.search(/\S|$/) + 2, MAX_HANG)}ch`,
})

function CodeDiff({ code, against }: { code: string; against?: string }): ReactNode {
  const changes = useMemo(
    () =>
      against === undefined
        ? undefined
        : diffLines(terminated(against), terminated(code), { maxEditLength: MAX_EDITS }),
    [code, against],
  )
  const parts = changes ?? [{ value: terminated(code), added: false, removed: false }]
  return (
    <pre className="verbatim code-diff">
      {parts.flatMap(({ value, added, removed }, i) => {
        const Line = added ? 'ins' : removed ? 'del' : 'span'
        const lines = value.slice(0, -1).split('\n')
        return lines.map((line, j) => <Line key={`${i} ${j}`} style={hangOf(line)}>{`${line}\n`}</Line>)
      })}
    </pre>
  )
}

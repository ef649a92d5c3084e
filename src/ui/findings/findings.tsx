import './findings.css'
import { useQuery } from '@tanstack/react-query'
import { MessageCircleQuestion } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import { forApp } from '../../base/terms.ts'
import { forestPlot } from '../../figures/charts/forest.ts'
import { unscoredSeries } from '../../figures/headline.ts'
import type { Finding } from '../../stats/contrast.ts'
import type { ViewProps } from '../benchmarks.ts'
import { Chart } from '../chart.tsx'
import { trpc } from '../query.ts'
import { useRoute } from '../route.ts'
import { Empty, Loaded } from '../screen.tsx'
import { Ask } from './ask.tsx'
import { linkToQuestion, questionIn, questionOf } from './asked.ts'

/** What some studies found. A question that is open takes the place of the list. */
export function Findings(props: ViewProps): ReactNode {
  const query = useRoute((route) => route.query)
  const question = useMemo(() => questionIn(query), [query])
  // A factor that the filters narrow to one level can no longer be compared.
  const factors = props.factors.flatMap(([factor, all]): ViewProps['factors'] => {
    const kept = props.where.find((choice) => choice.factor === factor)?.levels
    const levels = all.filter((level) => kept?.includes(String(level)) ?? true)
    return levels.length > 1 ? [[factor, levels]] : []
  })
  return question ? <Ask {...props} {...{ factors, question }} /> : <Tested {...props} factors={factors} />
}

function Tested({ studies, where, factors, notes, comparison }: ViewProps): ReactNode {
  const input = { studies: studies.map(({ study }) => study), where }
  const loaded = useQuery(trpc.compare.findings.queryOptions(input, { placeholderData: undefined }))
  const [factor] = factors[0] ?? []
  const ask = factor && (
    <a className="button" href={linkToQuestion({ between: { factor }, where: [], measure: 'accuracy' })}>
      <MessageCircleQuestion /> Ask a question
    </a>
  )
  const unscored = unscoredSeries(comparison.runs)
  const remarks = [
    ...notes.map((note) => forApp(note)),
    ...(unscored.length > 0 ? [`Left out, with no scored trial: ${unscored.join(', ')}.`] : []),
  ]
  return (
    <Loaded query={loaded}>
      {(findings) =>
        findings.length > 0 ? (
          <List {...{ findings, ask, remarks }} />
        ) : (
          <Empty icon={MessageCircleQuestion} title="Nothing to compare">
            <p>A finding takes two runs with scored trials on the same items. {remarks.join(' ')}</p>
            {ask}
          </Empty>
        )
      }
    </Loaded>
  )
}

function List({
  findings,
  ask,
  remarks,
}: {
  findings: Finding[]
  ask: ReactNode
  remarks: string[]
}): ReactNode {
  const figure = useMemo(() => forestPlot(findings), [findings])
  return (
    <Chart figure={figure} controls={ask}>
      <ul className="findings" aria-label="Findings">
        {remarks.length > 0 && <li className="muted remarks">{remarks.join(' ')}</li>}
        {findings.map((finding) => (
          <li key={finding.flags} className={finding.isFound ? 'found' : undefined}>
            <a href={linkToQuestion(questionOf(finding))}>{finding.sentence}</a>
          </li>
        ))}
      </ul>
    </Chart>
  )
}

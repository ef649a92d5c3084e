import './wilt.css'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { ResultsView } from '../../../ui/benchmarks.ts'
import { Loaded } from '../../../ui/screen.tsx'
import { trpc } from './api.ts'
import { Analyses, Leaderboard, Swaps, type ViewProps } from './results.tsx'

function WithOverview({ study, View }: { study: string; View: (props: ViewProps) => ReactNode }): ReactNode {
  const overview = useQuery(trpc.wilt.overview.queryOptions({ study }))
  return <Loaded query={overview}>{(data) => <View study={study} overview={data} />}</Loaded>
}

export const views = [
  { value: 'leaderboard', label: 'Leaderboard', View: Leaderboard },
  { value: 'analyses', label: 'Analyses', View: Analyses },
  { value: 'swap', label: 'Swap', View: Swaps },
].map(({ View, ...view }): ResultsView => ({
  ...view,
  hasNotes: true,
  View: ({ studies }) => <WithOverview study={studies[0]!.study} View={View} />,
}))

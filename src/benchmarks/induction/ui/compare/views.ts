import './compare.css'
import type { ResultsView } from '../../../../ui/benchmarks.ts'
import { Breakdowns, Diagnoses, Noise } from './charts.tsx'
import { Flips, Tables } from './tables.tsx'

export const views: ResultsView[] = [
  { value: 'noise', label: 'Noise', View: Noise },
  { value: 'flips', label: 'Flips', View: Flips, hasNotes: true },
  { value: 'diagnoses', label: 'Diagnoses', View: Diagnoses },
  { value: 'breakdowns', label: 'Breakdowns', View: Breakdowns },
  { value: 'tables', label: 'Tables', View: Tables, hasNotes: true },
].map((view) => ({ ...view, isFiltered: true }))

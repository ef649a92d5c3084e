import { Database, SquareTerminal } from 'lucide-react'
import type { BenchmarkUi } from '../../../ui/benchmarks.ts'
import { screens } from '../screens.ts'
import { DatasetsScreen } from './datasets/datasets-screen.tsx'
import { form } from './form.tsx'
import { PlaygroundScreen } from './playground/playground-screen.tsx'
import { scripts } from './scripts.tsx'
import { transcript } from './trial-parts.tsx'

export default {
  name: 'induction',
  form,
  transcript,
  scripts,
  combines: true,
  datasetScreen: 'datasets',
  screens: [
    { name: 'playground', ...screens.playground, icon: SquareTerminal, Screen: PlaygroundScreen },
    { name: 'datasets', ...screens.datasets, icon: Database, Screen: DatasetsScreen },
  ],
} satisfies BenchmarkUi

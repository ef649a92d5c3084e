import { FileCode, Database, SquareTerminal } from 'lucide-react'
import type { BenchmarkUi } from '../../../ui/benchmarks.ts'
import { screens } from '../screens.ts'
import { api } from './api.ts'
import { DatasetsScreen } from './datasets/datasets-screen.tsx'
import { form } from './form.tsx'
import { MethodsScreen } from './methods/methods-screen.tsx'
import { PlaygroundScreen } from './playground/playground-screen.tsx'
import { transcript } from './trial-parts.tsx'

export default {
  name: 'induction',
  form,
  transcript,
  combines: true,
  datasets: { screen: 'datasets', holds: (path) => api.datasets.holdsExamples.query({ path }) },
  screens: [
    { name: 'playground', ...screens.playground, icon: SquareTerminal, Screen: PlaygroundScreen },
    { name: 'datasets', ...screens.datasets, icon: Database, Screen: DatasetsScreen },
    { name: 'methods', ...screens.methods, icon: FileCode, Screen: MethodsScreen },
  ],
} satisfies BenchmarkUi

import '@fontsource-variable/inter/wght.css'
import { BENCHMARK_UIS } from '../benchmarks/ui.ts'
import { declare } from '../figures/design.ts'
import { api } from '../ui/host/index.ts'
import './styles/base.css'
import './styles/controls.css'
import './styles/data.css'
import './styles/forms.css'
import './styles/layout.css'
import { QueryClientProvider } from '@tanstack/react-query'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { registerUi } from '../ui/benchmarks.ts'
import { restoreKept } from '../ui/kept.ts'
import { followPlaces } from '../ui/places.ts'
import { declaredBenchmarks, queryClient, watchWorkspaceVersion, workspaceVersion } from '../ui/query.ts'
import { App } from './shell/app.tsx'

api.prepare.mutate().catch(() => {})
// Where the core does not answer, the window opens all the same, and says so.
await Promise.all([
  queryClient.fetchQuery(workspaceVersion),
  restoreKept(),
  queryClient.fetchQuery(declaredBenchmarks).then((listed) => {
    declare(listed)
    registerUi(BENCHMARK_UIS, listed)
  }),
]).then(
  ([{ workspace }]) => followPlaces(workspace),
  () => {},
)
watchWorkspaceVersion()

createRoot(document.querySelector('#root')!).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
)

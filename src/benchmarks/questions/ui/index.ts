import { MessageCircleQuestion } from 'lucide-react'
import type { Transcript } from '../../../engine/results/transcript.ts'
import type { BenchmarkUi } from '../../../ui/benchmarks.ts'
import { linkTo } from '../../../ui/route.ts'
import { setName } from '../figures/tables.ts'
import { screens } from '../screens.ts'
import { form } from './form.tsx'
import { Leaderboard } from './results.tsx'
import { SetsScreen } from './set-list.tsx'
import { SetControls, views } from './views.tsx'

export default {
  name: 'questions',
  form,
  Leaderboard,
  views,
  ViewControls: SetControls,
  transcript: {
    link({ run: ref, own: item }: Transcript<number>) {
      const [study, run] = ref.split(':')
      return { label: 'Open in Tuner', href: linkTo('results', { study, view: 'tuner', item, run }) }
    },
  },
  screens: [{ name: 'sets', ...screens.sets, icon: MessageCircleQuestion, Screen: SetsScreen }],
  datasetScreen: 'sets',
  wordBundled: (dataset) => setName({ dataset, datasetOrigin: 'bundled' }),
} satisfies BenchmarkUi

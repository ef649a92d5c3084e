import { Dices } from 'lucide-react'
import type { BenchmarkUi } from '../../../ui/benchmarks.ts'
import { screens } from '../screens.ts'
import { api } from './api.ts'
import { form } from './form.tsx'
import { GameParts, MoveLine } from './game.tsx'
import { PlayScreen } from './play.tsx'
import { views } from './results.tsx'

export default {
  name: 'wilt',
  form,
  views,
  transcript: { Parts: GameParts, CallNote: MoveLine },
  async runsBeside([study]) {
    const { runs } = await api.wilt.overview.query({ study: study! })
    return runs.filter((run) => run.study !== study)
  },
  screens: [{ name: 'play', ...screens.play, icon: Dices, Screen: PlayScreen }],
} satisfies BenchmarkUi

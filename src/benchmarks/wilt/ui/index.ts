import { Dices } from 'lucide-react'
import type { BenchmarkUi } from '../../../ui/benchmarks.ts'
import { screens } from '../screens.ts'
import { api } from './api.ts'
import { form } from './form.tsx'
import { GameParts, MoveLine } from './game.tsx'
import { PlayScreen } from './play.tsx'
import { Leaderboard, views } from './results.tsx'
import { strategies } from './scripts.ts'

export default {
  name: 'wilt',
  form,
  Leaderboard,
  views,
  scripts: [strategies],
  transcript: { Parts: GameParts, CallNote: MoveLine },
  runsBeside: ([study]) => api.wilt.byPerson.query({ study: study! }),
  screens: [{ name: 'play', ...screens.play, icon: Dices, Screen: PlayScreen }],
} satisfies BenchmarkUi

import { Check, CircleDashed, Minus, TriangleAlert, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Standing } from '../../engine/results/transcript.ts'

const LOOKS = {
  right: { Icon: Check, word: 'Right', tone: 'good' },
  wrong: { Icon: X, word: 'Wrong', tone: 'bad' },
  failed: { Icon: TriangleAlert, word: 'Failed', tone: 'warn' },
  unscored: { Icon: CircleDashed, word: 'Not scored', tone: '' },
  absent: { Icon: Minus, word: 'Not run', tone: '' },
}

/** A trial's verdict. With `of`, only its icon shows, and names that run. */
export function StandingBadge(props: { standing?: Standing; word?: string; of?: string }): ReactNode {
  const { Icon, tone, word: plain } = LOOKS[props.standing ?? 'absent']
  const { of, word = plain } = props
  const name = `${of}: ${word}`
  return of ? (
    <span className={`badge standing bare ${tone}`} role="img" aria-label={name} title={name}>
      <Icon />
    </span>
  ) : (
    <span className={`badge standing ${tone}`}>
      <Icon />
      {word}
    </span>
  )
}

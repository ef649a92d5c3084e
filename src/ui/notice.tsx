import { useQuery } from '@tanstack/react-query'
import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react'
import { Children, type ReactNode } from 'react'
import { curesFor, reword, type Surroundings } from './advice.ts'
import { declaredBenchmarks } from './query.ts'
import { linkTo, linkWith, useRoute } from './route.ts'

const ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert }

/** The options of every benchmark, by which messages name settings. */
export function useOptions(): Surroundings['options'] {
  return useQuery(declaredBenchmarks).data?.flatMap(({ own, common }) => [...common, ...own]) ?? []
}

interface NoticeProps extends Pick<Surroundings, 'study'> {
  tone?: keyof typeof ICONS
  /** A button beside those that its text calls for. */
  action?: ReactNode
  children: ReactNode
}

/** A message in the app's words, with a button for each thing that it advises. */
export function Notice({ tone = 'info', action, study, children }: NoticeProps): ReactNode {
  const Icon = ICONS[tone]
  const options = useOptions()
  const { screen: open } = useRoute()
  const message = Children.toArray(children)
    .filter((child) => typeof child === 'string')
    .join('')
  const cures = curesFor(message, { options, study, isInForm: open === 'new-study' }).filter(
    ({ screen }) => study || screen !== open,
  )
  return (
    <div className={`notice ${tone}`} role={tone === 'error' ? 'alert' : undefined}>
      <Icon />
      <div>
        {Children.map(children, (child) => (typeof child === 'string' ? reword(child, options) : child))}
      </div>
      {cures.map(({ label, screen, query }) => (
        <a key={label} className="button" href={screen ? linkTo(screen, query) : linkWith(query)}>
          {label}
        </a>
      ))}
      {action}
    </div>
  )
}

/** A warning for each text that is there. */
export function Warnings({
  texts,
  study,
}: Pick<NoticeProps, 'study'> & { texts: (string | null | undefined)[] }): ReactNode {
  return texts.map(
    (text, i) =>
      text && (
        <Notice key={i} tone="warning" study={study}>
          {text}
        </Notice>
      ),
  )
}

export function Success({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="notice success" role="status">
      <CircleCheck />
      <div>{children}</div>
    </div>
  )
}

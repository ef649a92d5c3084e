import { Download } from 'lucide-react'
import {
  createContext,
  useContext,
  useLayoutEffect,
  useRef,
  useState,
  type MouseEvent,
  type ReactNode,
} from 'react'
import type { Canvas, Figure } from '../figures/charts/figure.ts'
import { standalone } from '../figures/charts/standalone.ts'
import type { Content } from '../workbench/bridge.ts'
import { Button } from './button.tsx'
import { Card } from './card.tsx'
import { api } from './host/index.ts'
import { Menu } from './menu.tsx'
import { useColours } from './study/use-studies.ts'
import { save } from './toasts.tsx'

const FORMATS = ['svg', 'pdf', 'png', 'csv'] as const

/** What a saved figure must say of the runs behind it, such as those that the screen hides. */
export const FigureNotes = createContext<string[]>([])

export const MarkLinks = createContext<Canvas['linkTo']>(undefined)

interface ChartProps {
  figure: Figure
  controls?: ReactNode
  /** Said before the caption, and not saved with it. */
  remark?: ReactNode
  isCompact?: boolean
  /** Takes a click on a mark, in place of following its link. */
  onMark?(href: string): void
  children?: ReactNode
}

/** A figure in a card, drawn to the card's width. */
export function Chart({ figure, controls, remark, isCompact, onMark, children }: ChartProps): ReactNode {
  const colourOf = useColours()
  const notes = useContext(FigureNotes)
  const linkTo = useContext(MarkLinks)
  const holder = useRef<HTMLDivElement>(null)
  const [width, setWidth] = useState(0)

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry!.contentRect.width)))
    observer.observe(holder.current!)
    return () => observer.disconnect()
  }, [])

  useLayoutEffect(() => {
    if (width === 0) return
    const links = (): SVGElement[] => [...holder.current!.querySelectorAll<SVGElement>('a')]
    // A running study redraws the chart, which must not throw the keyboard out of it.
    const focused = links().findIndex((link) => link === document.activeElement)
    holder.current!.replaceChildren(figure.draw({ document, width, isCompact, colourOf, linkTo }))
    links()[focused]?.focus({ preventScroll: true })
  }, [figure, width, isCompact, colourOf, linkTo])

  const contentAs = async (format: (typeof FORMATS)[number]): Promise<Content> => {
    if (format === 'csv') return (await import('../figures/csv.ts')).toCsv(figure.rows())
    const svg = standalone(figure, { document, colourOf }, notes)
    if (format === 'svg') return svg
    return Uint8Array.from(atob(await api.compare.picture.mutate({ svg, format })), (byte) =>
      byte.charCodeAt(0),
    )
  }
  const takeClick = (event: MouseEvent): void => {
    const href = event.target instanceof Element && event.target.closest<SVGAElement>('a')?.href.baseVal
    event.preventDefault()
    if (href) onMark!(href)
  }
  const saving = FORMATS.map((format) => ({
    label: format.toUpperCase(),
    action: async () => save(`${figure.name}.${format}`, await contentAs(format)),
  }))
  return (
    <Card
      title={figure.title}
      className={isCompact ? 'compact' : undefined}
      caption={
        <>
          {remark && <strong>{remark} </strong>}
          {figure.caption}
        </>
      }
      controls={
        <>
          {controls}
          <Menu items={saving}>
            <Button icon={Download} aria-label="Save">
              {!isCompact && 'Save'}
            </Button>
          </Menu>
        </>
      }
    >
      <div className={children ? 'beside-chart' : undefined}>
        {children}
        <div ref={holder} className="chart" onClickCapture={onMark && takeClick} />
      </div>
    </Card>
  )
}

export function Charts({ figures }: { figures: Figure[] }): ReactNode {
  return figures.map((figure) => <Chart key={figure.name} figure={figure} />)
}

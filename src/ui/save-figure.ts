import type { Canvas, Figure } from '../figures/charts/figure.ts'
import { standalone } from '../figures/charts/standalone.ts'
import type { Content } from '../workbench/bridge.ts'
import { api, host } from './host/index.ts'
import { tell } from './toasts.tsx'

export type FigureFormat = 'SVG' | 'PDF' | 'PNG' | 'CSV'

export async function save(name: string, content: Content): Promise<void> {
  // Without the mark, Excel takes UTF-8 for the system's own encoding.
  const needsMark = typeof content === 'string' && name.endsWith('.csv') && /\P{ASCII}/u.test(content)
  if (await host.saveFile(name, needsMark ? `\ufeff${content}` : content)) tell(`Saved ${name}.`)
}

export async function saveFigure(
  figure: Figure,
  format: FigureFormat,
  colourOf: Canvas['colourOf'],
  notes: string[],
): Promise<void> {
  const name = `${figure.name}.${format.toLowerCase()}`
  if (format === 'CSV') return save(name, (await import('../figures/csv.ts')).toCsv(figure.rows()))
  const svg = standalone(figure, { document, colourOf }, notes)
  if (format === 'SVG') return save(name, svg)
  const base64 = await api.compare.picture.mutate({ svg, format: format === 'PDF' ? 'pdf' : 'png' })
  return save(
    name,
    Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)),
  )
}

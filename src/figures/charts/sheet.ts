import * as Plot from '@observablehq/plot'
import { type Canvas, type Figure } from './figure.ts'

/** Lays out small plots and a legend in one SVG. Plot's own facets do not wrap, and its legends are HTML. */

export interface Panel {
  title: string
  subtitle?: string
  /** A dot before the title. */
  colour?: string
  plot(width: number): Plot.PlotOptions & { height: number }
}

export interface LegendEntry {
  label: string
  colour: string
  /** Draws a line with this dash pattern, instead of a square. */
  dash?: string
  symbol?: Plot.SymbolName
  isHollow?: boolean
}

interface Sheet {
  panels: Panel[]
  legend?: LegendEntry[]
  minPanelWidth: number
  maxPanelWidth?: number
  /** The panels that belong in one row, where the width allows it. */
  across?: number
}

export const SVG = 'http://www.w3.org/2000/svg'
const FONT = "'Inter Variable', Inter, 'Helvetica Neue', Arial, sans-serif"
const FONT_SIZE = 12
/** Text cannot be measured outside a browser, so this errs on the wide side. */
export const CHARACTER_WIDTH = 6.6
const GAP = 24
const LINE = 18

export function clipped(text: string, width: number): string {
  const fits = Math.floor(width / CHARACTER_WIDTH)
  // Model names often differ only at their ends.
  return text.length <= fits
    ? text
    : `${text.slice(0, Math.ceil(fits / 2) - 1)}…${text.slice(-Math.floor(fits / 2))}`
}

export function setAttributes(element: Element, attributes: Record<string, string | number>): Element {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value))
  return element
}

export function sheetFigure({
  sheet,
  ...figure
}: Omit<Figure, 'draw'> & { sheet: (canvas: Canvas) => Sheet }): Figure {
  return { ...figure, draw: (canvas) => drawSheet(canvas, figure.title, sheet(canvas)) }
}

function drawSheet(
  { document, width, isCompact }: Canvas,
  title: string,
  { legend = [], ...sheet }: Sheet,
): Element {
  const root = document.createElementNS(SVG, 'svg')
  const add = (tag: string, attributes: Record<string, string | number>, text?: string): Element => {
    const element = setAttributes(root.appendChild(document.createElementNS(SVG, tag)), attributes)
    if (text !== undefined) element.textContent = text
    return element
  }

  const most = Math.max(1, Math.floor((width + GAP) / (sheet.minPanelWidth + GAP)))
  // Rows of even length: four panels go two by two, not three and one.
  const { length } = sheet.panels
  const columns =
    sheet.across && sheet.across <= most ? sheet.across : Math.ceil(length / Math.ceil(length / most)) || 1
  const panelWidth = Math.floor(
    Math.min(sheet.maxPanelWidth ?? width, (width - GAP * (columns - 1)) / columns),
  )
  let right = columns * (panelWidth + GAP) - GAP

  let [x, y] = [0, 0]
  for (const { label, colour, dash, symbol, isHollow } of legend) {
    const mark = dash === undefined ? 12 : 24
    const text = clipped(label, width - 60)
    const span = mark + 6 + text.length * CHARACTER_WIDTH
    if (x > 0 && x + span > width) [x, y] = [0, y + LINE]
    if (isHollow)
      add('circle', {
        cx: x + 6,
        cy: y + 9,
        r: symbol ? 3.5 : 6,
        fill: 'none',
        stroke: colour,
        'stroke-width': 1.5,
      })
    else if (dash === undefined) add('rect', { x, y: y + 3, width: mark, height: mark, rx: 2, fill: colour })
    else
      add('path', {
        d: `M${x},${y + 9}h${mark}`,
        stroke: colour,
        'stroke-width': 2,
        'stroke-dasharray': dash,
      })
    if (symbol && !isHollow) {
      const dot = Plot.dot([0], { frameAnchor: 'middle', symbol, r: 4, fill: colour, ariaHidden: 'true' })
      root.appendChild(asGroup(document, dot.plot({ document, width: mark, height: LINE, margin: 0 }), x, y))
    }
    add('text', { x: x + mark + 6, y: y + 13 }, text)
    right = Math.max(right, Math.ceil(x + span))
    x += span + 18
  }
  if (legend.length > 0) y += LINE + (isCompact ? 4 : 12)

  const heading = !isCompact && sheet.panels.some(({ subtitle }) => subtitle) ? 2 * LINE : LINE
  for (let first = 0; first < sheet.panels.length; first += columns) {
    const heights = sheet.panels.slice(first, first + columns).map((panel, column) => {
      const left = column * (panelWidth + GAP)
      const indent = panel.colour ? 14 : 0
      if (panel.colour) add('circle', { cx: left + 4.5, cy: y + 9, r: 4.5, fill: panel.colour })
      const [room, { subtitle = '' }] = [panelWidth - indent, panel]
      const name = clipped(panel.title, isCompact && subtitle ? room * 0.65 : room)
      const head = add('text', { x: left + indent, y: y + 13, 'font-weight': 600 }, name)
      if (isCompact)
        setAttributes(head.appendChild(document.createElementNS(SVG, 'tspan')), {
          dx: 8,
          'font-weight': 400,
          'fill-opacity': 0.75,
        }).textContent = clipped(subtitle, room + GAP / 2 - name.length * CHARACTER_WIDTH)
      else if (subtitle) add('text', { x: left + indent, y: y + 30, opacity: 0.75 }, clipped(subtitle, room))
      const options = panel.plot(panelWidth)
      const plot = Plot.plot({ ...options, document, width: panelWidth, figure: false })
      root.appendChild(asGroup(document, plot, left, y + heading))
      return options.height
    })
    y += heading + Math.max(...heights) + (isCompact ? 4 : 12)
  }

  const size = { width: right, height: y, viewBox: `0 0 ${right} ${y}` }
  const style = { fill: 'currentColor', 'font-family': FONT, 'font-size': FONT_SIZE }
  setAttributes(root, { ...size, ...style, role: 'group', 'aria-label': title })
  return root
}

/** A plain group, since drawing programs stumble over nested SVG elements and style sheets. */
function asGroup(document: Document, plot: Element, x: number, y: number): Element {
  const group = document.createElementNS(SVG, 'g')
  group.setAttribute('transform', `translate(${x},${y})`)
  group.setAttribute('text-anchor', 'middle')
  group.append(...[...plot.children].filter(({ localName }) => localName !== 'style'))
  // Plot labels its layers, and a label needs a role to count.
  for (const layer of group.querySelectorAll('g[aria-label]')) layer.setAttribute('role', 'group')
  for (const mark of group.querySelectorAll('[aria-label]:not(g)')) {
    if (mark.parentElement?.localName === 'a')
      mark.parentElement.setAttribute('aria-label', mark.getAttribute('aria-label')!)
    mark.setAttribute('role', 'img')
  }
  return group
}

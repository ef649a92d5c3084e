import { forCaption } from '../../base/terms.ts'
import { escapeHtml } from '../table.ts'
import type { Canvas, Figure } from './figure.ts'
import { CHARACTER_WIDTH, setAttributes, SVG } from './sheet.ts'

/** A saved figure has one width, so that it does not depend on the window. */
const WIDTH = 960
const NARROWEST = 480
const MARGIN = 12
const LINE = 17

function wrapped(text: string, width: number): string[] {
  const fits = Math.floor(width / (CHARACTER_WIDTH * 0.92))
  return text.match(new RegExp(`\\S.{0,${fits - 1}}(?=\\s|$)|\\S{${fits}}`, 'g')) ?? []
}

/** A figure that says what it shows: black on white, under its title, and above its caption and `notes`. */
export function standalone(figure: Figure, canvas: Omit<Canvas, 'width'>, notes: string[]): string {
  const { document } = canvas
  const svg = figure.draw({ ...canvas, width: WIDTH })
  const [inner, bottom] = [
    Math.max(NARROWEST, Number(svg.getAttribute('width'))),
    Number(svg.getAttribute('height')),
  ]
  const write = (text: string, attributes: Record<string, string | number>): void => {
    svg.appendChild(
      setAttributes(document.createElementNS(SVG, 'text'), { x: 0, ...attributes }),
    ).textContent = text
  }
  write(figure.title, { y: -14, 'font-size': 14, 'font-weight': 600 })
  const lines = wrapped([figure.caption, ...notes.map(forCaption)].join(' ').replace(/\s+/g, ' '), inner)
  lines.forEach((line, i) => write(line, { y: bottom + 10 + i * LINE, fill: '#444' }))

  const box = {
    x: -MARGIN,
    y: -MARGIN - 28,
    width: inner + 2 * MARGIN,
    height: bottom + lines.length * LINE + 28 + 2 * MARGIN,
  }
  svg.prepend(setAttributes(document.createElementNS(SVG, 'rect'), { ...box, fill: 'white' }))
  return asXml(
    setAttributes(svg, {
      width: box.width,
      height: box.height,
      viewBox: Object.values(box).join(' '),
      color: 'black',
    }),
  )
}

/** Outside a browser there is only a writer of HTML, which leaves `&` and `<` bare in an attribute. */
export function asXml(node: Element, isRoot = true): string {
  const attributes = Array.from(node.attributes, ({ name, value }) =>
    name === 'xmlns' ? '' : ` ${name}="${escapeHtml(value)}"`,
  )
  const content = Array.from(node.childNodes, (child) =>
    isElement(child) ? asXml(child, false) : escapeHtml(child.textContent ?? ''),
  )
  return `<${node.localName}${isRoot ? ` xmlns="${SVG}"` : ''}${attributes.join('')}>${content.join('')}</${node.localName}>`
}

const isElement = (node: Node): node is Element => node.nodeType === 1

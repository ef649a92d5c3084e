import { createRequire } from 'node:module'
import { buffer } from 'node:stream/consumers'
import { initWasm, Resvg } from '@resvg/resvg-wasm'
import Pdf from 'pdfkit'
import drawSvg from 'svg-to-pdfkit'
import { readFile } from '../../base/disk.ts'

/** A figure's SVG as a PDF or a PNG, with no browser. Both carry Inter, whatever fonts the machine has. */

const PNG_SCALE = 3
const MOST_PIXELS = 100e6
const POINTS_PER_PIXEL = 0.75

const packaged = (path: string): Buffer => readFile(createRequire(import.meta.url).resolve(path))
const font = (weight: '400Regular' | '600SemiBold'): Buffer =>
  packaged(`@expo-google-fonts/inter/${weight}/Inter_${weight}.ttf`)

const sizeOf = (svg: string): number[] => /viewBox="\S+ \S+ (\S+) (\S+)"/.exec(svg)!.slice(1).map(Number)

export function toPdf(svg: string): Promise<Buffer> {
  const [width, height] = sizeOf(svg).map((side) => side * POINTS_PER_PIXEL)
  // Without a date, the same figure gives the same bytes.
  const pdf = new Pdf({
    size: [width!, height!],
    margin: 0,
    info: { Creator: 'Rulelab', CreationDate: new Date(0) },
  })
  pdf.registerFont('regular', font('400Regular')).registerFont('bold', font('600SemiBold'))
  drawSvg(pdf, svg.replaceAll('"currentColor"', '"black"'), 0, 0, {
    fontCallback: (_family, isBold) => (isBold ? 'bold' : 'regular'),
  })
  pdf.end()
  return buffer(pdf)
}

let started: Promise<void> | undefined

export async function toPng(svg: string): Promise<Uint8Array> {
  await (started ??= initWasm(packaged('@resvg/resvg-wasm/index_bg.wasm')))
  const [width, height] = sizeOf(svg)
  const fitTo = {
    mode: 'zoom',
    value: Math.min(PNG_SCALE, Math.sqrt(MOST_PIXELS / (width! * height!))),
  } as const
  const fontBuffers = [font('400Regular'), font('600SemiBold')]
  return new Resvg(svg, { fitTo, font: { fontBuffers, defaultFontFamily: 'Inter' } }).render().asPng()
}

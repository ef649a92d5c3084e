import { inputError } from '../../base/errors.ts'
import { distinctBy } from '../../base/lists.ts'
import { forCaption, forTerminal } from '../../base/terms.ts'
import { modelColours } from '../../figures/charts/figure.ts'
import { doseOf } from '../../figures/design.ts'
import { findingsTable } from '../../figures/findings.ts'
import { slug, studyHeadline } from '../../figures/format.ts'
import { htmlReport } from '../../figures/html-report.ts'
import { toLatex } from '../../figures/latex.ts'
import { measureTables } from '../../figures/measures.ts'
import { lossNotes, UNFINISHED } from '../../figures/notes.ts'
import { figuresOf, tablesOf } from '../../figures/presentation.ts'
import { runsAsCsv } from '../../figures/run-csv.ts'
import { filled } from '../../figures/run-tables.ts'
import { distinct } from '../../figures/series.ts'
import { headlineOf } from '../../figures/headline.ts'
import { summaryTable } from '../../figures/summary.ts'
import { toHtml, escapeMarkdown, toMarkdown, toText, type Table } from '../../figures/table.ts'
import type { Choice } from '../../stats/contrast.ts'
import type { Study } from '../../store/studies.ts'
import type { Workspace } from '../../store/workspace.ts'
import type { Lab } from '../lab/lab.ts'
import { threadTasks, type Threads } from '../lab/threads.ts'
import { pivot } from '../results/pivot.ts'
import { openReport, type Report } from '../results/report-data.ts'

export const REPORT_FORMATS = ['table', 'csv', 'md', 'latex', 'html'] as const
export type ReportFormat = (typeof REPORT_FORMATS)[number]

export const FIGURE_FORMATS = ['svg', 'pdf', 'png', 'csv'] as const
export type FigureFormat = (typeof FIGURE_FORMATS)[number]

export interface ReportOptions {
  /** Only the runs with these settings. */
  where?: Choice[]
  /** Only this table. A measure's is pivoted by `rows` and `columns`. */
  table?: string
  rows?: string[]
  columns?: string[]
  /** Run ids in LaTeX. */
  ids?: boolean
}

function allTables({
  presentation,
  comparison: { runs },
  summary,
  analysis,
  breakdown,
  findings,
}: Report): Table[] {
  return [
    ...filled([summaryTable(summary, runs), findingsTable(findings)]),
    ...tablesOf(presentation, runs, analysis),
    ...measureTables(runs, breakdown),
  ]
}

const nameOf = ({ title, name = title }: Table): string => slug(name)

export async function newDocument(): Promise<Document> {
  return (await import('linkedom')).parseHTML('<!doctype html><html></html>').document
}

/** The results of one study or several, as the text of one file. The app gives `threads`, so that its window stays alive. */
export async function writeReport(
  lab: Lab,
  wanted: Study | Study[],
  format: ReportFormat,
  options: ReportOptions = {},
  threads?: Threads,
): Promise<string> {
  const args = [[wanted].flat(), format, options] as const
  return threads ? threads.query(reportText, lab.path, ...args) : reportText(lab.workspace, ...args)
}

threadTasks({ reportText })

async function reportText(
  workspace: Workspace,
  studies: Study[],
  format: ReportFormat,
  options: ReportOptions,
): Promise<string> {
  const { tableAsCsv, toCsv } = await import('../../figures/csv.ts')
  const report = openReport(workspace, studies, options.where)
  const isWhole = options.table === undefined
  if (isWhole && format === 'html') return htmlReport(report.presentation, report, await newDocument())
  if (isWhole && format === 'csv') {
    const { shard } = report.studies[0]!
    const part = shard && studies.length === 1 && { shard: `${shard.index} of ${shard.count}` }
    const state = report.notes.includes(UNFINISHED) && { unfinished: true }
    return toCsv(runsAsCsv(report.comparison.runs).map((row) => ({ ...row, ...part, ...state })))
  }

  // A table that may stand alone carries the report's notes itself.
  const isNoted = !isWhole || format === 'latex'
  const tables = (isWhole ? allTables(report) : [oneTable(report, options)]).map((table) =>
    isNoted ? { ...table, notes: distinct([...table.notes, ...report.notes]) } : table,
  )
  const headlines = report.studies.map(studyHeadline)
  const headline = isWhole ? headlineOf(report.summary, report.comparison.runs) : ''
  const notes = isNoted ? [] : report.notes
  const sentences = isWhole ? report.findings.map(({ sentence }) => `- ${sentence}`) : []
  // The summary comes before the findings' sentences.
  const opening = isWhole && report.comparison.runs.some(doseOf) && report.summary.length > 0 ? 1 : 0
  const document = (...parts: string[]): string => `${parts.filter(Boolean).join('\n\n')}\n`
  switch (format) {
    case 'table':
      return document(
        [...headlines, ...notes.map(forTerminal)].join('\n'),
        headline,
        ...tables.map(toText).toSpliced(opening, 0, sentences.join('\n')),
      )
    case 'md':
      return document(
        ...headlines.map((line) => `## ${escapeMarkdown(line)}`),
        ...[...notes.map(forCaption), headline].map(escapeMarkdown),
        ...tables.map(toMarkdown).toSpliced(opening, 0, sentences.map(escapeMarkdown).join('\n')),
      )
    case 'latex':
      return document(
        `${[...headlines, headline]
          .filter(Boolean)
          .map((line) => `% ${line}\n`)
          .join('')}% Needs \\usepackage{booktabs}`,
        toLatex(tables, { withIds: options.ids }),
      )
    case 'csv':
      return tableAsCsv(tables[0]!)
    case 'html':
      return document(toHtml(tables[0]!))
  }
}

function oneTable(report: Report, { table: name, where = [], ...layout }: ReportOptions): Table {
  const isPivoted = layout.rows ?? layout.columns
  const table = allTables(report).find((one) => nameOf(one) === name)
  const measures = measuresOf(report)
  if (table && isPivoted) throw inputError(`Only these tables take rows and columns: ${measures.join(', ')}.`)
  if (table) return table
  const byMeasure = report.breakdown.byMeasure.filter(({ label }) => label?.name === name)
  if (byMeasure.length > 0 && !isPivoted)
    return measureTables(report.comparison.runs, { byMeasure, agreement: [] })[0]!
  if (isPivoted || measures.some((one) => one.split('=')[0] === name!.split('=')[0]))
    return pivot(report.table, name!, { ...layout, where })
  throw inputError(
    `There is no table called "${name}". Use one of: ${[...measures, ...allTables(report).map(nameOf)].join(', ')}.`,
  )
}

/** Those that some trial has a value of. A label stands once, with its first value. */
const measuresOf = ({ table }: Report): string[] =>
  distinctBy(table.columns(), ({ measure, label }) => label?.name ?? measure).flatMap((column) =>
    table.runs.some((run) => table.tallies(column, run).size > 0) ? column.measure : [],
  )

type Listed = { name: string; title: string }[]

export async function listReport(
  lab: Lab,
  studies: Study[],
  where?: Choice[],
): Promise<{ figures: Listed; tables: Listed }> {
  const report = openReport(lab.workspace, studies, where)
  return {
    figures: (await figuresOf(report.presentation, report)).map(({ name, title }) => ({ name, title })),
    tables: [
      ...measuresOf(report).map((name) => ({
        name,
        title: `The ${name} by any factors, with --rows and --columns`,
      })),
      ...allTables(report).map((table) => ({ name: nameOf(table), title: table.title })),
    ],
  }
}

export async function writeFigure(
  lab: Lab,
  studies: Study[],
  name: string,
  format: FigureFormat,
  where: Choice[] = [],
): Promise<string | Uint8Array> {
  const report = openReport(lab.workspace, studies, where)
  const figures = await figuresOf(report.presentation, report)
  const figure = figures.find((one) => one.name === name)
  if (!figure) {
    const cure =
      figures.length > 0
        ? `Use one of: ${figures.map((one) => one.name).join(', ')}.`
        : 'No trial is scored yet.'
    throw inputError(`These results have no figure called "${name}". ${cure}`)
  }
  const { comparison, models } = report
  if (format === 'csv') return (await import('../../figures/csv.ts')).toCsv(figure.rows())
  const { standalone } = await import('../../figures/charts/standalone.ts')
  const notes = [...report.notes, ...lossNotes(comparison.runs)]
  const svg = standalone(figure, { document: await newDocument(), colourOf: modelColours(models) }, notes)
  return format === 'svg' ? svg : pictureOf(svg, format)
}

export const pictureOf = async (svg: string, format: 'pdf' | 'png'): Promise<Uint8Array> =>
  (await import('./figure-files.ts'))[format === 'pdf' ? 'toPdf' : 'toPng'](svg)

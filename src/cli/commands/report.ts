import { extname } from 'node:path'
import { Option, type Command } from 'commander'
import { inputError } from '../../base/errors.ts'
import { openReport } from '../../engine/results/report-data.ts'
import {
  FIGURE_FORMATS,
  listReport,
  REPORT_FORMATS,
  writeFigure,
  writeReport,
  type ReportOptions,
} from '../../engine/transfer/report.ts'
import { distinct } from '../../figures/series.ts'
import { unscoredSeries } from '../../figures/headline.ts'
import { listing } from '../../figures/table.ts'
import { splitCommas } from '../../files/options.ts'
import { writeOut } from '../../files/output-files.ts'
import { findStudies, type Study } from '../../store/studies.ts'
import { whereOption } from '../../terminal/flags.ts'
import { updateVerdicts } from '../../terminal/rescoring.ts'
import { onRun, type Terminal } from '../../terminal/terminal.ts'

interface Flags extends ReportOptions {
  format?: string
  figure?: string
  out?: string
  list?: boolean
}

export function report(program: Command): void {
  const command = program
    .command('report')
    .description('print the findings and tables of some studies, or write one figure or table')
    .argument('[studies...]', 'their ids or names (default: the latest)')
    .addOption(
      new Option('--format <name>', "how to write it (default: by --out's ending, or else table)").choices(
        distinct([...REPORT_FORMATS, ...FIGURE_FORMATS]),
      ),
    )
    .option('--out <file>', 'write it there')
    .option('--list', 'name the figures and tables')
    .addOption(
      new Option('--figure <name>', 'only this chart, as svg, pdf, png or csv').conflicts([
        'table',
        'rows',
        'columns',
      ]),
    )
    .option('--table <name>', 'only this table')
    .option('--rows <factors>', "the factors of a pivot table's rows", splitCommas)
    .option('--columns <factors>', 'and those of its columns', splitCommas)
    .addOption(whereOption())
    .option('--ids', "keep the runs' ids in LaTeX")
  onRun(command, async (terminal, flags: Flags, ...wanted) => {
    const studies = findStudies(await updateVerdicts(terminal, terminal.lab.workspaceToRead), wanted)
    if (flags.list) return list(terminal, studies, flags)
    const table = flags.table ?? ((flags.rows ?? flags.columns) && 'accuracy')
    if (terminal.options.json && !flags.out) {
      if (flags.figure ?? table)
        throw inputError('With --json, a figure or a table needs a file. Add --out FILE.')
      const {
        studies: heads,
        comparison,
        summary,
        breakdown: { agreement },
        findings,
      } = openReport(terminal.lab.workspace, studies, flags.where)
      const runs = comparison.runs.map(({ panel: _panel, study, ...run }) =>
        studies.length > 1 ? { ...run, study } : run,
      )
      return terminal.print(
        {
          ...heads[0],
          studies: studies.map(({ id }) => id),
          summary,
          unscored: unscoredSeries(runs),
          runs,
          findings,
          agreement,
        },
        () => '',
      )
    }
    const content = await contentOf(terminal, studies, { ...flags, table })
    if (!flags.out) return void process.stdout.write(content)
    writeOut(flags.out, content)
    terminal.print({ files: [flags.out] }, () => flags.out!)
  })
}

function contentOf({ lab }: Terminal, studies: Study[], flags: Flags): Promise<string | Uint8Array> {
  const ending = extname(flags.out ?? '')
    .slice(1)
    .toLowerCase()
    .replace(/^tex$/, 'latex')
  const formatAmong = <Format extends string>(formats: readonly Format[], cure: string): Format => {
    const format = formats.find((one) => one === (flags.format ?? ending))
    if (!format && (flags.format ?? FIGURE_FORMATS.some((one) => one === ending))) throw inputError(cure)
    return format ?? formats[0]!
  }
  if (flags.figure === undefined)
    return writeReport(
      lab,
      studies,
      formatAmong(
        REPORT_FORMATS,
        'That format is for one chart. Name it with --figure; --list has the names.',
      ),
      flags,
    )
  const format = formatAmong(
    FIGURE_FORMATS,
    `A figure can be written as ${FIGURE_FORMATS.join(', ')}. Give one of those to --format.`,
  )
  if (!flags.out && (format === 'pdf' || format === 'png'))
    throw inputError(`A ${format} needs a file. Add --out FILE.${format}.`)
  return writeFigure(lab, studies, flags.figure, format, flags.where)
}

async function list(terminal: Terminal, studies: Study[], { where }: Flags): Promise<void> {
  const names = await listReport(terminal.lab, studies, where)
  const section = (label: string, rows: typeof names.figures): string =>
    listing(rows, [
      { label, cell: ({ name }) => name },
      { label: 'Shows', cell: ({ title }) => title },
    ])
  terminal.print(names, () => `${section('--figure', names.figures)}\n\n${section('--table', names.tables)}`)
}

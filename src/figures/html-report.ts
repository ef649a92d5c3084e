import { sumOf } from '../base/lists.ts'
import { forCaption } from '../base/terms.ts'
import type { ReportData } from '../stats/results.ts'
import { modelColours, type Figure } from './charts/figure.ts'
import { designOf, methodOf } from './design.ts'
import { differencesAmong, wordDose } from './factors.ts'
import * as word from './format.ts'
import { measureTables } from './measures.ts'
import { type Presentation, figuresOf, tablesOf } from './presentation.ts'
import { filled } from './run-tables.ts'
import { headlineOf } from './headline.ts'
import { summaryTable } from './summary.ts'
import { escapeHtml, toHtml } from './table.ts'

const STYLE = `
:root { color-scheme: light dark; font: 14px/1.5 Inter, system-ui, sans-serif; }
body { max-width: 1040px; margin: 40px auto; padding: 0 24px; }
h1 { font-size: 24px; margin: 0; }
h2 { font-size: 16px; margin: 40px 0 8px; }
svg { max-width: 100%; height: auto; }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 10px; border-bottom: 1px solid #8884; text-align: left; }
details { margin: 4px 0; }
details details { margin-left: 20px; }
pre { padding: 10px; background: #8882; white-space: pre-wrap; overflow-wrap: anywhere; }
.numeric { text-align: right; }
.note { margin: 6px 0; font-size: 13px; opacity: 0.8; }`

const note = (text: string): string => `<p class="note">${escapeHtml(text)}</p>`

/** One file that opens offline. It has no script, and its policy forbids any request. */
export async function htmlReport(
  presentation: Presentation,
  data: ReportData,
  document: Document,
): Promise<string> {
  const { studies, comparison, summary, notes, analysis, findings, methods } = data
  const { runs } = comparison
  const canvas = { document, width: 1040, colourOf: modelColours(data.models) }
  const figures = await figuresOf(presentation, data)
  const section = (figure: Figure): string =>
    `<h2>${escapeHtml(figure.title)}</h2>\n${note(figure.caption)}\n${figure.draw(canvas).outerHTML}`
  const title = escapeHtml(studies.map(({ name }) => name).join('; '))

  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>${title}</title>
<style>${STYLE}</style>
</head>
<body>
<main>
<h1>${title}</h1>
${studies.map((study) => note(`Rulelab: ${word.studyHeadline(study)}.`)).join('\n')}
${notes.map(forCaption).map(note).join('\n')}
<p><b>${escapeHtml(headlineOf(summary, runs))}</b></p>
${filled([summaryTable(summary, runs)])
  .map(toHtml)
  .join('')}
${figures.map(section).join('\n')}
${findings.length > 0 ? `<h2>Findings</h2>\n<ul>${findings.map(({ sentence }) => `<li>${escapeHtml(sentence)}</li>`).join('\n')}</ul>` : ''}
${[...tablesOf(presentation, runs, analysis), ...measureTables(runs, data.breakdown)].map(toHtml).join('\n')}
${replySection(presentation, data)}
<h2>How this was made</h2>
${methods.map((paragraph) => `<p>${escapeHtml(paragraph)}</p>`).join('\n')}
</main>
</body>
</html>
`
}

function replySection(presentation: Presentation, { comparison: { runs }, replies }: ReportData): string {
  const total = sumOf(runs, (run) => run.trials)
  const byRun = Map.groupBy(replies, ({ run }) => run)
  const fold = (summary: string, body: string): string =>
    `<details><summary>${escapeHtml(summary)}</summary>${body}</details>`
  const differences = differencesAmong(runs, designOf(runs[0]).ofDose)
  const groups = [...Map.groupBy(runs, ({ series }) => series).values()].flatMap((members) => {
    const folds = members.flatMap((run) =>
      (byRun.get(run.id) ?? []).map(({ item, repeat, diagnosis, text }) => {
        const name = [
          `${presentation.item ?? 'Item'} ${item}`,
          run.repeats && `repeat ${repeat}`,
          wordDose(run),
        ]
        return fold(
          `${name.filter(Boolean).join(', ')}: ${designOf(run).wordOutcome(diagnosis)}`,
          `<pre>\n${escapeHtml(text)}</pre>`,
        )
      }),
    )
    const first = members[0]!
    const name = [word.modelName(first), first.dataset, methodOf(first) ?? [], differences(first)].flat()
    return folds.length > 0 ? [fold(name.join(', '), folds.join('\n'))] : []
  })
  const which =
    replies.length < total ? `a random ${replies.length} of the ${word.count(total)} trials` : 'each trial'
  return ['<h2>Replies</h2>', note(`The reply that counted in ${which}.`), ...groups].join('\n')
}

import { Random } from '../../base/random.ts'
import type { Presentation } from '../../figures/presentation.ts'
import { distinct } from '../../figures/series.ts'
import type { Choice } from '../../stats/contrast.ts'
import type { SampledReply, ReportData } from '../../stats/results.ts'
import { loadEntry } from '../../store/datasets.ts'
import type { Study } from '../../store/studies.ts'
import { findAnswered, findDetail } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import { benchmarkNamed } from '../contract/registry.ts'
import { breakdownOf } from './breakdown.ts'
import { selectAll } from './choices.ts'
import { findingsOf } from './findings.ts'
import { glanceOf } from './glance.ts'
import { methodsText } from './methods-text.ts'
import type { Measured } from './run-result.ts'
import { studyHead } from './study-result.ts'
import { trialTable, type TrialTable } from './trial-table.ts'

/** With these limits a report stays small enough to send by mail. */
const MOST_REPLIES = 300
const LONGEST_REPLY = 8000

export type Report = ReportData & { table: TrialTable; presentation: Presentation }

export function openReport(workspace: Workspace, studies: Study[], where: Choice[] = []): Report {
  return workspace.read(() => {
    const table = trialTable(workspace, studies)
    const chosen = selectAll(table, where)
    const own = table.ofItems(chosen)
    const shown = own.runsShown(chosen)
    const { report } = benchmarkNamed(studies[0]!.benchmark)
    return {
      ...glanceOf(table, chosen, shown),
      table,
      presentation: report,
      analysis: report.analyse?.(
        workspace,
        shown.map(({ run }) => run),
      ),
      studies: studies.map((study) => studyHead(workspace, study)),
      models: distinct(table.runs.map(({ result }) => result.model)),
      breakdown: breakdownOf(own, shown),
      replies: sampleReplies(workspace, shown),
      findings: findingsOf(table, chosen),
      methods: methodsText(table),
    }
  })
}

/** A uniform sample, so that a reader is not shown a choice of the best or the worst. */
function sampleReplies(workspace: Workspace, measured: Measured[]): SampledReply[] {
  const all = measured.flatMap(({ run, scored }) => scored.map((trial) => ({ run, trial })))
  const chosen = new Set(new Random('report').sample(all, MOST_REPLIES))
  return all
    .filter((one) => chosen.has(one))
    .map(({ run, trial: { ordinal, repeat, diagnosis } }) => {
      const { id, answer } = findAnswered(workspace, { run: run.id, ordinal, repeat })!
      const { reply: text } = benchmarkNamed(run.benchmark).scorer.finalReply(
        answer,
        findDetail(workspace, id, run.marking),
      )
      return {
        run: run.id,
        item: loadEntry(workspace, run.dataset, ordinal).label,
        repeat,
        diagnosis,
        text: text.length > LONGEST_REPLY ? `[…] ${text.slice(-LONGEST_REPLY)}` : text,
      }
    })
}

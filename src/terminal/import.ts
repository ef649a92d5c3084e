import { studyResult } from '../engine/results/study-result.ts'
import { scoreStudy } from '../engine/run/start.ts'
import { importFiles, type ImportRequest } from '../engine/transfer/import.ts'
import { counted } from '../figures/format.ts'
import type { StudyResult } from '../stats/results.ts'
import { findStudy, type Study } from '../store/studies.ts'
import { followColumns, updateVerdicts } from './rescoring.ts'
import { stopWithWorkLeft, watch, wordStudy } from './study.ts'
import type { Terminal } from './terminal.ts'

/** Returns the studies that were scored to their end. */
export async function importAndScore(terminal: Terminal, request: ImportRequest): Promise<Study[]> {
  const { lab } = terminal
  await lab.sandbox.ready()
  const imported = await importFiles(lab.path, request)
  for (const notice of imported.notices) terminal.notify(notice)
  await updateVerdicts(terminal, lab.workspace)

  const { studies, replayed, conflicts, skipped } = imported
  let { added } = imported
  const finished: Study[] = []
  const results: StudyResult[] = []
  for (const id of studies) {
    const study = findStudy(lab.workspace, id)
    const isReplayed = replayed.includes(id)
    const runner = await scoreStudy(lab, study, isReplayed ? 'replay' : 'score')
    const before = runner.progress.scored
    const ending = await watch(terminal, runner)
    if (isReplayed) added += ending.scored - before
    if (isReplayed && ending.message && !runner.isStopping) terminal.notify(ending.message)
    results.push(studyResult(lab.workspace, study))
    // A merged study may lack a shard, which is no work of this command's.
    if (ending.status !== 'done' && runner.isStopping) {
      stopWithWorkLeft(terminal, ending, `resume ${id}`)
      break
    }
    if (ending.status === 'done') finished.push(study)
  }
  await followColumns(terminal)
  const status = finished.length === studies.length ? 'done' : 'stopped'
  const runs = results.flatMap((result) => result.runs)
  terminal.print({ study: null, ...results[0], status, runs, studies, added, conflicts, skipped }, () =>
    [
      ...results.map(wordStudy),
      `${counted(added, 'new trial')}${conflicts ? `, and ${conflicts} left out for their other replies` : ''}.`,
    ].join('\n\n'),
  )
  return finished
}

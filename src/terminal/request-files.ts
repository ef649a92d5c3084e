import { estimatePlan } from '../engine/plan/estimate.ts'
import { planStudy } from '../engine/plan/plan.ts'
import { outputFolder } from '../engine/plan/shard.ts'
import { studyResult } from '../engine/results/study-result.ts'
import { checkRequestFiles, requestFiles } from '../engine/run/batches/by-hand.ts'
import { startStudy } from '../engine/run/start.ts'
import { counted } from '../figures/format.ts'
import { prepareFolder, writeFiles } from '../files/output-files.ts'
import { batchOf } from '../store/batches.ts'
import { updateVerdicts } from './rescoring.ts'
import { printEstimate, stopWithWorkLeft, watch, wordStudy } from './study.ts'
import type { Terminal } from './terminal.ts'

/** `--do_batch`: takes a study as far as its stored replies go, and writes down the requests that come next. */
export async function writeRequests(
  terminal: Terminal,
  { dryRun, ...spec }: Record<string, unknown>,
): Promise<void> {
  const { lab, notify } = terminal
  const plan = await planStudy(spec, lab)
  checkRequestFiles(plan)
  if (dryRun)
    return printEstimate(terminal, await estimatePlan(lab, { ...plan, spec: { ...plan.spec, batch: true } }))
  const folder = outputFolder(plan.spec.output_path!, plan.spec.shard)
  prepareFolder(folder)
  const runner = await startStudy(lab, plan, notify, 'replay')
  const ending = await watch(terminal, runner)
  if (runner.isStopping) return stopWithWorkLeft(terminal, ending, `resume ${runner.study.id} --batch`)
  await updateVerdicts(terminal, lab.workspace)

  const waiting = plan.models.map((model) => ({ model, keys: runner.parkedFor(model.name) }))
  let written = 0
  const files = waiting.flatMap(({ model, keys }) => {
    const parts = requestFiles(lab.workspace, folder, model, keys)
    for (const part of parts) written += [...part.lines()].filter(Boolean).length
    return writeFiles(folder, parts, notify)
  })
  const parked = waiting.flatMap(({ keys }) => keys)
  const requests = parked.filter((key) => !batchOf(lab.workspace, key)).length
  const batched = parked.length - requests
  const earlier =
    written > requests
      ? ` It also holds ${counted(written - requests, 'request')} from earlier today. If you have uploaded any of those, move the file away and run this again, or you pay for them twice.`
      : ''
  const result = { ...studyResult(lab.workspace, runner.study), newCalls: 0, requests, files }
  terminal.print(result, () =>
    requests === 0 && batched > 0
      ? `${counted(batched, 'call is', 'calls are')} in a batch already, so there is nothing to ask yet. To collect them: ${terminal.suggest(`resume ${runner.study.id}`)}`
      : requests === 0
        ? `${wordStudy(result)}\n\nEvery reply is stored, so there is nothing to ask.`
        : `Wrote ${counted(requests, 'request')} to ${files.join(', ')}.${earlier}\nSend that as a batch, then: ${terminal.suggest('import RESULTS.jsonl')}`,
  )
}

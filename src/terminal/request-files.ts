import { sumOf } from '../base/lists.ts'
import { estimatePlan } from '../engine/plan/estimate.ts'
import { planStudy } from '../engine/plan/plan.ts'
import { outputFolder } from '../engine/plan/shard.ts'
import { studyResult } from '../engine/results/study-result.ts'
import { checkRequestFiles, writeRequestFiles } from '../engine/run/batches/by-hand.ts'
import { startStudy } from '../engine/run/start.ts'
import { count, counted } from '../figures/format.ts'
import { prepareFolder } from '../files/output-files.ts'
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
  const byModel = waiting.map(({ model, keys }) => writeRequestFiles(lab.workspace, folder, model, keys))
  const newFiles = byModel.flatMap(({ files }) => files)
  const earlier = byModel.flatMap((one) => one.earlier)
  const earlierFiles = earlier.map(({ path }) => path)
  const written = sumOf(byModel, (one) => one.written)
  const parked = waiting.flatMap(({ keys }) => keys)
  const requests = parked.filter((key) => !batchOf(lab.workspace, key)).length
  const batched = parked.length - requests
  const files = written > 0 ? newFiles : earlierFiles
  const study = { ...runner.study, message: ending.message }
  const result = { ...studyResult(lab.workspace, study), newCalls: 0, requests, files, earlierFiles }
  terminal.print(result, () => {
    if (requests === 0 && batched > 0)
      return `${counted(batched, 'call is', 'calls are')} in a batch already, so there is nothing to ask yet. To collect them: ${terminal.suggest(`resume ${runner.study.id}`)}`
    if (requests === 0) return `${wordStudy(result)}\n\nEvery reply is stored, so there is nothing to ask.`
    return [
      written > 0
        ? `Wrote ${counted(written, 'request')} to ${newFiles.join(', ')}. Send that as a batch.`
        : [],
      earlier.map(
        ({ path, own, others }) =>
          `${path} already holds ${counted(own, 'request')} of this study${others > 0 ? `, and ${count(others)} of others` : ''}.`,
      ),
      earlier.length > 0
        ? 'Send such a file unless its batch is still out. To have its requests written anew, delete it and run this again.'
        : [],
      `Then: ${terminal.suggest('import RESULTS.jsonl')}`,
    ]
      .flat()
      .join('\n')
  })
}

import { z } from 'zod'
import type { ExportedRun } from '../../../engine/contract/formats.ts'
import { asFloat, dataToJson } from '../../../files/exact-json.ts'
import { listOf, wholeNumbers } from '../../../files/options.ts'
import type { OutputFile } from '../../../files/output-files.ts'
import { meanOf } from '../../../stats/intervals.ts'
import { ratioOf } from '../layouts.ts'
import { builtInMode } from '../methods/index.ts'
import { repliesFileOf } from '../replies-file.ts'
import { inferTask } from '../task.ts'
import { SCRIPT_MODES, type Settings, type InductionShapes } from '../types.ts'
import { fileName, parseFileName, taskTypeOf, type FileLabel } from './file-name.ts'
import { replyRow } from './write-row.ts'

type Run = ExportedRun<InductionShapes>

/** The flags that the script copies into its file names as they were given. */
const namingSchema = z.object({
  task: z.string().optional(),
  task_type: listOf(z.string()).optional(),
  data_path: listOf(z.string(), 'paths').optional(),
  dataset: z.unknown().optional(),
  position: wholeNumbers(z.int()).optional(),
})

function labelOf({ result, settings, entries }: Run, spec: z.infer<typeof namingSchema>): FileLabel {
  const imported = result.source === undefined ? undefined : parseFileName(result.source)
  if (imported) return imported
  const { task, mode, nTrain, noisy, ood, position } = settings
  const isScriptLine = spec.task !== undefined && spec.data_path?.length === 1 && spec.dataset === undefined
  const onlyPosition = spec.position?.length === 1 ? spec.position[0] : undefined
  return {
    model: result.model,
    task: task === 'crypto' && !spec.task ? inferTask(entries().map(({ item }) => item)) : task,
    oodRatio: ratioOf(ood, nTrain),
    noiseRatio: ratioOf(noisy, nTrain),
    mode,
    taskType: isScriptLine ? (spec.task_type?.[0] ?? '') : taskTypeOf(result.dataset),
    position: spec.position && (position ?? onlyPosition),
  }
}

/** Whether the script's file names and rows can say what a run is. */
const fitsScript = (settings: Settings): boolean =>
  SCRIPT_MODES.some((mode) => mode === builtInMode(settings)) &&
  !(settings.noiseKind ?? settings.resample ?? settings.factors)

/** A file of replies for each run, and the script's three summaries. */
export function writeRuns(runs: Run[], spec: Record<string, unknown>): OutputFile[] {
  const naming = namingSchema.parse(spec)
  const named = new Map<string, { run: Run; label: FileLabel; name: string }>()
  for (const run of runs) {
    const plain = labelOf(run, naming)
    if (!fitsScript(run.settings)) {
      const { name } = repliesFileOf(run)
      named.set(name, { run, label: plain, name })
      continue
    }
    const label = named.has(fileName(plain))
      ? { ...plain, taskType: `${plain.taskType}-${run.result.id}` }
      : plain
    named.set(fileName(label), { run, label, name: fileName(label) })
  }
  const files = [...named.values()]
  // In a summary, part of a run would pass for the whole.
  const finished = files.filter(({ run: { result } }) => result.trials === result.planned)
  const nameOf = new Map(finished.map(({ run, name }) => [run.result.id, name]))
  const summary = (name: string, rows: object[]): OutputFile => ({
    name,
    kind: 'log',
    lines: () => rows.map(dataToJson),
  })

  return [
    ...files.map(({ run, name }): OutputFile => {
      const lines = (): Iterable<string> =>
        run.trials().map((trial) => dataToJson(replyRow(trial, run.settings, run.rules)))
      return fitsScript(run.settings) ? { name, kind: 'replies', lines } : repliesFileOf(run)
    }),
    summary(
      'results.jsonl',
      finished.map(({ run, label }) => resultsRow(run, label)),
    ),
    summary(
      'consistency_score/completed.jsonl',
      finished.map(({ run, name }) => ({
        file_name: name,
        completed: run.scores.map(({ correct }) => correct),
      })),
    ),
    summary(
      'consistency_score/consistency_score.jsonl',
      finished.flatMap(({ run: { result }, name }) => {
        const pair = result.versusClean
        if (!pair || !nameOf.has(pair.run)) return []
        return {
          clean_path: nameOf.get(pair.run),
          noisy_path: name,
          consistency_score: asFloat(pair.consistency),
          both_right: pair.bothRight,
          both_wrong: pair.bothWrong,
          clean_right_noisy_wrong: pair.onlyFirst,
          clean_wrong_noisy_right: pair.onlySecond,
        }
      }),
    ),
  ]
}

function resultsRow({ scores, settings, result }: Run, label: FileLabel): object {
  /** One for each repeat, then their mean and their population standard deviation. */
  const accuracies = (field: 'credit' | 'correct'): object[] => {
    const each = [...Map.groupBy(scores, ({ repeat }) => repeat).values()].map((trials) =>
      Number(meanOf(trials.map((trial) => trial[field])).toFixed(15)),
    )
    const mean = meanOf(each)
    return [...each, mean, Math.sqrt(meanOf(each.map((value) => (value - mean) ** 2)))].map(asFloat)
  }
  return {
    task: label.task,
    model: label.model,
    task_type: label.taskType,
    ood_ratio: asFloat(label.oodRatio),
    noise_ratio: asFloat(label.noiseRatio),
    mode: label.mode,
    item_acc: accuracies('credit'),
    task_acc: accuracies('correct'),
    position: label.position ?? 'None',
    // Two runs may agree in all the rest.
    run: result.id,
    factors: fitsScript(settings) ? undefined : result.factors,
  }
}

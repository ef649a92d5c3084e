import { z } from 'zod'
import type { ExportedRun, ExportedTrial } from '../../../engine/contract/formats.ts'
import { asConstant, asFloat, dataToJson } from '../../../files/exact-json.ts'
import { listOf, wholeNumbers } from '../../../files/options.ts'
import type { OutputFile } from '../../../files/output-files.ts'
import { repr, type Value } from '../../../python/value.ts'
import type { Outcome } from '../../../sandbox/types.ts'
import { meanOf } from '../../../stats/intervals.ts'
import { exportedNotes } from '../datasets/dataset.ts'
import { ratioOf } from '../examples/layouts.ts'
import { extractCode } from '../../../models/code/index.ts'
import { builtInMode } from '../methods/index.ts'
import { views } from '../methods/srr.ts'
import { showExample } from '../prompts.ts'
import { asScored } from '../scoring/score.ts'
import { inferTask } from '../task.ts'
import { REFERENCE_MODES, type Settings, type InductionShapes, type Candidate } from '../types.ts'
import { fileName, parseFileName, taskTypeOf, type FileLabel } from './file-name.ts'
import { LABELLED_KINDS, referenceWarningOf } from './read.ts'
import { repliesFileOf } from './replies-file.ts'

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
  const isReferenceLine =
    spec.task !== undefined && spec.data_path?.length === 1 && spec.dataset === undefined
  const onlyPosition = spec.position?.length === 1 ? spec.position[0] : undefined
  return {
    model: result.model,
    task: task === 'crypto' && !spec.task ? inferTask(entries().map(({ item }) => item)) : task,
    oodRatio: ratioOf(ood, nTrain),
    noiseRatio: ratioOf(noisy, nTrain),
    mode,
    taskType: isReferenceLine ? (spec.task_type?.[0] ?? '') : taskTypeOf(result.dataset),
    position: spec.position && (position ?? onlyPosition),
  }
}

/** Whether the script's file names and rows can say what a run is. */
const fitsReference = (settings: Settings): boolean =>
  REFERENCE_MODES.some((mode) => mode === builtInMode(settings)) &&
  !(settings.noiseKind ?? settings.resample ?? settings.factors)

/** A file of replies for each run, and the script's three summaries. */
export function writeRuns(runs: Run[], spec: Record<string, unknown>): OutputFile[] {
  const naming = namingSchema.parse(spec)
  const named = new Map<string, { run: Run; label: FileLabel; file: OutputFile }>()
  for (const run of runs) {
    let label = labelOf(run, naming)
    const fits = fitsReference(run.settings)
    if (fits && named.has(fileName(label)))
      label = { ...label, taskType: `${label.taskType}-${run.result.id}` }
    const lines = (): Iterable<string> => run.trials().map((trial) => dataToJson(replyRow(trial, run)))
    const file: OutputFile = fits ? { name: fileName(label), kind: 'replies', lines } : repliesFileOf(run)
    named.set(file.name, { run, label, file })
  }
  const files = [...named.values()]
  // In a summary, part of a run would pass for the whole.
  const finished = files.filter(({ run: { result } }) => result.trials === result.planned)
  const nameOf = new Map(finished.map(({ run, file }) => [run.result.id, file.name]))
  const summaries = {
    'results.jsonl': finished.map(({ run, label }) => resultsRow(run, label)),
    'consistency_score/completed.jsonl': finished.map(({ run, file }) => ({
      file_name: file.name,
      completed: run.scores.map(({ correct }) => correct),
    })),
    'consistency_score/consistency_score.jsonl': finished.flatMap(({ run, file }) => {
      const pair = run.result.versusClean
      if (!pair || !nameOf.has(pair.run)) return []
      return {
        clean_path: nameOf.get(pair.run),
        noisy_path: file.name,
        consistency_score: asFloat(pair.consistency),
        both_right: pair.bothRight,
        both_wrong: pair.bothWrong,
        clean_right_noisy_wrong: pair.onlyFirst,
        clean_wrong_noisy_right: pair.onlySecond,
      }
    }),
  }
  const logs = Object.entries<object[]>(summaries).map(([name, rows]): OutputFile => ({
    name,
    kind: 'log',
    lines: () => rows.map(dataToJson),
  }))
  return [...files.map(({ file }) => file), ...logs]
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
    factors: fitsReference(settings) ? undefined : result.factors,
  }
}

const ruleOf = ({ reply }: Candidate): string => extractCode(reply) ?? '# no function in the reply'

function resultOf(outcome: Outcome | undefined): Value {
  if (!outcome) return 'no output'
  if (outcome.status === 'ok') return outcome.value
  return outcome.status === 'error' ? outcome.message : outcome.status
}

/** A trial as a row of the research script's files. It holds just the tests and rounds that the study counts. */
function replyRow(trial: ExportedTrial<InductionShapes>, { settings, rules }: Run): object {
  const { mode, noiseWarning, goodEnough = 1 } = settings
  const { entry, drawn } = trial
  const { selected, ...answer } = asScored(trial, rules)
  const candidates = answer.candidates.filter(({ round }) => round < selected.length)
  const replies = candidates.map(({ reply }) => reply)
  const examples = drawn.map(({ input, output }) => ({ input, output }))
  const common = {
    ...exportedNotes(entry.notes),
    train: asConstant(entry.item.train),
    test: entry.item.test.slice(0, rules.nTest).map(asConstant),
    examples,
    labels: drawn.map(({ kind }) => LABELLED_KINDS.findIndex((labelled) => labelled === kind)),
    finish: candidates.some(({ finish }) => finish !== 'stop')
      ? candidates.map(({ finish }) => finish)
      : undefined,
    noise_warning: noiseWarning === referenceWarningOf(mode) ? undefined : noiseWarning,
  }
  if (mode === 'base' || mode === 'cot' || mode === 'sc') {
    const response = mode === 'sc' ? replies : replies[0]
    return { ...common, examples: examples.map(showExample).join('\n'), response }
  }

  const selected_response = replies[selected.at(-1)![0]!]
  if (mode === 'sr') {
    const feedback = (answer.critiques ?? []).slice(0, candidates.length)
    const rule_candidates = candidates.slice(0, feedback.length).map(ruleOf)
    return { ...common, response: replies, rule_candidates, feedback, selected_response }
  }

  const response = candidates.map((candidate, i) => {
    const { round, reply, seen = [], step } = candidate
    const execution = examples.map(({ input, output }, j) => ({
      input: repr(input),
      res: resultOf(seen[j]?.outcome),
      output,
    }))
    const correct = execution.filter((_, j) => seen[j]?.passed)
    return {
      round,
      response: reply,
      examples: mode === 'srr' && round === 0 ? views(examples)[i] : undefined,
      correct,
      wrong: execution.filter((_, j) => !seen[j]?.passed),
      prompt: mode === 'srr' ? (trial.promptOf(step) ?? '') : undefined,
      execution,
      rule: ruleOf(candidate),
      accuracy: asFloat(correct.length / examples.length),
    }
  })
  // The script lists the best of each round that did not end the search early.
  const bests = selected.map(([index]) => response[index!]!)
  const stoppedEarly = bests.at(-1)!.correct.length / examples.length >= goodEnough
  const response_candidates = stoppedEarly ? bests.slice(0, -1) : bests
  return { ...common, response_candidates, response, selected_response }
}

import { messageOf, TrialFault } from '../../base/errors.ts'
import { hashOf } from '../../base/hash.ts'
import { Random } from '../../base/random.ts'
import { ModelStopped } from '../../models/faults.ts'
import { loadEntry } from '../../store/datasets.ts'
import type { Run, StudyRun } from '../../store/runs.ts'
import { findAnswered, saveTrial, type Transcript, type Usage } from '../../store/trials.ts'
import { saveVerdict, type StoredVerdict } from '../../store/verdicts.ts'
import type { Benchmark } from '../contract/benchmark.ts'
import { benchmarkNamed } from '../contract/registry.ts'
import { TrialJournal, type JournalParts, type Scope } from './trial-journal.ts'
import { scoreAnswer } from './verdict.ts'

export interface TrialTask {
  run: StudyRun
  ordinal: number
  repeat: number
}

/** Draws a trial. Its streams are named by seed, item and repeat alone, so any two runs compare as pairs. */
export function poseTrial(
  benchmark: Benchmark,
  run: Pick<Run, 'model' | 'settings' | 'seed' | 'generation'>,
  item: unknown,
  repeat: number,
): { puzzle: unknown; drawn: unknown; scope: Scope; random: Random } {
  const { model, settings, seed, generation } = run
  const stimulus = hashOf(benchmark.key.stimulus(item))
  const random = new Random(seed, stimulus, repeat)
  return {
    ...benchmark.pose(item, settings, random.stream('pose'), repeat),
    scope: { model, condition: benchmark.key.condition(settings), stimulus, seed, repeat, generation },
    random: random.stream('solve'),
  }
}

/** Solves a trial unless it has an answer, and scores it. A fault is stored, and thrown again. */
export async function runTrial(
  { run, ordinal, repeat }: TrialTask,
  parts: JournalParts,
): Promise<StoredVerdict> {
  const { workspace } = parts
  const { settings, marking } = run
  const benchmark = benchmarkNamed(run.benchmark)
  const slot = { run: run.id, ordinal, repeat }
  const { id: itemId, item } = loadEntry(workspace, run.dataset, ordinal)

  const score = (transcript: Transcript & { trial?: number }): Promise<StoredVerdict> =>
    scoreAnswer(parts, { ...transcript, benchmark: run.benchmark, itemId, item, settings }, marking)

  const stored = findAnswered(workspace, slot)
  if (stored) {
    const verdict = await score({ ...stored, trial: stored.id })
    workspace.write(() => saveVerdict(workspace, stored.id, marking, verdict))
    return verdict
  }

  const { puzzle, drawn, scope, random } = poseTrial(benchmark, run, item, repeat)
  const journal = new TrialJournal(parts, run, scope)
  const context = { ask: journal.ask, execute: journal.execute, sandbox: parts.sandbox, random }
  const save = (usage: Usage, answer: unknown, failure: string | null): number =>
    saveTrial(workspace, { ...slot, item: itemId, drawn, ...usage, steps: journal.steps, answer, failure })
  let answer: unknown
  let verdict: StoredVerdict
  try {
    answer = await benchmark.solve(puzzle, settings, context)
    verdict = await score({ drawn, steps: journal.steps, answer })
  } catch (error) {
    const usage = await journal.settle()
    if (error instanceof TrialFault || error instanceof ModelStopped)
      workspace.write(() => save(usage, null, messageOf(error)))
    throw error
  }

  const usage = await journal.settle()
  workspace.write(() => saveVerdict(workspace, save(usage, answer, null), marking, verdict))
  return verdict
}

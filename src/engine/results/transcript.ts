import { inputError } from '../../base/errors.ts'
import { designOf } from '../../figures/design.ts'
import type { Message } from '../../models/types.ts'
import { findCall } from '../../store/journal.ts'
import { runAt, type StudyRun } from '../../store/runs.ts'
import type { TrialAddress, TrialRow } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import { benchmarkNamed } from '../contract/registry.ts'
import { storedTrial, type StepNote, type StoredTrial } from '../contract/stored.ts'
import { keyAfter } from '../trial/trial-journal.ts'

export type Standing = 'right' | 'wrong' | 'failed' | 'unscored'

export interface Call extends StepNote {
  /** It was asked, and has no reply. */
  isUnanswered?: boolean
  /** A later try took its place. */
  isReplaced?: boolean
}

/** One trial, as people read it. `own` is what its benchmark adds. */
export interface Transcript<Own = unknown> extends TrialAddress {
  calls: Call[]
  standing: Standing
  /** Its verdict, in its benchmark's words. */
  outcome?: string
  reason?: string
  failure: string | null
  /** Whether it would have been right had it ended after each round. */
  byRound: boolean[]
  own?: Own
}

const REASONS: Record<string, string> = {
  'cut-off': 'The reply reached the token limit before it ended.',
  refused: 'The provider declined to answer.',
  'no-answer': 'No answer was found in the reply.',
  'wrong-answer': 'The reply does not give the right answer.',
}

export function standingOf({ failure, correct }: Pick<TrialRow, 'failure' | 'correct'>): Standing {
  if (failure !== null) return 'failed'
  return correct === null ? 'unscored' : correct ? 'right' : 'wrong'
}

export function transcriptAt(workspace: Workspace, address: TrialAddress): Transcript {
  return workspace.read(() => {
    const run = runAt(workspace, address.run)
    const benchmark = benchmarkNamed(run.benchmark)
    const trial = storedTrial(workspace, run, address)
    if (!trial) throw inputError('This run has no such trial yet.')
    const { steps, reason, own } = benchmark.report.annotate?.(trial, run) ?? {}
    return {
      ...address,
      calls: withNotes(callsOf(workspace, trial), steps ?? finalStep(run, trial)),
      standing: standingOf(trial),
      outcome: trial.correct === null ? undefined : designOf(run).wordOutcome(trial.diagnosis),
      reason: reason ?? REASONS[trial.diagnosis ?? ''],
      failure: trial.failure,
      byRound: Array.from(trial.byRound ?? '', (digit) => digit === '1'),
      own,
    }
  })
}

function finalStep({ benchmark }: StudyRun, { steps, answer, detail }: StoredTrial): StepNote[] {
  if (steps.length > 0 || answer === null) return []
  const { reply: text, finish } = benchmarkNamed(benchmark).scorer.finalReply(answer, detail)
  return [{ step: 'answer', reply: { text, finish } }]
}

/** The replies of a trial that has no calls in the journal, as its answer holds them. */
export function importedSteps(
  workspace: Workspace,
  run: StudyRun,
  slot: Omit<TrialAddress, 'run'>,
): StepNote[] {
  const trial = storedTrial(workspace, run, slot)!
  return benchmarkNamed(run.benchmark).report.annotate?.(trial, run).steps ?? finalStep(run, trial)
}

function callsOf(workspace: Workspace, { steps }: StoredTrial): Call[] {
  const stored = steps.map(({ key }) => findCall(workspace, key))
  return steps.map(({ step, key }, i) => {
    const before = stored.slice(0, i).flatMap((call) => (call ? [call.request.messages] : []))
    return {
      step,
      prompt: stored[i] && newMessages(stored[i].request.messages, before),
      reply: stored[i]?.reply,
      isUnanswered: !stored[i],
      isReplaced: steps[i + 1]?.key === keyAfter(key),
    }
  })
}

/** Of a conversation, only what an earlier call has not shown already. */
function newMessages(messages: Message[], before: Message[][]): Message[] {
  const start = before.findLast(
    (earlier) =>
      earlier.length < messages.length && earlier.every(({ content }, i) => content === messages[i]!.content),
  )
  return messages.slice(start?.length)
}

/** A step that the journal lacks, as those of an imported file, follows the one that is noted before it. */
function withNotes(journal: Call[], notes: StepNote[]): Call[] {
  const calls = journal.map((call): Call => {
    const note = notes.find(({ step }) => step === call.step)
    return { ...(call.isReplaced ? { title: note?.title, round: note?.round } : note), ...call }
  })
  notes.forEach((note, i) => {
    if (journal.some(({ step }) => step === note.step)) return
    calls.splice(calls.findLastIndex(({ step }) => step === notes[i - 1]?.step) + 1, 0, note)
  })
  return calls
}

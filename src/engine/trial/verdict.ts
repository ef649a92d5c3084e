import { inputError, TrialFault } from '../../base/errors.ts'
import { term } from '../../base/terms.ts'
import { readReply } from '../../models/reply.ts'
import { packageFor, sandboxVersion } from '../../sandbox/packages.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import { decidedItems, saveDecision, setUndone, standingDecisions } from '../../store/decisions.ts'
import { findReply } from '../../store/journal.ts'
import { loadMarking } from '../../store/markings.ts'
import type { Marking, Verdict } from '../../store/records.ts'
import {
  packagesLost,
  saveVerdict,
  scorersOfTrial,
  verdictsOnItem,
  verdictSource,
  type StoredVerdict,
  type VerdictSource,
  type Warning,
} from '../../store/verdicts.ts'
import type { Workspace } from '../../store/workspace.ts'
import type { Benchmark, Solved } from '../contract/benchmark.ts'
import { benchmarkNamed, isRegistered } from '../contract/registry.ts'

/** All that a benchmark's verdicts depend on, beside the answer and the marking. */
export function scorerOf({ name, version, scorer }: Benchmark): string {
  return `${name} ${version}${scorer.runsNoCode ? '' : `, ${sandboxVersion()}`}`
}

/** Those that gave these trials' verdicts, which a missing package may have kept from the present one. */
export function scorersOf(trials: { scorer: string | null }[], benchmark: Benchmark): string {
  const scorers = new Set(trials.flatMap(({ scorer }) => scorer || []))
  return [...scorers].toSorted().join('; ') || scorerOf(benchmark)
}

export async function scoreAnswer(
  { workspace, sandbox }: { workspace: Workspace; sandbox: Sandbox },
  source: VerdictSource,
  marking: Marking,
): Promise<StoredVerdict> {
  const benchmark = benchmarkNamed(source.benchmark)
  const scorer = scorerOf(benchmark)
  const earlier = source.trial === undefined ? [] : scorersOfTrial(workspace, source.trial)
  const [lost] = earlier.flatMap((other) => packagesLost(other, [scorer]))
  const guarded = lost ? lacking(lost, sandbox) : sandbox
  const verdict = await benchmark.scorer.score(withDecisions(workspace, source), marking, guarded)
  // A package was added or removed meanwhile, so the verdict would name the wrong ones.
  if (scorerOf(benchmark) !== scorer) return scoreAnswer({ workspace, sandbox }, source, marking)
  return { ...verdict, scorer, warning: warningOn(workspace, source, verdict) }
}

/** For an answer that has a verdict from a sandbox with this package: no other marking may fault it for an import. */
function lacking(name: string, sandbox: Sandbox): Sandbox {
  return {
    ready: () => sandbox.ready(),
    close: () => sandbox.close(),
    async run(job) {
      const outcomes = await sandbox.run(job)
      if (!outcomes.some((outcome) => outcome.status === 'error' && outcome.missingModule)) return outcomes
      throw new TrialFault(
        `The answer was scored with ${name}, which this sandbox lacks. Add it with ${term('addPackage', packageFor(name) ?? 'FILE.whl')}.`,
      )
    },
  }
}

/** Scores at once, for a benchmark whose marking people decide on. */
function markAnswer(workspace: Workspace, source: VerdictSource, marking: Marking): StoredVerdict {
  const benchmark = benchmarkNamed(source.benchmark)
  const verdict = benchmark.scorer.mark!(withDecisions(workspace, source), marking)
  return { ...verdict, scorer: scorerOf(benchmark), warning: warningOn(workspace, source, verdict) }
}

function withDecisions(workspace: Workspace, source: VerdictSource): Solved {
  return { ...source, decisions: standingDecisions(workspace, source.itemId) }
}

function warningOn(workspace: Workspace, source: VerdictSource, verdict: Verdict): Warning | undefined {
  const { reply, finish } = benchmarkNamed(source.benchmark).scorer.finalReply(source.answer, verdict.detail)
  if (verdict.correct) return finish === 'cut-off' ? 'right-though-cut-off' : undefined
  if (verdict.diagnosis === 'cut-off' || verdict.diagnosis === 'refused') return verdict.diagnosis
  if (verdict.missingModule) return 'missing-module'
  if (!verdict.isUnanswered) return undefined

  const { answer, reasoning } = readReply(reply)
  const hasReasoningField = (): boolean =>
    source.steps.some(({ key }) => {
      const stored = findReply(workspace, key)
      return stored?.text === reply && stored.reasoning?.trim()
    })
  return answer.trim() === '' && (reasoning || hasReasoningField()) ? 'reasoning-only' : 'no-answer'
}

/** Stores a person's decision on an item's marking. Every verdict on the item follows, in the same commit. */
export function decide(workspace: Workspace, item: number, decision: unknown): void {
  workspace.write(() => {
    saveDecision(workspace, item, decision)
    markAgain(workspace, item)
  })
}

/** Takes a decision back or, with `isUndone` false, lets it stand again. */
export function undoDecision(workspace: Workspace, id: number, isUndone = true): void {
  workspace.write(() => {
    const item = setUndone(workspace, id, isUndone)
    if (item === undefined) throw inputError('This workspace holds no such change.')
    markAgain(workspace, item)
  })
}

export function markAllAgain(workspace: Workspace): void {
  for (const item of decidedItems(workspace)) markAgain(workspace, item)
}

function markAgain(workspace: Workspace, item: number): void {
  const verdicts = verdictsOnItem(workspace, item)
  for (const keys of Map.groupBy(verdicts, ({ scoring, revision }) => scoring + revision).values()) {
    const marking = loadMarking(workspace, keys[0]!)
    for (const { trial } of keys) {
      const source = verdictSource(workspace, trial)
      if (isRegistered(source.benchmark))
        saveVerdict(workspace, trial, marking, markAnswer(workspace, source, marking))
    }
  }
}

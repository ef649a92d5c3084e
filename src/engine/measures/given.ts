import { textsOf } from '../../models/reply.ts'
import { dictOf, valuesIn, type Value } from '../../python/value.ts'
import { findReply } from '../../store/journal.ts'
import type { ScoredSlot } from '../../store/columns.ts'
import type { StudyRun } from '../../store/runs.ts'
import type { Workspace } from '../../store/workspace.ts'
import { benchmarkNamed, factorsOf } from '../contract/registry.ts'
import { storedTrial } from '../contract/stored.ts'
import { fieldsIn } from '../results/item-fields.ts'
import { callsOf } from '../transfer/call-lines.ts'

/** The `trial` that a measure's Python gets. A conversation's calls repeat each other, so they come only on demand. */
export function trialForPython(
  workspace: Workspace,
  run: StudyRun,
  slot: ScoredSlot,
  withCalls: boolean,
): Value {
  const { report, scorer, measures } = benchmarkNamed(run.benchmark)
  const { entry, drawn, answer, detail, steps } = storedTrial(workspace, run, slot)!
  const solved = { item: entry.item, drawn, answer, detail }
  const { item, own } = report.forMeasures?.({ entry, drawn, answer, detail }) ?? {
    item: valuesIn(Object(entry.item)),
    own: {},
  }
  const { reply: text } = scorer.finalReply(answer, detail)
  const replies = steps
    .toReversed()
    .values()
    .map(({ key }) => findReply(workspace, key))
  const counted = replies.find((reply) => reply?.text === text) ?? { text }
  const calls = Array.from(withCalls ? callsOf(workspace, run, slot) : []).flatMap(
    ({ step, prompt = [], reply }) => (reply ? { step, messages: prompt, ...textsOf(reply) } : []),
  )
  const { repeat, correct, credit, diagnosis, inputTokens, outputTokens, reasoningTokens } = slot
  return dictOf({
    ...valuesIn({
      factors: factorsOf(run),
      ...textsOf(counted),
      ...(withCalls && { calls }),
      repeat,
      correct: correct === 1,
      credit,
      diagnosis,
      inputTokens,
      outputTokens,
      reasoningTokens,
      ...Object.fromEntries(Object.keys(measures).map((name) => [name, null])),
      ...JSON.parse(slot.measures ?? '{}'),
      ...report.columns?.(solved),
    }),
    ...own,
    item: dictOf({ ...valuesIn({ label: entry.label, ...fieldsIn(entry.notes) }), ...item }),
  })
}

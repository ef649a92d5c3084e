import { readStored } from '../../../engine/contract/stored.ts'
import type { TrialAddress } from '../../../store/find-trial.ts'
import { findReply } from '../../../store/journal.ts'
import { runAt } from '../../../store/runs.ts'
import { trialsOfRun } from '../../../store/trials.ts'
import type { Workspace } from '../../../store/workspace.ts'
import { measuresOf } from '../score.ts'
import { schemas, type Action, type Judgement } from '../types.ts'
import { storedGame, type StoredGame } from './stored-game.ts'

/** A turn or, under a swap, one of the other model's tests. */
export interface Move {
  action: Action
  /** Null for a test that was handed over. */
  reply: string | null
  /** What the provider sent apart from the reply. */
  reasoning?: string
  response?: string
  result?: boolean
  lied?: boolean
  /** How many results the player has seen once it is made. */
  seen: number
}

export interface Replay extends Pick<StoredGame, 'rule' | 'failure' | 'isScored' | 'diagnosis'> {
  prompt: string
  moves: Move[]
  guess: string | null
  judgement: Judgement | null
  testsUsed: number
  budget: number
  points: number
  repeat: number
  /** The repeats in which this run played the rule. */
  repeats: number[]
}

/** Opens the first game of the rule, where the run has none at the repeat that is asked for. */
export function replayOf(workspace: Workspace, address: TrialAddress): Replay {
  return workspace.read(() => {
    const run = runAt(workspace, address.run)
    const repeats = trialsOfRun(workspace, run).flatMap((one) =>
      one.ordinal === address.ordinal ? one.repeat : [],
    )
    const repeat = repeats.includes(address.repeat) ? address.repeat : (repeats[0] ?? 0)
    const { item: _item, answer, steps, ...game } = storedGame(workspace, run, address.ordinal, repeat)
    const settings = readStored(schemas.settings, run.settings)
    const given = (answer?.given ?? []).map(({ input, result }, i): Move => ({
      action: { kind: 'test', input },
      reply: null,
      result,
      seen: i + 1,
    }))
    let seen = given.length
    const turns = (answer?.turns ?? []).map((turn, i): Move => {
      const key = steps.findLast(({ step }) => step === `turn-${i + 1}`)?.key
      if (turn.action.kind === 'test' && turn.result !== undefined) seen++
      return { ...turn, reasoning: key && findReply(workspace, key)?.reasoning, seen }
    })
    return {
      ...game,
      prompt: answer?.prompt ?? '',
      moves: [...given, ...turns],
      guess: answer?.guess ?? null,
      testsUsed: answer?.testsUsed ?? 0,
      budget: settings.budget,
      points: answer ? measuresOf(answer, settings, game.judgement?.verdict === 'correct').points : 0,
      repeat,
      repeats,
    }
  })
}

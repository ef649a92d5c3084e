import { inputError } from '../../../base/errors.ts'
import { readTrial, storedTrial, type StoredTrial } from '../../../engine/contract/stored.ts'
import type { StudyRun } from '../../../store/runs.ts'
import type { Workspace } from '../../../store/workspace.ts'
import { wilt } from '../benchmark.ts'
import { asJudged } from '../ending.ts'
import { schemas, type Answer, type Item, type Judgement } from '../types.ts'
import { isByPerson } from './person.ts'

export interface StoredGame {
  item: Item
  /** As it was judged. Null for a game that failed. */
  answer: Answer | null
  byPerson: boolean
  judgement: Judgement | null
}

export function storedGame(workspace: Workspace, run: StudyRun, ordinal: number, repeat: number): StoredGame {
  if (run.benchmark !== wilt.name) throw inputError('Only games of WILT open here.')
  const trial = storedTrial(workspace, run, { ordinal, repeat })
  if (!trial) throw inputError('This game has not been played yet.')
  return gameOf(trial, run)
}

export function gameOf(trial: StoredTrial, run: StudyRun): StoredGame {
  const { entry, answer, detail } = readTrial(schemas, trial)
  return {
    item: entry.item,
    answer: answer && asJudged(answer, detail),
    byPerson: isByPerson(run),
    judgement: detail?.judgement ?? null,
  }
}

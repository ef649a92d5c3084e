import { z } from 'zod'
import { inputError } from '../../../base/errors.ts'
import { readStored, readTrial, storedTrial, type StoredTrial } from '../../../engine/contract/stored.ts'
import type { Entry } from '../../../store/records.ts'
import type { StudyRun } from '../../../store/runs.ts'
import type { Transcript } from '../../../store/trials.ts'
import type { Workspace } from '../../../store/workspace.ts'
import { wilt } from '../benchmark.ts'
import { asJudged } from '../ending.ts'
import { schemas, type Answer, type Item, type Judgement } from '../types.ts'
import { isByPerson } from './person.ts'

export interface Rule {
  label: string
  description: string
  code: string
  difficulty: string | null
}

export interface StoredGame {
  item: Item
  rule: Rule
  /** As it was judged. Null for a game that failed. */
  answer: Answer | null
  steps: Transcript['steps']
  failure: string | null
  byPerson: boolean
  isScored: boolean
  diagnosis: string | null
  judgement: Judgement | null
}

/** An imported file may hold anything here. */
const note = z.string().nullable().catch(null)

export function ruleOf({ item, label, notes }: Entry): Rule {
  const code = readStored(schemas.item, item).rule
  return {
    label,
    code,
    description: note.parse(notes.description) ?? code,
    difficulty: note.parse(notes.difficulty),
  }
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
    rule: ruleOf(entry),
    answer: answer && asJudged(answer, detail),
    steps: trial.steps,
    failure: trial.failure,
    byPerson: isByPerson(run),
    isScored: trial.correct !== null,
    diagnosis: trial.diagnosis,
    judgement: detail?.judgement ?? null,
  }
}

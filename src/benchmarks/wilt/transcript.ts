import { z } from 'zod'
import {
  readStored,
  readTrial,
  type Annotations,
  type StepNote,
  type StoredTrial,
} from '../../engine/contract/stored.ts'
import type { Entry } from '../../store/records.ts'
import type { StudyRun } from '../../store/runs.ts'
import type { GameMeasures } from './analysis.ts'
import { explainJudgement } from './figures/wording.ts'
import { asJudged, measuresOf } from './score.ts'
import { schemas, type Course, type Turn } from './types.ts'
import { courseOf } from './queries/analyses.ts'

/** A turn or, under a swap, one of the other model's tests. */
interface Move extends Pick<Turn, 'action' | 'result' | 'lied'> {
  step: string
  /** Its place among the player's own turns. */
  turn?: number
  /** How many results the player has seen once it is made. */
  seen: number
}

export interface Replay {
  model: string
  rule: string
  difficulty: string | null
  moves: Move[]
  guess: string | null
  testsUsed: number
  budget: number
  points: number
  course?: Course
  measures: Partial<GameMeasures>
}

/** An imported file may hold anything here. */
const note = z
  .union([z.string(), z.number().transform(String)])
  .nullable()
  .catch(null)

export const describe = ({ item, notes }: Entry): string =>
  note.parse(notes.description) ?? readStored(schemas.item, item).rule

/** A game that failed has nothing to add to its calls. */
export function annotate(trial: StoredTrial, run: StudyRun): Annotations<Replay> {
  const { entry, answer: stored, detail } = readTrial(schemas, trial)
  if (!stored) return {}
  const [answer, judgement] = [asJudged(stored, detail), detail?.judgement]
  const settings = readStored(schemas.settings, run.settings)
  const given = (answer.given ?? []).map(({ input, result }, i): Move => ({
    step: `handed-over-${i + 1}`,
    action: { kind: 'test', input },
    result,
    seen: i + 1,
  }))
  let seen = given.length
  const turns = answer.turns.map(({ step, action, result, lied }, turn): Move => {
    if (action.kind === 'test' && result !== undefined) seen++
    return { step: step ?? `turn-${turn + 1}`, turn, action, result, lied, seen }
  })
  const handed = { by: 'Handed over', text: `${settings.swap?.model ?? 'Another player'} ran this test.` }
  return {
    steps: [
      ...given.map(({ step }) => ({ step, response: handed })),
      ...answer.turns.map(({ step, reply: text, finish, response, lied }, i): StepNote => ({
        step: turns[i]!.step,
        title: step && (text || step.startsWith('call') ? 'Call' : 'The strategy'),
        prompt: i === 0 && !step ? [{ role: 'user', content: answer.prompt }] : undefined,
        reply: step && !text ? undefined : { text, finish },
        response: response ? { by: lied ? 'Referee, lying' : 'Referee', text: response } : undefined,
      })),
    ],
    reason: judgement ? explainJudgement(judgement) : undefined,
    own: {
      model: run.modelName,
      rule: entry.item.rule,
      difficulty: note.parse(trial.entry.notes.difficulty),
      moves: [...given, ...turns],
      guess: answer.guess,
      testsUsed: answer.testsUsed,
      budget: settings.budget,
      points: measuresOf(answer, settings, judgement?.verdict === 'correct').points,
      course: courseOf(run, detail),
      measures: trial.measures ? JSON.parse(trial.measures) : {},
    },
  }
}

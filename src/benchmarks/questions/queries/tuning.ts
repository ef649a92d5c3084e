import { z } from 'zod'
import { inputError } from '../../../base/errors.ts'
import { factorsOf } from '../../../engine/contract/registry.ts'
import { readStored } from '../../../engine/contract/stored.ts'
import { ACCURACY, estimate, type Rows, type ScoredTrial } from '../../../engine/results/measures.ts'
import { scoredTrials } from '../../../engine/results/run-result.ts'
import { decide } from '../../../engine/trial/verdict.ts'
import { namesAmong } from '../../../figures/factors.ts'
import { excerpt } from '../../../figures/format.ts'
import { standingDecisions } from '../../../store/decisions.ts'
import type { StudyRun } from '../../../store/runs.ts'
import { findAnswered, findDetail } from '../../../store/trials.ts'
import type { Workspace } from '../../../store/workspace.ts'
import { proposeThreshold, withDecisions, type Proposal } from '../decisions.ts'
import { thresholdInForce } from '../thresholds.ts'
import { schemas, type Decision, type Detail, type Question } from '../types.ts'
import { questionAt, questionRuns } from './stored-question.ts'

const LONGEST_SHOWN = 300

export const questionAddress = z.object({ study: z.string().min(1), item: z.int() })
export type QuestionAddress = z.infer<typeof questionAddress>

/** The trials whose replies were read as the same words. `said` is cut short. */
export interface DistinctReply extends Detail {
  /** One of those trials, which stands for them all. */
  trial: number
  correct: boolean
  diagnosis: string | null
  /** How often each run gave it. */
  counts: number[]
}

export interface Tuning {
  /** With the decisions that stand. */
  question: Question
  /** The threshold in force, and that of the set itself. Null where none applies, and the answer's words decide. */
  threshold: number | null
  ownThreshold: number | null
  /** The runs that were asked it, with their scores over the whole set. */
  runs: { id: string; name: string; model: string; dataset: string; accuracy: number; items: number }[]
  /** The most alike come first. */
  replies: DistinctReply[]
  /** Absent until a reply that has a similarity is decided on. */
  proposal?: Proposal
}

/** A null threshold goes back to the set's own. */
export const rulingSchema = z.union([
  z.object({ threshold: z.number().min(0).max(1).nullable() }),
  z.object({ trial: z.int(), kind: z.enum(['accept', 'reject', 'clear']) }),
])
type Ruling = z.infer<typeof rulingSchema>

type ReadTrial = ScoredTrial & { run: StudyRun; detail: Detail }

interface Asked {
  written: Question
  runs: Rows[]
  trials: ReadTrial[]
}

function askedAt(workspace: Workspace, { study, item }: QuestionAddress): Asked {
  const runs = questionRuns(workspace, study)
    .map((run) => ({ run, scored: scoredTrials(workspace, run) }))
    .filter(({ scored }) => scored.some((trial) => trial.item === item))
  const trials = runs.flatMap(({ run, scored }) =>
    scored
      .filter((trial) => trial.item === item)
      .map((trial) => ({
        ...trial,
        run,
        detail: readStored(schemas.detail, findDetail(workspace, trial.id, run.marking)),
      })),
  )
  if (!trials[0]) throw inputError('This study holds no reply to that question. Choose another.')
  return { written: questionAt(workspace, trials[0].run, trials[0].ordinal), runs, trials }
}

/** Replies that give no answer are told apart by why they give none. */
const kindOf = ({ detail, diagnosis }: ReadTrial): string =>
  JSON.stringify([detail.said, detail.said === '' && diagnosis])

function trialIn({ trials }: Asked, trial: number): ReadTrial {
  const found = trials.find(({ id }) => id === trial)
  if (!found) throw inputError('This reply is no longer in the study. Choose another.')
  return found
}

export function tuningOf(workspace: Workspace, address: QuestionAddress): Tuning {
  return workspace.read(() => {
    const { written, runs, trials } = askedAt(workspace, address)
    const question = withDecisions(written, standingDecisions(workspace, address.item))
    const replies = Array.from(Map.groupBy(trials, kindOf).values(), (alike): DistinctReply => ({
      ...alike[0]!.detail,
      said: excerpt(alike[0]!.detail.said, LONGEST_SHOWN),
      trial: alike[0]!.id,
      correct: alike[0]!.correct === 1,
      diagnosis: alike[0]!.diagnosis,
      counts: runs.map(({ run }) => alike.filter((trial) => trial.run === run).length),
    }))
    const players = runs.map(({ run }) => ({
      benchmark: run.benchmark,
      factors: factorsOf(run),
      source: run.source ?? undefined,
    }))
    const nameOf = namesAmong(players)
    const decided = replies.flatMap(({ similarity, override }) =>
      override && similarity !== null ? { similarity, isAccepted: override === 'accept' } : [],
    )
    const { scoring } = runs[0]!.run.marking
    return {
      question,
      threshold: thresholdInForce(question, scoring),
      ownThreshold: thresholdInForce(written, scoring),
      runs: runs.map(({ run, scored }, i) => {
        const { estimate: accuracy, items } = estimate(ACCURACY, [{ run, scored }])!
        const { id, modelName: model, datasetName: dataset } = run
        return { id, name: nameOf(players[i]!), model, dataset, accuracy, items }
      }),
      // Not by run, which would reveal the models, nor by verdict, or a row would move as it is decided.
      replies: replies.toSorted(
        (a, b) =>
          (b.similarity ?? -1) - (a.similarity ?? -1) ||
          a.said.localeCompare(b.said, 'en', { numeric: true }),
      ),
      proposal: decided.length > 0 ? proposeThreshold(decided, question.threshold) : undefined,
    }
  })
}

/** The whole replies that were read as the same words as `trial`'s, of one run or of all. */
export function fullReplies(
  workspace: Workspace,
  address: QuestionAddress & { trial: number; run?: string },
): { text: string; count: number }[] {
  return workspace.read(() => {
    const asked = askedAt(workspace, address)
    const kind = kindOf(trialIn(asked, address.trial))
    const texts = asked.trials
      .filter((trial) => kindOf(trial) === kind && trial.run.id === (address.run ?? trial.run.id))
      .map(({ run, ordinal, repeat }) => findAnswered(workspace, { run: run.id, ordinal, repeat })!)
      .map(({ answer }) => readStored(schemas.answer, answer).reply)
    const alike = Map.groupBy(texts.toSorted(), String)
    return Array.from(alike, ([text, { length }]) => ({ text, count: length }))
  })
}

function decisionOf(asked: Asked, ruling: Ruling): Decision {
  const { answers, threshold: from } = asked.written
  if ('threshold' in ruling) {
    const chosen = ruling.threshold === from && { isChosen: true }
    return { answers, kind: 'threshold', from, to: ruling.threshold ?? from, ...chosen }
  }
  const reply = trialIn(asked, ruling.trial).detail.said
  if (reply.trim() !== '') return { answers, kind: ruling.kind, reply }
  throw inputError('These replies give no answer, so there is nothing to accept or reject.')
}

/** Stores what a person decided, unless it changes nothing. */
export function ruleOn(workspace: Workspace, address: QuestionAddress, ruling: Ruling): void {
  const asked = workspace.read(() => askedAt(workspace, address))
  const decision = decisionOf(asked, ruling)
  const standing = standingDecisions(workspace, address.item)
  const [before, after] = [standing, [...standing, decision]].map((decisions) => {
    const { threshold, isChosen, accept, reject } = withDecisions(asked.written, decisions)
    return JSON.stringify([threshold, isChosen, accept.toSorted(), reject.toSorted()])
  })
  if (before !== after) decide(workspace, address.item, decision)
}

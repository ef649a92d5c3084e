import { inputError } from '../../../base/errors.ts'
import { factorsOf } from '../../../engine/contract/registry.ts'
import {
  readStored,
  readTrial,
  storedTrial,
  type StepNote,
  type Annotations,
  type StoredTrial,
} from '../../../engine/contract/stored.ts'
import { conditionsAmong } from '../../../figures/factors.ts'
import { counted } from '../../../figures/format.ts'
import { distinct } from '../../../figures/series.ts'
import { equal, type Value } from '../../../python/value.ts'
import type { Scoring } from '../../../sandbox/types.ts'
import type { TrialAddress } from '../../../store/trials.ts'
import { runAt, type StudyRun } from '../../../store/runs.ts'
import type { Workspace } from '../../../store/workspace.ts'
import { induction } from '../benchmark.ts'
import { passesAmong } from '../check.ts'
import { answeredOf, testsThatCount } from '../oracle/oracle.ts'
import type { Diagnosis } from '../scoring/diagnose.ts'
import { asScored } from '../scoring/score.ts'
import { taskOfItem } from '../task.ts'
import type { Sheet } from '../try-out.ts'
import { schemas, type Answer, type Query } from '../types.ts'
import { viewCases, type Case, type CaseView } from './cases.ts'

const FIRST_GUESSES = ['Guess from the first half', 'Guess from the second half', 'Guess from all examples']
const TITLES: Record<string, string> = {
  answer: 'Answer',
  critique: 'Critique',
  revision: 'Revision',
  repair: 'Repair',
  sample: 'Sample',
  reply: 'Reply',
  turn: 'Turn',
  result: 'Returned by the method',
}

/** Reads the names that the methods give their steps: `answer`, `first-I`, `turn-I`, `sample-I`, `sample-ROUND-I`, `KIND-ROUND`. A user's method has `call-…` and `result-…`. */
function readStep(step: string, place: number): { round: number; title: string } {
  const [kind = '', ...rest] = step.split('-')
  const numbers = rest.map(Number)
  const title = TITLES[kind] ?? step
  if (kind === 'call' || kind === 'result')
    return { round: 0, title: kind === 'call' ? `Call ${place + 1}` : title }
  if (kind === 'first') return { round: 0, title: FIRST_GUESSES[numbers[0]!] ?? step }
  if (!['sample', 'reply', 'turn'].includes(kind)) return { round: numbers[0] ?? 0, title }
  return { round: numbers.at(-2) ?? 0, title: `${title} ${numbers.at(-1)! + 1}` }
}

/** A trial's steps in order. One that failed has no answer, and shows the steps that it asked for. */
function notesOn(steps: string[], answer: Answer | null): StepNote[] {
  const named = (step: string): StepNote => ({ step, ...readStep(step, steps.indexOf(step)) })
  if (!answer) return steps.map(named)

  const scored = answer.selected.at(-1)!
  return answer.candidates.flatMap(({ step, round, reply: text, finish, seen = [] }, i): StepNote[] => {
    const critique = answer.critiques?.[i]
    const note =
      seen.length > 0 ? `fits ${passesAmong(seen)} of ${seen.length} examples` : wordQueries(answer, step)
    const candidate = { ...named(step), round, reply: { text, finish }, note, isScored: scored.includes(i) }
    if (critique === undefined) return [candidate]
    return [candidate, { ...named(`critique-${i + 1}`), reply: { text: critique, finish: 'stop' } }]
  })
}

function wordQueries({ queries = [] }: Answer, step: string): string | undefined {
  const asked = queries.filter((query) => query.step === step)
  const lies = asked.filter(({ truth }) => truth).length
  if (asked.length === 0) return undefined
  return `asks about ${counted(asked.length, 'input')}${lies > 0 ? `, and is told ${counted(lies, 'lie')}` : ''}`
}

export interface Cases {
  examples: CaseView[]
  /** Only for a method that queries. */
  queries?: CaseView[]
  /** How many tests do not count, as they were queried. */
  queriedTests: number
  tests: CaseView[]
  code: string | null
}

const REASONS: Record<string, string> = {
  'no-test-left': 'Every test was queried, so none is left to judge the code by.',
  'no-code': 'No function was found in the reply.',
  'missing-module': 'The code imports a package that the sandbox lacks.',
  error: 'The code raised an error on a test.',
  timeout: 'The code ran past the deadline on a test.',
  memory: 'The code ran out of memory on a test.',
  memorised: 'The code holds half or more of the seen inputs as literals.',
  'fitted-noise': 'The code reproduces the wrong output of a noisy example.',
  underdetermined: 'The code is right on every clean example that it saw, but not on the tests.',
  'wrong-rule': 'The code misses a clean example that it saw, and follows no noisy one.',
  'no-outputs': 'No list with one output for each test was found in the reply.',
  'wrong-output': 'The answer gives a wrong output on a test.',
} satisfies Record<Exclude<Diagnosis, 'cut-off' | 'refused'>, string>

const caseOf = ({ input, output, truth }: Query): Case => ({
  input,
  output,
  right: truth?.output,
  kind: truth ? 'lie' : 'normal',
})

export function annotate(stored: StoredTrial, run: StudyRun): Annotations<Cases> {
  const { entry, drawn, answer, detail, steps, correct, diagnosis } = readTrial(schemas, stored)
  const rules = readStored(schemas.rules, run.marking.rules)
  const rightFor = (input: Value): Value | undefined =>
    entry.item.train.normal.find((example) => equal(example.input, input))?.output
  const tests = testsThatCount(entry.item, answer, rules)
  const asked = distinct(steps.map(({ step }) => step))
  return {
    steps: notesOn(asked, answer && asScored({ answer, detail }, rules)),
    reason: correct ? 'It passed every test.' : REASONS[diagnosis ?? ''],
    own: {
      examples: viewCases(
        drawn.map((one) => (one.kind === 'noise' ? { ...one, right: rightFor(one.input) } : one)),
      ),
      queries: answer?.queries && viewCases(answer.queries.map(caseOf)),
      queriedTests: entry.item.test.slice(0, rules.nTest).length - tests.length,
      tests: viewCases(tests, detail?.tests),
      code: detail?.code ?? null,
    },
  }
}

export interface TrialSheet extends Sheet {
  origin: {
    run: { model: string; baseline: boolean; dataset: string; condition: string }
    scoring: Scoring
    code: string | null
    reply: string | null
  }
}

/** A trial, as the Playground takes it. */
export function trialSheet(workspace: Workspace, address: TrialAddress): TrialSheet {
  const run = runAt(workspace, address.run)
  if (run.benchmark !== induction.name) throw inputError('Only trials of rule induction open here.')
  const stored = workspace.read(() => storedTrial(workspace, run, address))
  if (!stored) throw inputError('This run has no such trial yet. Pick another in Side by side.')

  const { entry, drawn, detail, answer } = readTrial(schemas, stored)
  const { modelName: model, datasetName: dataset, settings, marking } = run
  const named = { benchmark: run.benchmark, dataset, factors: factorsOf(run) }
  return {
    label: entry.label,
    notes: entry.notes,
    seen: [...drawn, ...(answer ? answeredOf(answer) : [])],
    tests: testsThatCount(entry.item, answer, readStored(schemas.rules, marking.rules)),
    task: taskOfItem(readStored(schemas.settings, settings), entry.item),
    origin: {
      run: { model, baseline: 'baseline' in run.model, dataset, condition: conditionsAmong([named])(named) },
      scoring: marking.scoring,
      code: detail?.code ?? null,
      reply: answer?.candidates[detail?.candidate ?? answer.selected.at(-1)![0]!]?.reply ?? null,
    },
  }
}

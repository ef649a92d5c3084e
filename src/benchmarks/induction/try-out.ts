import { inputError } from '../../base/errors.ts'
import type { Sandbox, Scoring } from '../../sandbox/types.ts'
import { checkOutcomes, inputsOf } from './check.ts'
import { datasetNamed } from './datasets/catalogue.ts'
import { readDataset } from './datasets/dataset.ts'
import { definesFunction, extractCode } from '../../models/code/index.ts'
import { viewCases, type Case, type CaseView } from './queries/cases.ts'
import type { Task } from './types.ts'

/** The cases to try code on. */
export interface Sheet {
  label: string
  notes: Record<string, unknown>
  task: Task
  tests: Case[]
  seen: Case[]
  /** How many rows the dataset has, for one of its rows. */
  rows?: number
}

export interface SheetView extends Pick<Sheet, 'label' | 'rows'> {
  tests: CaseView[]
  seen: CaseView[]
  /** The true rule, where the dataset gives it as Python. */
  rule?: string
}

export interface Attempt {
  text: string
  /** A reply has its code extracted as in scoring. Python runs as it stands. */
  readAs: 'python' | 'reply'
  scoring: Scoring
}

export interface TryOut extends Pick<SheetView, 'tests' | 'seen'> {
  /** What was run. Null where the reply held no function. */
  code: string | null
}

/** A row with every one of its training examples. */
export function datasetSheet(name: string, ordinal: number): Sheet {
  const { entries, task } = readDataset(datasetNamed(name))
  const entry = entries[ordinal]
  if (!entry) throw inputError(`${name} has no row ${ordinal + 1}. Use 1 to ${entries.length}.`)
  const { item, label, notes } = entry
  const seen = (['normal', 'ood', 'noise'] as const).flatMap((kind) =>
    item.train[kind].map((example) => ({ ...example, kind })),
  )
  return { label, notes, task, seen, tests: item.test, rows: entries.length }
}

export function viewSheet({ label, rows, notes, tests, seen }: Sheet): SheetView {
  const rule =
    typeof notes.function === 'string' && definesFunction(notes.function) ? notes.function : undefined
  return { label, rows, rule, tests: viewCases(tests), seen: viewCases(seen) }
}

export async function tryOut(
  { text, readAs, scoring }: Attempt,
  sheet: Sheet,
  sandbox: Sandbox,
): Promise<TryOut> {
  const code = readAs === 'reply' ? extractCode(text, scoring) : text
  // The tests are a job of their own, as in scoring: code that keeps state between calls must fare the same.
  const runOn = async (cases: Case[]): Promise<CaseView[]> => {
    if (code === null) return viewCases(cases)
    const examples = cases.map(({ input, output = null }) => ({ input, output }))
    const outcomes = await sandbox.run({ code, inputs: inputsOf(examples), scoring, trace: true })
    return viewCases(cases, checkOutcomes(outcomes, examples, sheet.task, scoring))
  }
  const [tests, seen] = await Promise.all([runOn(sheet.tests), runOn(sheet.seen)])
  return { code, tests, seen }
}

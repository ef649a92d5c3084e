import { inputError } from '../../base/errors.ts'
import { Random } from '../../base/random.ts'
import { distinct } from '../../figures/series.ts'
import { columnsOfRun, ratersOf, saveColumn, scoredSlots, type Cell } from '../../store/columns.ts'
import { runsOfStudy } from '../../store/runs.ts'
import { findStudy } from '../../store/studies.ts'
import type { Workspace } from '../../store/workspace.ts'
import { distinctRuns } from '../results/progress.ts'
import { transcriptAt } from '../results/transcript.ts'
import { admit, builtInNames, LONGEST_LABEL, loosely, objectionToName } from './names.ts'

/** A person's check of a column. Nothing that leaves here names a model, a run, or another rater's value for a trial. */

const PERSON = { by: 'person', name: 'a person' } as const

export interface BlindSample {
  /** Every label that anyone has given. */
  labels: Cell[]
  /** With the person's own labels. */
  trials: { id: number; label?: Cell }[]
}

/** Drawn from the trials that another rater has given the column, or else from all. A larger sample starts with the smaller. */
export function blindSample(workspace: Workspace, id: string, name: string, size: number): BlindSample {
  const study = findStudy(workspace, id)
  const runs = distinctRuns(runsOfStudy(workspace, study))
  const objection = objectionToName(name, builtInNames(workspace, runs))
  if (objection) throw inputError(objection)
  const alike = runs
    .flatMap((run) => columnsOfRun(workspace, run))
    .filter((one) => loosely(one.name) === loosely(name))
  const columns = alike.filter((one) => one.name === name)
  if (alike[0] && columns.length === 0)
    throw inputError(
      `The study has a column ${alike[0].name}. Spell it so to check it, or choose another name.`,
    )
  if (columns.some(({ kind }) => kind === 'number'))
    throw inputError(`${name} holds numbers. Choose a column of labels, or name a new one.`)
  const valuesOf = (isOwn: boolean): Map<number, Cell> =>
    new Map(
      columns.filter(({ rater }) => (rater.by === 'person') === isOwn).flatMap(({ values }) => [...values]),
    )
  const [own, others] = [valuesOf(true), valuesOf(false)]
  const trials = scoredSlots(workspace, study)
    .filter((slot) => others.size === 0 || others.has(slot.id))
    .map((slot) => ({ ...slot, lot: new Random(name, slot.run, slot.hash, slot.repeat).below(2 ** 32) }))
    .toSorted((a, b) => a.lot - b.lot)
  const given =
    columns[0]?.kind === 'truth' ? [false, true] : columns.flatMap(({ values }) => [...values.values()])
  return {
    labels: distinct(given).toSorted((a, b) => String(a).localeCompare(String(b))),
    trials: trials.slice(0, size).map((slot) => ({ id: slot.id, label: own.get(slot.id) })),
  }
}

/** What a trial was asked, thought and said, with its verdict. */
export function blindTrial(
  workspace: Workspace,
  study: string,
  id: number,
): { title: string; text: string }[] {
  const slot = workspace.get<{ run: string; ordinal: number; repeat: number }>(
    'SELECT * FROM trials WHERE id = ?',
    id,
  )
  if (!slot) throw inputError('This trial is no longer in the workspace.')
  const { calls, outcome, reason } = transcriptAt(workspace, { ...slot, run: `${study}:${slot.run}` })
  const parts = calls
    .filter(({ isReplaced }) => !isReplaced)
    .flatMap(({ prompt = [], reply }) => [
      { title: 'Prompt', text: prompt.findLast(({ role }) => role === 'user')?.content ?? '' },
      { title: 'Reasoning', text: reply?.reasoning ?? '' },
      { title: 'Reply', text: reply?.text ?? '' },
    ])
  return [...parts, { title: 'Verdict', text: [outcome, reason].filter(Boolean).join('. ') }].filter(
    ({ text }) => text,
  )
}

export function saveLabel(
  workspace: Workspace,
  study: string,
  name: string,
  trial: number,
  label: Cell,
): void {
  const columns = Object.fromEntries(
    ratersOf(workspace, study).flatMap((rater) =>
      Object.entries(rater.columns).filter(([one, kind]) => one === name && kind),
    ),
  )
  const objection =
    String(label).length > LONGEST_LABEL
      ? `A label has at most ${LONGEST_LABEL} characters. Shorten it.`
      : (objectionToName(name, new Set()) ?? admit(columns, name, label))
  if (objection) throw inputError(objection)
  saveColumn(workspace, study, {
    name,
    kind: columns[name]!,
    rater: PERSON,
    values: new Map([[trial, label]]),
  })
}

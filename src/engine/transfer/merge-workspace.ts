import { inputError, messageOf, RulelabError } from '../../base/errors.ts'
import { term } from '../../base/terms.ts'
import { WorkspaceCopy } from '../../store/copy.ts'
import { refuseIfBusy } from '../../store/lease.ts'
import { mergeAccounts, mergeColumns } from '../../store/merge/columns.ts'
import { mergeItems, mergeRuns } from '../../store/merge/items.ts'
import { mergeBatches, mergeLedgers, mergeStudies } from '../../store/merge/studies.ts'
import { mergeCalls, mergeTrials } from '../../store/merge/trials.ts'
import { findStudy } from '../../store/studies.ts'
import { workspaceFault, type Workspace } from '../../store/workspace.ts'
import { isRegistered } from '../contract/registry.ts'
import { progressOf, type Notify } from '../results/progress.ts'
import { markAllAgain } from '../trial/verdict.ts'
import type { Imported, ImportRequest } from './import.ts'

type MergedWorkspace = Required<Pick<Imported, 'studies' | 'added' | 'conflicts'>>

/** A copy of a workspace that is to be merged, once it is known to be sound. */
export function openSource(path: string): WorkspaceCopy {
  let copy: WorkspaceCopy | undefined
  try {
    copy = WorkspaceCopy.of(path)
    const [damage] = copy.damage()
    if (damage)
      throw inputError(
        `The workspace ${path} is damaged. Copy it again, with its -wal file if it has one, or salvage it with sqlite3's ".recover".`,
      )
    return copy
  } catch (error) {
    copy?.close()
    const fault = workspaceFault(error, path)
    if (!fault) throw error
    const message = messageOf(fault).replace(term('otherWorkspace'), '')
    throw new RulelabError('input', `${message} Nothing was imported.`, { cause: error })
  }
}

/** Merges other workspaces in by key. The caller holds the transaction, so a refusal undoes all of it. */
export function mergeWorkspaces(
  workspace: Workspace,
  paths: string[],
  { keepMine = false, scoring }: ImportRequest,
  notify: Notify,
): MergedWorkspace {
  const all: MergedWorkspace = { studies: [], added: 0, conflicts: 0 }
  for (const path of paths) {
    using source = openSource(path)
    const { studies, added, conflicts } = mergeWorkspace(workspace, source, keepMine, notify)
    all.studies = [...new Set([...all.studies, ...studies])]
    all.added += added
    all.conflicts += conflicts
  }
  // Either side may have made decisions that the other's verdicts know nothing of.
  if (paths.length > 0) markAllAgain(workspace)

  for (const study of all.studies.map((id) => findStudy(workspace, id))) {
    if (!isRegistered(study.benchmark)) {
      notify(`"${study.name}" is stored, but opens only where the benchmark "${study.benchmark}" is.`)
      all.studies = all.studies.filter((id) => id !== study.id)
      continue
    }
    if (scoring && study.marking.scoring !== scoring)
      notify(`"${study.name}" keeps its ${study.marking.scoring} scoring. ${term('rescore')} changes that.`)
    const { planned, scored } = progressOf(workspace, study)
    if (scored < planned)
      notify(
        `"${study.name}" has ${scored} of its ${planned} trials. Import any shard that is missing, or resume study ${study.id} to pay for the rest.`,
      )
  }
  return all
}

function mergeWorkspace(
  ours: Workspace,
  theirs: WorkspaceCopy,
  keepMine: boolean,
  notify: Notify,
): MergedWorkspace {
  const pair = { ours, theirs }
  const source = theirs.original
  mergeItems(pair)
  const clashingRuns = mergeRuns(pair)
  const { ids, apart, otherBudgets } = mergeStudies(pair, clashingRuns)
  for (const study of ids.values()) refuseIfBusy(ours, study)
  const trials = mergeTrials(pair, clashingRuns, mergeCalls(pair))
  const conflicts = [...trials.conflicts.values()].reduce((sum, count) => sum + count, 0)
  if (conflicts > 0) {
    const runs = [...trials.conflicts.keys()]
    const what = `${source} has other replies than this workspace, or an earlier file, for ${conflicts} of its trials (run ${runs.slice(0, 3).join(', ')}${runs.length > 3 ? ' and more' : ''})`
    if (!keepMine) {
      throw inputError(
        `${what}. They are two samples, so nothing was imported.${term('keepApart')} ` +
          `To keep the replies that came first and take in the rest, ${term('keepMine')}.`,
      )
    }
    notify(`${what}. Those were left out.`)
  }
  const accounts = new Map([...ids, ...ids.entries().flatMap((both) => mergeAccounts(pair, ...both))])
  mergeLedgers(pair, accounts)
  mergeBatches(pair, accounts)
  for (const file of ids.entries().flatMap((both) => mergeColumns(pair, ...both)))
    notify(`${source} has another version of the columns of ${file}. Those that are here stay.`)

  for (const name of apart)
    notify(`${source}: "${name}" drew another sample of some runs than the study here, which keeps its own.`)
  for (const { id, name, ...budget } of otherBudgets)
    notify(
      `${source} would give "${name}" a budget of $${budget.theirs}. Here it ${budget.ours === null ? 'still has none' : `keeps that of $${budget.ours}`}.${term('changeBudget', id, String(budget.theirs))}`,
    )
  if (ids.size === 0) notify(`${source} brought no study.`)
  return { studies: [...ids.values()], added: trials.added, conflicts }
}

import { RulelabError } from '../../base/errors.ts'
import { canonicalJson } from '../../base/hash.ts'
import { isHeld } from '../../store/lease.ts'
import { relatedRuns, runsOnOtherFiles } from '../../store/payers.ts'
import { isAwaited, isInAStudy, purgeRun } from '../../store/purge.ts'
import { runsOfStudy, type Run } from '../../store/runs.ts'
import { deleteStudy, findStudy } from '../../store/studies.ts'
import { dropUnusedTexts } from '../../store/texts.ts'
import type { Workspace } from '../../store/workspace.ts'
import { benchmarkNamed, isRegistered } from '../contract/registry.ts'
import { distinctRuns } from '../results/progress.ts'

interface Removed {
  purgedCalls: number
  /** Runs that were to be purged, but that another study holds or has yet to draw on. */
  sharedRuns: number
}

/** Without `purge` its runs stay out of sight, so that asking for them again costs nothing. */
export function removeStudy(workspace: Workspace, id: string, purge: boolean): Removed {
  return workspace.write(() => {
    const study = findStudy(workspace, id)
    const leases = workspace.column<string>('SELECT lease FROM studies WHERE ? IN (id, judged)', study.id)
    if (leases.some((lease) => isHeld(workspace, lease))) {
      throw new RulelabError('workspace', `"${study.name}" is running. Stop it first, then delete it.`)
    }
    const runs = distinctRuns(runsOfStudy(workspace, study))
    deleteStudy(workspace, study.id)

    const removed = { purgedCalls: 0, sharedRuns: 0 }
    for (const run of purge ? runs : []) {
      const sharers = possibleSharers(workspace, run)
      if (isInAStudy(workspace, run.id) || sharers.some((other) => isAwaited(workspace, run, other)))
        removed.sharedRuns++
      else removed.purgedCalls += purgeRun(workspace, run.id, sharers)
    }
    if (purge) dropUnusedTexts(workspace)
    return removed
  })
}

function possibleSharers(workspace: Workspace, run: Run): string[] {
  if (run.source !== null) return []
  // Without its benchmark, any related run may share its calls.
  const conditionOf = ({ settings }: { settings: unknown }): string =>
    isRegistered(run.benchmark) ? canonicalJson(benchmarkNamed(run.benchmark).key.condition(settings)) : ''
  // Another file may have put the same items under another condition.
  const elsewhere = new Set(runsOnOtherFiles(workspace, run.dataset).map(({ id }) => id))
  return relatedRuns(workspace, run)
    .filter(
      (other) => other.id !== run.id && (conditionOf(other) === conditionOf(run) || elsewhere.has(other.id)),
    )
    .map(({ id }) => id)
}

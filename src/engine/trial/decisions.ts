import { inputError } from '../../base/errors.ts'
import { decidedItems, saveDecision, setUndone } from '../../store/decisions.ts'
import { loadMarking } from '../../store/markings.ts'
import { saveVerdict, verdictsOnItem, verdictSource } from '../../store/verdicts.ts'
import type { Workspace } from '../../store/workspace.ts'
import { isRegistered } from '../contract/registry.ts'
import { markAnswer } from './verdict.ts'

/** Stores a person's decision on an item's marking. Every verdict on the item follows, in the same commit. */
export function decide(workspace: Workspace, item: number, decision: unknown): void {
  workspace.write(() => {
    saveDecision(workspace, item, decision)
    markAgain(workspace, item)
  })
}

/** Takes a decision back or, with `isUndone` false, lets it stand again. */
export function undoDecision(workspace: Workspace, id: number, isUndone = true): void {
  workspace.write(() => {
    const item = setUndone(workspace, id, isUndone)
    if (item === undefined) throw inputError('This workspace holds no such change.')
    markAgain(workspace, item)
  })
}

export function markAllAgain(workspace: Workspace): void {
  for (const item of decidedItems(workspace)) markAgain(workspace, item)
}

function markAgain(workspace: Workspace, item: number): void {
  const byMarking = Map.groupBy(
    verdictsOnItem(workspace, item),
    ({ scoring, revision }) => scoring + revision,
  )
  for (const keys of byMarking.values()) {
    const marking = loadMarking(workspace, keys[0]!)
    for (const { trial } of keys) {
      const source = verdictSource(workspace, trial)
      if (isRegistered(source.benchmark))
        saveVerdict(workspace, trial, marking, markAnswer(workspace, source, marking))
    }
  }
}

import { canonicalJson } from '../../base/hash.ts'
import { distinctBy } from '../../base/lists.ts'
import { repeatedWords } from './noise/edits.ts'
import { inferTypes, isOfSums } from './task.ts'
import type { Item, Settings, Task } from './types.ts'

/** A run's settings sum up its whole file. A trial goes by its own item, whatever else the file holds. */

/** Sums are arithmetic among other tasks too. Only then does a run of another task carry the hint. */
export const taskOfItem = ({ task, templates }: Settings, item: Item): Task =>
  task !== 'arithmetic' && 'arithmetic-hint' in templates && isOfSums(item) ? 'arithmetic' : task

/** Without noise, an item that has fewer examples than the run asks for shows those that it has. */
const shownOf = ({ nTrain, noisy, ood }: Settings, { train }: Item): number =>
  noisy + ood === 0 ? Math.min(nTrain, train.normal.length) : nTrain

/** Outputs that are all empty lists say nothing of their members, so they take the inputs' type. */
function typesOf(item: Item): Settings['types'] {
  const { input, output } = inferTypes([item])
  return { input, output: output === 'list' && /^list\[\w+\]$/.test(input) ? input : output }
}

/** An item's own settings, and then the others that its calls were paid under in workspaces of formats 1 and 2. */
export function settingsOfItem(settings: Settings, item: Item, ofOtherFiles: Settings[]): Settings[] {
  const own: Settings = {
    ...settings,
    task: taskOfItem(settings, item),
    types: typesOf(item),
    nTrain: shownOf(settings, item),
    labels: settings.noiseKind && repeatedWords(item.train.normal.map(({ output }) => output)),
  }
  const former = [settings, ...ofOtherFiles]
    .filter((other) => other.noiseKind === settings.noiseKind && shownOf(other, item) === own.nTrain)
    .map(({ types, nTrain, labels }) => ({ ...settings, types, nTrain, labels }))
  return distinctBy([own, ...former], ({ task, types, nTrain, labels }) =>
    canonicalJson([task, types, nTrain, labels]),
  )
}

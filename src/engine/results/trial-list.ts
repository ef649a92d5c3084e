import type { Reply } from '../../models/types.ts'
import type { Level } from '../../stats/cells.ts'
import type { Choice } from '../../stats/contrast.ts'
import { columnsOfRun } from '../../store/columns.ts'
import { runAt, type StudyRun } from '../../store/runs.ts'
import { unpacked } from '../../store/texts.ts'
import { packedReplies, trialsOfRun, type TrialRow } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import { benchmarkNamed, factorsOf } from '../contract/registry.ts'
import { itemReader, narrowed, type ItemFields } from './item-fields.ts'
import { importedSteps } from './transcript.ts'

export interface ListedTrial extends Pick<TrialRow, 'id' | 'ordinal' | 'repeat'> {
  /** Its run's place among those asked for. */
  run: number
  label: string
  /** `right`, `failed`, `unscored`, or the diagnosis of a wrong one. */
  outcome: string
  failure?: string
  /** Under the names of the columns that are shown. */
  cells: Record<string, Level | undefined>
}

export interface TrialColumn {
  name: string
  isShown: boolean
}

export interface TrialsWanted {
  runs: string[]
  /** Its fields of items narrow the runs. */
  where?: Choice[]
  /** Gives each trial the outcome that it would have had, had it ended after this round. */
  round?: number
  /** The names of the columns to fill. By default, those that users have added. */
  shows?: string[]
}

function outcomeOf({ failure, correct, diagnosis, byRound }: TrialRow, round?: number): string {
  if (failure !== null) return 'failed'
  if (correct === null) return 'unscored'
  if (round !== undefined && round < byRound!.length - 1) return byRound![round] === '1' ? 'right' : 'wrong'
  return correct ? 'right' : (diagnosis ?? 'wrong')
}

interface Source extends Omit<TrialColumn, 'isShown'> {
  isOwn?: boolean
  of(trial: TrialRow): Level | undefined
}

const USAGE = ['credit', 'calls', 'inputTokens', 'outputTokens', 'reasoningTokens', 'cost'] as const

/** A run's columns, named as in `trials.csv`, but for its items' fields, which are named as factors. */
function sourcesOf(workspace: Workspace, run: StudyRun, items: ItemFields[]): Source[] {
  const named = (name: string, of: Source['of']): Source => ({ name, of })
  const added = columnsOfRun(workspace, run)
  return [
    ...added.map(({ name, rater, values }, i): Source => {
      const by = {
        model: `model-labelled by ${rater.name}`,
        person: 'by a person',
        code: rater.name,
        file: rater.name,
      }[rater.by]
      const counts = added.findIndex((other) => other.name === name) === i
      const label = counts && rater.by !== 'model' ? name : `${name} (${by})`
      return { name: label, isOwn: true, of: ({ id }) => values.get(id) }
    }),
    ...Array.from(new Set(items.flatMap(({ fields }) => Object.keys(fields))), (name) =>
      named(`item.${name}`, ({ ordinal }) => items[ordinal]!.fields[name]),
    ),
    ...Object.keys(benchmarkNamed(run.benchmark).measures).map((name) =>
      named(name, ({ measures }) => JSON.parse(measures ?? '{}')[name]),
    ),
    ...USAGE.map((name) => named(name, (trial) => trial[name] ?? undefined)),
    ...Object.entries(factorsOf(run)).flatMap(([name, level]) =>
      level === null ? [] : named(name, () => level),
    ),
  ]
}

/** The trials behind a mark of a chart, and the columns that they have. */
export function listTrials(
  workspace: Workspace,
  { runs, round, shows, where = [] }: TrialsWanted,
): { trials: ListedTrial[]; columns: TrialColumn[] } {
  const itemsOf = itemReader(workspace)
  const columns = new Map<string, TrialColumn>()
  const listRun = (ref: string, place: number): ListedTrial[] => {
    const run = runAt(workspace, ref)
    const items = itemsOf(run)
    const shown = sourcesOf(workspace, run, items).filter(({ name, isOwn = false }) => {
      const isShown = shows?.includes(name) ?? isOwn
      columns.set(name, { name, isShown })
      return isShown
    })
    return trialsOfRun(workspace, narrowed(run, items, where))
      .filter(({ byRound }) => round === undefined || byRound)
      .map((trial) => ({
        id: trial.id,
        run: place,
        ordinal: trial.ordinal,
        repeat: trial.repeat,
        label: items[trial.ordinal]!.label,
        outcome: outcomeOf(trial, round),
        failure: trial.failure ?? undefined,
        cells: Object.fromEntries(shown.map((source) => [source.name, source.of(trial)])),
      }))
  }
  return { trials: workspace.read(() => runs.flatMap(listRun)), columns: [...columns.values()] }
}

const AROUND = 30

/** The id of each trial with this text in a reply or its reasoning, in any case, and the words around the first find. */
export function searchTrials(workspace: Workspace, runs: string[], text: string): [number, string][] {
  const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\s+/g, '\\s+'), 'iu')
  const excerptOf = (said = ''): string[] => {
    const found = pattern.exec(said)
    if (!found) return []
    const [from, to] = [Math.max(0, found.index - AROUND), found.index + found[0].length + AROUND]
    // A copy, since a slice would keep its whole reply in memory.
    return [
      Buffer.from(`${from > 0 ? '…' : ''}${said.slice(from, to)}${to < said.length ? '…' : ''}`).toString(),
    ]
  }
  const found = new Map<number, string>()
  const searchRun = (run: StudyRun): void => {
    for (const { id, reply, ...slot } of packedReplies(workspace, run)) {
      if (found.has(id)) continue
      const replies = reply
        ? [unpacked<Reply>(workspace, reply)]
        : importedSteps(workspace, run, slot).map((step) => step.reply)
      const [excerpt] = replies.flatMap((one) => [one?.reasoning, one?.text].flatMap(excerptOf))
      if (excerpt !== undefined) found.set(id, excerpt)
    }
  }
  workspace.read(() => runs.forEach((ref) => searchRun(runAt(workspace, ref))))
  return [...found]
}

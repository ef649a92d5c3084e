import { hashOf } from '../../../base/hash.ts'
import type { Solved } from '../../../engine/contract/benchmark.ts'
import { scorerOf } from '../../../engine/trial/verdict.ts'
import { refOf } from '../../../figures/series.ts'
import { datasetHash, loadEntry, saveDataset } from '../../../store/datasets.ts'
import type { Dataset, Entry, Verdict } from '../../../store/records.ts'
import { runsOfStudy, shortId, type Extent, type Run, type StudyRun } from '../../../store/runs.ts'
import { latestWithFingerprint, saveStudy, type Study } from '../../../store/studies.ts'
import { saveTrial, trialsOfRun, type TrialAddress } from '../../../store/trials.ts'
import { saveVerdict } from '../../../store/verdicts.ts'
import type { Workspace } from '../../../store/workspace.ts'
import { wilt } from '../benchmark.ts'
import type { Settings, WiltShapes } from '../types.ts'

/** A person's games are one study, with a run for each split. Like an import, it holds what was played and no more. */
const FINGERPRINT = hashOf('wilt, played by a person')
const PLAYER = 'A person'
/** Who plays a rule that an earlier game has revealed. Those games are practice, and stand beside no model's. */
const REPLAYER = 'A person who has seen the rule'
const SOURCE = 'played in the app'

export const isByPerson = ({ source }: Run): boolean => source === SOURCE

export const MARKING = { scoring: 'standard', rules: {} } as const

const personStudy = (workspace: Workspace): Study | undefined => latestWithFingerprint(workspace, FINGERPRINT)

function personRuns(workspace: Workspace): StudyRun[] {
  const study = personStudy(workspace)
  return study ? runsOfStudy(workspace, study) : []
}

/** A person's first game on each rule. Format 1 kept the later ones in the same run, as repeats. */
export const firstGames = (workspace: Workspace): StudyRun[] =>
  personRuns(workspace).flatMap((run) => (run.modelName === PLAYER ? { ...run, repeats: 1 } : []))

/** Whether a game on this rule has ended, in any split. */
export function isRevealed(workspace: Workspace, { item }: Entry): boolean {
  const sql = `SELECT 1 FROM runs JOIN trials ON run = runs.id JOIN items ON items.id = item WHERE source = ? AND hash = ?`
  return workspace.get(sql, SOURCE, hashOf(item)) !== undefined
}

function runFor({ name, origin, entries }: Dataset, settings: Settings, player: string): Run & Extent {
  const definition = {
    benchmark: wilt.name,
    model: { imported: player },
    sampling: {},
    dataset: datasetHash(entries),
    settings,
    seed: 0,
  }
  // A person reads no prompt, so a change to the templates starts no new run.
  const fingerprint = hashOf({ ...definition, settings: wilt.key.condition(settings) })
  return {
    ...definition,
    id: shortId(fingerprint, 0),
    fingerprint,
    generation: 0,
    source: SOURCE,
    modelName: player,
    datasetName: name,
    datasetOrigin: origin,
    items: entries.length,
    repeats: 1,
    price: { input: 0, output: 0 },
  }
}

export function savePlayed(
  workspace: Workspace,
  dataset: Dataset,
  ordinal: number,
  { settings, drawn, answer }: Solved<WiltShapes>,
  verdict: Verdict,
): TrialAddress {
  return workspace.write(() => {
    const player = isRevealed(workspace, dataset.entries[ordinal]!) ? REPLAYER : PLAYER
    const own = runFor(dataset, settings, player)
    // All that the run holds, since deleting the study without a purge leaves its games.
    const whole = { ...own, repeats: Number.MAX_SAFE_INTEGER, study: '', ordinal: 0, marking: MARKING }
    const played = trialsOfRun(workspace, whole).map((trial) => trial.ordinal)
    const repeat = played.filter((one) => one === ordinal).length
    const games = [...Map.groupBy([...played, ordinal], (one) => one).values()]
    const run = { ...own, repeats: Math.max(...games.map(({ length }) => length)) }
    const study = personStudy(workspace) ?? {
      id: shortId(FINGERPRINT, 0),
      fingerprint: FINGERPRINT,
      generation: 0,
      name: 'Played by a person',
      benchmark: wilt.name,
      spec: {},
      marking: MARKING,
    }
    saveDataset(workspace, wilt.name, run.dataset, dataset.entries)
    const others = personRuns(workspace).filter(({ id }) => id !== run.id)
    // The new game has a verdict under this marking alone.
    saveStudy(workspace, { ...study, marking: MARKING }, [...others, run])
    const trial = saveTrial(workspace, {
      run: run.id,
      ordinal,
      repeat,
      item: loadEntry(workspace, run.dataset, ordinal).id,
      drawn,
      answer,
      steps: [],
      failure: null,
      calls: 0,
      cutOff: false,
      inputTokens: 0,
      outputTokens: 0,
    })
    saveVerdict(workspace, trial, MARKING, { ...verdict, scorer: scorerOf(wilt) })
    return { run: refOf({ study: study.id, id: run.id }), ordinal, repeat }
  })
}

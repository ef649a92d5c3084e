import { dueRaters, Measuring } from '../engine/measures/measuring.ts'
import { Rescoring } from '../engine/run/rescoring.ts'
import { counted } from '../figures/format.ts'
import { wordCorrections } from '../figures/warnings.ts'
import { markCorrectionsSeen, unseenCorrections } from '../store/verdicts.ts'
import type { Workspace } from '../store/workspace.ts'
import type { Terminal } from './terminal.ts'

/** Brings the open workspace's verdicts up to date, and then its users' columns. It comes before any score is shown. */
export async function updateVerdicts(
  terminal: Terminal,
  workspace: Workspace,
  { follows = true } = {},
): Promise<Workspace> {
  if (workspace.upgradeNotice) terminal.notify(workspace.upgradeNotice)
  const { ended, progress, faults } = new Rescoring(terminal.lab)
  await (progress.total > 0 ? terminal.during(ended, 'stored answers scored again', () => progress) : ended)
  const corrections = unseenCorrections(workspace)
  if (corrections.length > 0) {
    terminal.warn(wordCorrections(corrections))
    markCorrectionsSeen(workspace)
  }
  if (faults.length > 0) {
    const verdicts = counted(faults.length, 'outdated verdict was', 'outdated verdicts were')
    terminal.warn(`${verdicts} taken back. ${faults[0]} "rulelab resume" then scores the answers at no cost.`)
  }
  if (follows) await followColumns(terminal)
  return workspace
}

/** Runs the stored measures on the trials that are new, or were scored again. It calls no model. */
export async function followColumns(terminal: Terminal): Promise<void> {
  if (dueRaters(terminal.lab).length === 0) return
  const measuring = new Measuring(terminal.lab, (notice) => terminal.warn(notice))
  await terminal.during(measuring.follow(), 'trials measured', () => measuring.progress)
}

import { Rescoring } from '../engine/run/rescoring.ts'
import { counted } from '../figures/format.ts'
import { wordCorrections } from '../figures/warnings.ts'
import { markCorrectionsSeen, unseenCorrections } from '../store/verdicts.ts'
import type { Workspace } from '../store/workspace.ts'
import type { Terminal } from './terminal.ts'

/** Brings the open workspace's verdicts up to date, and says how many moved. It comes before any score is shown. */
export async function updateVerdicts(terminal: Terminal, workspace: Workspace): Promise<Workspace> {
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
  return workspace
}

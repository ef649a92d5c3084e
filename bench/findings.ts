import { join } from 'node:path'
import { trialTable } from '../src/engine/results/trial-table.ts'
import { studyFindings } from '../src/engine/results/findings.ts'
import { Workspace } from '../src/store/workspace.ts'
import { addStudy } from './filled-workspace.ts'
import { inScratchFolder, type Comparison } from './measure.ts'

/** From a new connection to the sentences, as a screen's thread makes them. */
export function compareFindings(): Promise<Comparison> {
  return inScratchFolder(async (home) => {
    const study = await addStudy(home, 'Large', 100_000)
    const start = performance.now()
    const workspace = new Workspace(join(home, 'workspace.db'))
    const findings = studyFindings(workspace, [study])
    const seconds = (performance.now() - start) / 1000
    const reading = performance.now()
    trialTable(workspace, [study])
    const read = (performance.now() - reading) / 1000
    workspace.close()
    const found = findings.filter(({ isFound }) => isFound).map(({ between }) => between)
    if (!found.includes('model') || found.includes('mode'))
      throw new Error(`The made-up models differ and the methods do not, but it found: ${found.join(', ')}.`)
    return {
      work: `The ${findings.length} findings of 100,000 trials`,
      rulelab: `${seconds.toFixed(2)} s`,
      baseline: `${read.toFixed(2)} s: only reading and pairing them`,
      result: `${(seconds / read).toFixed(1)}× as long`,
      target: 'under 2 s',
      isMet: seconds < 2,
    }
  })
}

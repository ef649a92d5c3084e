import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { forTerminal } from '../../src/base/terms.ts'
import '../../src/benchmarks/index.ts'
import { Lab } from '../../src/engine/lab/lab.ts'
import { planStudy } from '../../src/engine/plan/plan.ts'
import { studyResult } from '../../src/engine/results/study-result.ts'
import { startStudy } from '../../src/engine/run/start.ts'
import { scratch } from './files.ts'
import { sandbox } from './sandbox.ts'

/** A lab in this process, on a new workspace unless given one. */
export function openLab(path = join(scratch(), 'workspace.db')) {
  const shared = { run: (job) => sandbox.run(job), ready: () => sandbox.ready(), close: async () => {} }
  const lab = new Lab(path, shared)
  onTestFinished(() => lab.close())
  return lab
}

export async function finish(lab, work) {
  const ending = await work.ended
  return {
    ...studyResult(lab.workspace, work.study),
    ...ending,
    message: ending.message && forTerminal(ending.message),
  }
}

/** Runs a spec to its end, and gives its results with the notices on the way. */
export async function runSpec(lab, spec) {
  const notices = []
  const work = await startStudy(lab, await planStudy(spec, lab), (notice) =>
    notices.push(forTerminal(notice)),
  )
  return { ...(await finish(lab, work)), notices }
}

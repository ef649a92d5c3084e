import { PackagePlus } from 'lucide-react'
import type { ReactNode } from 'react'
import { counted } from '../../figures/format.ts'
import { missingModulesOf, warningNotes } from '../../figures/warnings.ts'
import type { RunResult } from '../../stats/results.ts'
import type { StudyRow } from '../../workbench/studies.ts'
import { Button } from '../button.tsx'
import { api } from '../host/index.ts'
import { Notice, Warnings } from '../notice.tsx'

/** What stands behind these runs' low scores, for a view that has no table to carry the notes. */
export function ScoreWarnings({ runs, study }: { runs: RunResult[]; study?: StudyRow }): ReactNode {
  const withoutOffered = runs.map((run) => ({
    ...run,
    missingModules: run.missingModules?.filter((missing) => !missing.package),
  }))
  return <Warnings study={study} texts={[warningNotes(withoutOffered).join('\n')]} />
}

export function PackageOffers({ runs }: { runs: RunResult[] }): ReactNode {
  return missingModulesOf(runs).map(
    ({ module, package: name, trials }) =>
      name && (
        <Notice
          key={module}
          tone="warning"
          action={
            <Button icon={PackagePlus} action={() => api.packages.add.mutate({ source: name })}>
              Add {name} and score again
            </Button>
          }
        >
          The code needs {module}, which the sandbox lacks, in {counted(trials, 'trial')}, which counts as
          wrong. Scoring again costs no call.
        </Notice>
      ),
  )
}

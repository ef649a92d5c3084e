import './studies.css'
import { FlaskConical, Import, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { wordPaid, wordSpent } from '../../figures/cost.ts'
import { counted, dollars, NOT_A_MODEL } from '../../figures/format.ts'
import { studyLink, uiOf } from '../../ui/benchmarks.ts'
import { Button } from '../../ui/button.tsx'
import { ModelDot } from '../../ui/model-dot.tsx'
import { Warnings } from '../../ui/notice.tsx'
import { go } from '../../ui/route.ts'
import { Empty, Loaded, Screen } from '../../ui/screen.tsx'
import { StudyFault } from '../../ui/study/study-fault.tsx'
import { PauseOrResume, SampleButton, StudyProgress } from '../../ui/study/study-progress.tsx'
import { useStudies } from '../../ui/study/use-studies.ts'
import type { StudyRow } from '../../workbench/studies.ts'
import { importPicked } from './file-drop.tsx'
import { StudyMenu } from './study-menu.tsx'

export function StudiesScreen(): ReactNode {
  const studies = useStudies()
  const hasStudies = Boolean(studies.data?.length)
  const controls = (
    <>
      {hasStudies && <SampleButton />}
      <Button icon={Import} action={importPicked}>
        Import
      </Button>
      <Button icon={Plus} look={hasStudies ? 'primary' : undefined} onClick={() => go('new-study')}>
        New study
      </Button>
    </>
  )
  return (
    <Screen title="Studies" controls={controls}>
      <Loaded query={studies}>
        {(rows) => (rows.length === 0 ? <Welcome /> : <StudyList studies={rows} />)}
      </Loaded>
    </Screen>
  )
}

function Welcome(): ReactNode {
  return (
    <Empty icon={FlaskConical} title="Does the model find the rule, or only match a pattern?">
      <p>
        A study shows a model examples of a hidden rule, makes some of them wrong, and tests the Python that
        it writes. The sample study does that to two built-in program searches. It needs no key and no
        network.
      </p>
      <SampleButton look="primary" />
      <p>Have results from the research script? Drop its output files or folders on this window.</p>
    </Empty>
  )
}

function StudyList({ studies }: { studies: StudyRow[] }): ReactNode {
  return (
    <ul className="card study-list" aria-label="Studies">
      {studies.map((study) => (
        <li key={study.study}>
          <div className="study-about">
            <a href={studyLink(study.study)}>{study.name}</a>
            <p className="muted">
              {wordDatasets(study)} · {counted(study.runs, 'run')} ·{' '}
              {study.scoring !== 'standard' && `${study.scoring} scoring · `}
              {new Date(study.createdAt).toLocaleString(undefined, {
                dateStyle: 'medium',
                timeStyle: 'short',
              })}
            </p>
            <p className="models row wraps">
              {study.models.map(({ name, baseline }) => (
                <span key={name}>
                  <ModelDot model={name} />
                  {name} {baseline && <span className="muted">({NOT_A_MODEL})</span>}
                </span>
              ))}
            </p>
          </div>
          <StudyProgress study={study} />
          <Spent study={study} />
          <div className="row-actions">
            <PauseOrResume study={study} />
            <StudyMenu study={study} />
          </div>
          <StudyFault study={study} />
          <Warnings study={study} texts={study.notices} />
        </li>
      ))}
    </ul>
  )
}

function Spent({ study: { spent, spend, imported, models, budget } }: { study: StudyRow }): ReactNode {
  const isFree = models.every(({ baseline }) => baseline) || (imported && spend.unknown.length === 0)
  const shared =
    spend.known > spent.paid + 0.005
      ? ` With the calls that other studies paid for, its results cost ${dollars(spend.known)}.`
      : ''
  return (
    <div className="study-spend" title={isFree || imported ? undefined : wordSpent(spent) + shared}>
      <small>Spend</small>
      {isFree ? 'Free' : imported ? 'Imported' : wordPaid(spent)}
      {budget !== null && <small>of {dollars(budget)}</small>}
    </div>
  )
}

function wordDatasets({ benchmark, datasets, bundled }: StudyRow): string {
  const { wordBundled } = uiOf(benchmark)
  return datasets
    .map((dataset) => (bundled.includes(dataset) && wordBundled?.(dataset)) || dataset)
    .join(', ')
}

import { copyFileSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { describe, expect, it } from 'vitest'
import { Measuring } from '../../src/engine/measures/measuring.ts'
import { estimateResume, estimateSpec } from '../../src/engine/plan/estimate.ts'
import { studyResult } from '../../src/engine/results/study-result.ts'
import { scoreStudy } from '../../src/engine/run/start.ts'
import { exportFiles } from '../../src/engine/transfer/export.ts'
import { writeReport } from '../../src/engine/transfer/report.ts'
import { listColumns, ratersOf } from '../../src/store/columns.ts'
import { MIGRATIONS } from '../../src/store/migrations.ts'
import { findStudy, listStudies } from '../../src/store/studies.ts'
import { Workspace } from '../../src/store/workspace.ts'
import { fixture, scratch } from '../support/files.ts'
import { openLab } from '../support/lab.ts'

/** Users have workspaces like these. If one fails here, add a migration: never replace the file. */
const formats = readdirSync(fixture('workspaces')).flatMap((name) => /^(.*)\.db$/.exec(name)?.[1] ?? [])

function open(format) {
  const path = join(scratch(), 'workspace.db')
  copyFileSync(fixture('workspaces', `${format}.db`), path)
  return openLab(path)
}

it('has a workspace of the present format, with the tables that its migrations make', () => {
  const schemaOf = (workspace) => workspace.all('SELECT name, sql FROM sqlite_schema ORDER BY name')
  const fresh = new Workspace(join(scratch(), 'fresh.db'))
  expect(formats).toContain(`format-${MIGRATIONS.length}`)
  for (const format of formats) expect(schemaOf(open(format).workspace)).toEqual(schemaOf(fresh))
  fresh.close()
})

describe.each(formats)('a workspace of %s', (format) => {
  const text = readFileSync(fixture('workspaces', `${format}.json`), 'utf8')
  // A series is a tag, of which only counts which runs share it.
  const expected = JSON.parse(text, (field, value) =>
    field === 'series'
      ? undefined
      : field === 'kappaInterval' && value
        ? value.map((end) => expect.closeTo(end, 10))
        : value,
  )
  // Those releases gave every benchmark's runs the fields of induction's factors.
  for (const run of expected
    .flatMap(({ runs }) => runs)
    .filter(({ benchmark }) => benchmark !== 'induction')) {
    if (run.benchmark === 'wilt') run.lieRate ??= run.noiseRatio
    // They gave 0 for a verdict that this scoring does not have.
    if (run.scoring === 'reference') delete run.approximate
    for (const field of ['mode', 'noiseRatio', 'position']) delete run[field]
  }
  // They resampled the items of a run with repeats, which gave another interval.
  for (const run of expected.flatMap(({ runs }) => runs)) if (run.repeats) delete run.interval
  // They gave a difference a t interval, which could disagree with its test.
  for (const run of expected.flatMap(({ runs }) => runs)) delete run.versusClean?.interval
  const seriesIn = ({ runs }) => runs.map(({ series }) => runs.findIndex((run) => run.series === series))

  it('gives the results that it gave, also when its answers are scored again, and exports them', async () => {
    const lab = open(format)
    const { workspace } = lab
    expect(workspace.damage()).toEqual([])
    expect(new Set(listStudies(workspace).map(({ benchmark }) => benchmark))).toEqual(
      new Set(['induction', 'wilt', 'questions']),
    )
    for (const [i, result] of expected.entries()) {
      const study = findStudy(workspace, result.study)
      expect(studyResult(workspace, study)).toMatchObject(result)
      expect(seriesIn(studyResult(workspace, study))).toEqual(seriesIn(JSON.parse(text)[i]))
      expect(await writeReport(lab, study, 'html')).toContain(result.name)
      const linesOf = new Map(exportFiles(workspace, study).map((file) => [file.name, [...file.lines()]]))
      const trials = parse(linesOf.get('trials.csv').join('\n'), { columns: true })
      const total = (field) => result.runs.reduce((sum, run) => sum + run[field], 0)
      expect(trials.filter(({ status }) => status === 'scored')).toHaveLength(total('trials'))
      expect(trials.filter(({ correct }) => correct === '1')).toHaveLength(total('correct'))
      await (
        await scoreStudy(lab, study, 'rescore')
      ).ended
      expect(studyResult(workspace, study).runs).toMatchObject(result.runs)
    }
  })

  it('pays for none of its calls again, whether the study is asked for anew or replayed', async () => {
    const { workspace, path } = open(format)
    const callsOf = async (study) => [
      (await estimateSpec(path, study.spec)).calls,
      (await estimateResume(workspace, study)).calls,
    ]
    workspace.run('DELETE FROM trials')
    for (const name of ['noise', 'games'])
      expect(await callsOf(findStudy(workspace, name))).toEqual([
        [0, 0],
        [0, 0],
      ])
    // Those of the question that the provider refused.
    expect(await callsOf(findStudy(workspace, 'questions'))).toEqual([
      [4, 4],
      [4, 4],
    ])
  })
})

it.each(formats.slice(2))(
  "keeps a judge's labels in %s, and pays for none of its calls again",
  async (format) => {
    const lab = open(format)
    const study = findStudy(lab.workspace, 'games')
    expect(listColumns(lab.workspace, study)).toMatchObject([{ name: 'view', trials: 4 }])
    const [{ file, source, name }] = ratersOf(lab.workspace, study.id)
    const estimate = await new Measuring(lab, () => {}).estimate({ file, text: source }, [study], {
      model: name,
    })
    expect(estimate).toMatchObject({ storedTrials: 4, calls: [0, 0] })
  },
)

import { copyFileSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import '../../src/benchmarks/index.ts'
import { schemas as induction } from '../../src/benchmarks/induction/types.ts'
import { decisionSchema, questionOf, schemas as questions } from '../../src/benchmarks/questions/types.ts'
import { annotate } from '../../src/benchmarks/wilt/transcript.ts'
import { schemas as wilt } from '../../src/benchmarks/wilt/types.ts'
import { readStored, readTrial, storedTrial } from '../../src/engine/contract/stored.ts'
import { runsOfStudy } from '../../src/store/runs.ts'
import { listStudies } from '../../src/store/studies.ts'
import { trialsOfRun } from '../../src/store/trials.ts'
import { Workspace } from '../../src/store/workspace.ts'

const SCHEMAS = { induction, wilt, questions }

it.each(['format-1', 'format-2'])('reads every trial and decision of a workspace of %s', (name) => {
  const folder = mkdtempSync(join(tmpdir(), 'rulelab-'))
  copyFileSync(join(import.meta.dirname, `../fixtures/workspaces/${name}.db`), join(folder, 'copy.db'))
  const workspace = new Workspace(join(folder, 'copy.db'))
  onTestFinished(() => {
    workspace.close()
    rmSync(folder, { recursive: true })
  })

  const met = new Set()
  for (const run of listStudies(workspace).flatMap((study) => runsOfStudy(workspace, study))) {
    const schemas = SCHEMAS[run.benchmark]
    // Equal to zod's copy, so the schemas name every stored field.
    expect(schemas.settings.parse(run.settings)).toEqual(run.settings)
    expect(schemas.rules.parse(run.marking.rules)).toEqual(run.marking.rules)
    for (const slot of trialsOfRun(workspace, run)) {
      const trial = readTrial(schemas, storedTrial(workspace, run, slot)!)
      for (const part of ['drawn', 'answer', 'detail'].filter((one) => trial[one]))
        expect(schemas[part].parse(trial[part])).toEqual(trial[part])
      if (run.benchmark === 'questions') questionOf(trial.entry)
      if (run.benchmark === 'wilt') annotate(trial, run)
      met.add(run.benchmark)
    }
  }
  expect(met).toEqual(new Set(Object.keys(SCHEMAS)))
  for (const { content } of workspace.all<{ content: string }>('SELECT content FROM decisions'))
    expect(decisionSchema.parse(JSON.parse(content))).toEqual(JSON.parse(content))
})

it('keeps the fields that a schema does not know, in their order', () => {
  const text = '{"later":1,"finish":"stop","reply":"a"}'
  expect(JSON.stringify(readStored(questions.answer, JSON.parse(text)))).toBe(text)
})

it('names the field of a record that it cannot read', () => {
  expect(() => readStored(questions.answer, { reply: 1, finish: 'stop' })).toThrow(/cannot read \(reply: /)
})

/** Writes the test workspace of the present format, with the results that every later version must find in it. */
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import '../src/benchmarks/index.ts'
import { packagePath } from '../src/base/paths.ts'
import { answerAsBaseline } from '../src/engine/contract/baselines.ts'
import { Lab } from '../src/engine/lab/lab.ts'
import { Measuring } from '../src/engine/measures/measuring.ts'
import { planStudy } from '../src/engine/plan/plan.ts'
import { studyResult } from '../src/engine/results/study-result.ts'
import { scoreStudy, startStudy } from '../src/engine/run/start.ts'
import { referenceFiles } from '../src/engine/transfer/export.ts'
import { importFiles } from '../src/engine/transfer/import.ts'
import { decide, undoDecision } from '../src/engine/trial/verdict.ts'
import { writeFiles } from '../src/files/output-files.ts'
import { ProviderError } from '../src/models/faults.ts'
import type { Provider } from '../src/models/types.ts'
import { loadEntry } from '../src/store/datasets.ts'
import { MIGRATIONS } from '../src/store/migrations.ts'
import { runsOfStudy } from '../src/store/runs.ts'
import { findStudy, listStudies, type Study } from '../src/store/studies.ts'

const target = packagePath('test/fixtures/workspaces', `format-${MIGRATIONS.length}`)
if (existsSync(`${target}.db`)) throw new Error(`${target}.db exists, and a released one is never replaced.`)

const WORDS = ['7', 'Seven', '9', 'It is 9']

/** The program search in a paid model's place. It refuses one question, so that a trial has failed. */
let calls = 0
const provider: Provider = {
  async complete({ messages }) {
    const prompt = messages.at(-1)!.content
    if (prompt.includes('different numbers')) throw new ProviderError('rejected', 'The prompt was refused')
    const text = prompt.includes('one word')
      ? WORDS[calls++ % WORDS.length]!
      : answerAsBaseline('baseline-strict', messages)
    return { text, finish: 'stop', usage: { input: prompt.length, output: text.length } }
  },
}

const scratch = mkdtempSync(join(tmpdir(), 'rulelab-'))
const lab = new Lab(join(scratch, 'workspace.db'))
const { workspace } = lab

async function run(spec: Record<string, unknown>, goal?: 'replay'): Promise<Study> {
  const plan = await planStudy({ model: 'gpt-4o-mini', concurrency: 1, ...spec }, lab)
  for (const model of plan.models) model.connect = async () => provider
  const work = await startStudy(lab, plan, () => {}, goal)
  await work.ended
  return work.study
}

await run({
  benchmark: 'induction',
  name: 'noise',
  dataset: 'caesar',
  mode: 'base,sc,srr',
  noise_ratio: '0,0.2',
  limit: 1,
  budget: 5,
})
await run({ benchmark: 'induction', name: 'parked', dataset: 'caesar', mode: 'cot', limit: 1 }, 'replay')
const games = await run({
  benchmark: 'wilt',
  name: 'games',
  split: 'lite',
  single: '1,5',
  max_tests: 4,
  lie_rate: '0,0.25',
})
const asked = await run({ benchmark: 'questions', name: 'questions', limit: 3, repeats: 4 })

const first = loadEntry(workspace, runsOfStudy(workspace, asked)[0]!.dataset, 0).id
decide(workspace, first, { kind: 'reject', answers: ['7'], reply: '7' })
undoDecision(workspace, 1)
decide(workspace, first, { kind: 'accept', answers: ['7'], reply: 'seven' })

const judge = {
  file: 'judge.py',
  text: 'def measure(trial, lab):\n    return {"view": lab.ask(trial.reply)}\n',
}
await new Measuring(lab, () => {}).run(judge, [games], { model: 'baseline' })

const exported = join(scratch, 'games')
writeFiles(exported, referenceFiles(workspace, games), () => {})
const [imported] = (await importFiles(lab.path, { paths: [exported], scoring: 'reference' })).studies
await (
  await scoreStudy(lab, findStudy(workspace, imported), 'score')
).ended

const results = listStudies(workspace).map((study) => studyResult(workspace, study))
writeFileSync(`${target}.json`, `${JSON.stringify(results)}\n`)
workspace.run('VACUUM INTO ?', `${target}.db`)
await lab.close()
rmSync(scratch, { recursive: true })

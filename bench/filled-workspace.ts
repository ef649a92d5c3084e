import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import '../src/benchmarks/index.ts'
import { hashOf } from '../src/base/hash.ts'
import { Random } from '../src/base/random.ts'
import { induction } from '../src/benchmarks/induction/benchmark.ts'
import { showExample } from '../src/benchmarks/induction/prompts.ts'
import type { Answer, Detail } from '../src/benchmarks/induction/types.ts'
import { Lab } from '../src/engine/lab/lab.ts'
import { planStudy } from '../src/engine/plan/plan.ts'
import { savePlan } from '../src/engine/plan/save-plan.ts'
import { scorerOf } from '../src/engine/trial/verdict.ts'
import { loadEntries } from '../src/store/datasets.ts'
import { saveCall } from '../src/store/journal.ts'
import { runsOfStudy } from '../src/store/runs.ts'
import { saveTrial } from '../src/store/trials.ts'
import { saveVerdict } from '../src/store/verdicts.ts'

/** Runs for each model: 4 methods, each clean and at 4 ratios × 6 positions. With 250 items, 25,000 trials. */
const GRID = {
  dataset: 'list_functions',
  mode: 'base,cot,sr,srr',
  noise_ratio: '0,0.1,0.2,0.3,0.5',
  position: '0..5',
}
const QUESTION = 'Write the function that gives these outputs. '.repeat(10)
const REPLY = `${'The outputs seem to keep some of the elements. '.repeat(40)}\n\`\`\`python\ndef fn(x):\n    return x\n\`\`\``

/**
 * Stores a study of made-up trials, with 2 kB replies, in `home`'s workspace. No model is called. With `replyOf`, each
 * trial has a reply of its own, and its call is stored too.
 */
export async function addStudy(
  home: string,
  name: string,
  trials: number,
  replyOf?: () => string,
): Promise<string> {
  mkdirSync(home, { recursive: true })
  const models = ['model-a', 'model-b', 'model-c', 'model-d']
  const config_path = join(home, 'made-up.json')
  writeFileSync(
    config_path,
    JSON.stringify(
      Object.fromEntries(models.map((model) => [model, { model, base_url: 'http://127.0.0.1:9/v1' }])),
    ),
  )
  const lab = new Lab(join(home, 'workspace.db'))
  const spec = {
    ...GRID,
    benchmark: 'induction',
    name,
    model: models,
    config_path,
    // Runs of its own, where studies would share them.
    fresh: true,
    limit: trials / 400,
  }
  const plan = await planStudy(spec, lab)
  const { workspace } = lab
  const study = workspace.write(() => savePlan(workspace, plan, () => {}))
  const runs = runsOfStudy(workspace, study)
  const entries = loadEntries(workspace, runs[0]!.dataset).slice(0, runs[0]!.items)
  const random = new Random('bench')

  for (const run of runs) {
    const settings = Object(run.settings)
    const skill = 80 - 9 * models.indexOf(run.modelName) - 7 * settings.noisy - settings.position
    workspace.write(() =>
      entries.forEach(({ id, item }, ordinal) => {
        const { drawn } = induction.pose(Object(item), settings, random, 0)
        const correct = random.below(100) < skill
        const reply = replyOf?.() ?? REPLY
        const steps = replyOf ? [{ step: 'answer', key: hashOf([run.id, ordinal]) }] : []
        for (const { key } of steps) {
          const content = `${QUESTION}\n${drawn.map(showExample).join('\n')}`
          saveCall(workspace, key, run, {
            request: { ...run.sampling, messages: [{ role: 'user', content }] },
            reply: { text: reply, finish: 'stop', usage: { input: 400, output: 500 } },
          })
        }
        const answer: Answer = {
          candidates: [{ step: 'answer', round: 0, reply, finish: 'stop' }],
          selected: [[0]],
        }
        const usage = { calls: 1, cutOff: false, inputTokens: 400, outputTokens: 300 * settings.mode.length }
        const trial = saveTrial(workspace, {
          run: run.id,
          ordinal,
          repeat: 0,
          item: id,
          failure: null,
          drawn,
          answer,
          steps,
          ...usage,
        })
        const tests = Array.from({ length: 10 }, () => ({
          outcome: { status: 'ok' as const, value: [] },
          passed: correct,
        }))
        const detail: Detail = { candidate: 0, code: 'def fn(x):\n    return x', tests }
        const diagnosis = correct ? null : random.pick(['wrong-rule', 'fitted-noise', 'error'])
        const byRound = settings.rounds && [correct && random.below(4) > 0, correct, correct]
        saveVerdict(workspace, trial, run.marking, {
          correct,
          credit: Number(correct),
          diagnosis,
          byRound,
          measures: { codeLength: 20 + random.below(400), testsPassed: correct ? 10 : 0 },
          scorer: scorerOf(plan.benchmark),
          detail,
        })
      }),
    )
  }
  await lab.close()
  return study.id
}

import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { parseTextSet } from '../../../src/benchmarks/questions/set/read.ts'
import { readSet, setStore } from '../../../src/benchmarks/questions/set/store.ts'
import { setAsCsv, setAsJsonLines } from '../../../src/benchmarks/questions/set/write.ts'
import { entryOf } from '../../../src/benchmarks/questions/types.ts'
import { rulelab } from '../../support/cli.ts'
import { scratch, write } from '../../support/files.ts'
import { startModelServer } from '../../support/model-server.ts'

const SET = 'question,answer,threshold\nFirst?,valid,\nSecond?,valid,0.8\nThird?,valid,0.9\n'
const chosenIn = (questions) => questions.map(({ isChosen }) => isChosen)

it.each([setAsCsv, setAsJsonLines])(
  'keeps a default and a choice apart in a set that it writes',
  (written) => {
    const [own, starter] = [parseTextSet(SET, 'set'), readSet(setStore.named('starter'))]
    expect(chosenIn(own)).toEqual([false, true, true])
    for (const questions of [own, starter])
      for (const isOurs of [false, true])
        expect(parseTextSet(written(questions), 'set', { isOurs })).toEqual(questions)
    const edited = parseTextSet(written(own).replace('0.8', '0.7'), 'set')
    expect(edited[0]).toMatchObject({ threshold: 0.7, isChosen: true })
  },
)

it('gives the starter set no chosen threshold, and the keys that format 1 stored', () => {
  const starter = readSet(setStore.named('starter'))
  expect(chosenIn(starter)).not.toContain(true)
  expect(starter.filter(({ threshold }) => threshold !== 0.8)).toHaveLength(13)
  expect(starter.filter((question) => 'isChosen' in entryOf(question).key)).toEqual([])
})

it('takes the 0.8 of a set that an earlier release exported or kept as filled in', async () => {
  const exported = `id,question,answer,threshold,choices,accept,reject,category,author_kind,source,notes
1,First?,valid,0.8,,,,,unknown,,
2,Second?,valid,0.9,,,,,unknown,,`
  expect(chosenIn(parseTextSet(exported, 'set'))).toEqual([false, true])

  const home = scratch()
  const folder = join(home, 'datasets', 'questions')
  mkdirSync(folder, { recursive: true })
  const kept = '{"id":"1","question":"First?","answer":["valid"],"threshold":0.8,"author_kind":"unknown"}\n'
  const path = write(folder, 'old.jsonl', kept)
  expect(chosenIn(readSet({ path }))).toEqual([false])
  const source = write(scratch(), 'old.csv', 'question,answer,threshold\nFirst?,valid,0.8')
  expect(
    await rulelab(['datasets', 'add', source, '--replace'], { env: { RULELAB_HOME: home } }),
  ).toMatchObject({
    code: 0,
  })
  expect(chosenIn(readSet({ path }))).toEqual([true])
})

it('warns of another word in the run and the report, and marks alike after export and import', async () => {
  const server = await startModelServer(() => '**Invalid**')
  const [folder, out] = [scratch(), scratch()]
  const config = write(folder, 'config.json', JSON.stringify({ m: server.entry() }))
  const run = (path, ...flags) =>
    rulelab([
      'questions',
      '--model',
      'm',
      '--config_path',
      config,
      '--data_path',
      path,
      '--trials',
      2,
      ...flags,
    ])
  const warning = 'a chosen threshold let another word pass in 2 replies: “invalid” for “valid”'
  expect((await run(write(folder, 'ours.csv', SET))).stdout).toContain(warning)
  expect((await rulelab(['report'])).stdout).toContain(warning)

  await rulelab(['export', '--out', out])
  const marked = {
    questions: [0, 2, 0].map((correct) => ({ correct })),
    otherWords: [{ reply: 'invalid', answer: 'valid', trials: 2 }],
  }
  expect((await run(join(out, 'ours-tuned.csv'), '--json')).json).toMatchObject({
    newCalls: 0,
    runs: [marked],
  })
  const imported = await rulelab(['import', out, '--workspace', join(folder, 'other.db'), '--json'])
  expect(imported.json.runs).toMatchObject([marked])
  const round = JSON.parse(readFileSync(join(out, 'llm_outputs/round_1/final_answers-m.json'), 'utf8'))
  expect(round[1]).toMatchObject({ correct_answer: 'valid', rulelab: { question: { threshold: 0.8 } } })
})

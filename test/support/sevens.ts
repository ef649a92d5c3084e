import { writeFileSync } from 'node:fs'
import { startBatchServer } from './batch-server.ts'
import { startModelServer } from './model-server.ts'
import { jsonLines, scratch, write } from './files.ts'
import { openLab, runSpec } from './lab.ts'

/** A study of questions whose answer is always 7, on a scripted server. Its config entry can be changed between runs. */
export async function sevens(script, { api = 'openai', entry = {}, route, questions = 4 } = {}) {
  const server = await (route ? startModelServer(script, { route }) : startBatchServer(script))
  const folder = scratch()
  const config = write(folder, 'config.json', '')
  const configure = (more) =>
    writeFileSync(config, JSON.stringify({ m: server.entry(api, { ...entry, ...more }) }))
  configure({})
  const rows = Array.from({ length: questions }, (_, i) => ({
    question: `A shelf holds ${i + 8} books, and ${i + 1} are taken away. How many books are left on the shelf?`,
    answer: '7',
  }))
  const base = { model: 'm', config_path: config, repeats: 1, concurrency: 1 }
  const spec = { ...base, benchmark: 'questions', data_path: write(folder, 'q.jsonl', jsonLines(rows)) }
  const lab = openLab()
  return {
    server,
    lab,
    config,
    configure,
    spec,
    run: (more = {}) => runSpec(lab, { ...spec, ...more }),
    play: (more = {}) => runSpec(lab, { ...base, benchmark: 'wilt', split: 'lite', limit: 1, ...more }),
  }
}

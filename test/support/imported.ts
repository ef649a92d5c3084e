import { rulelab } from './cli.ts'
import { jsonLines, scratch, write } from './files.ts'
import { reverseRows, RIGHT, WRONG } from './induction.ts'

export const run = (flags) => rulelab(flags.split(' '))
export const json = async (flags) => (await run(`${flags} --json`)).json

/** The verdicts of `of` items, of which the first `count` are right. */
export const right = (count, of) => '1'.repeat(count).padEnd(of, '0')

/** Imports runs, each with its fields and a verdict for each of its items. Gives the study's id. */
export async function imported(runs, rows = reverseRows(runs[0].verdicts.length), name = 'set') {
  const folder = scratch()
  const replies = runs.flatMap(({ verdicts, ...fields }) =>
    Array.from(verdicts, (verdict, item) => ({
      model: 'a',
      item,
      response: verdict === '1' ? RIGHT : WRONG,
      ...fields,
    })),
  )
  const paths = [
    write(folder, 'replies.jsonl', jsonLines(replies)),
    write(folder, `${name}.jsonl`, jsonLines(rows)),
  ]
  return (await rulelab(['import', paths[0], '--data_path', paths[1], '--json'])).json.study
}

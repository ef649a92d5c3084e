import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { exportTo } from '../../src/engine/transfer/export.ts'
import { importFiles } from '../../src/engine/transfer/import.ts'
import { isLargeJson } from '../../src/files/large-json.ts'
import { findStudy } from '../../src/store/studies.ts'
import { unpacked } from '../../src/store/texts.ts'
import { scratch } from '../support/files.ts'
import { RIGHT, scriptedStudy } from '../support/induction.ts'
import { openLab, runSpec } from '../support/lab.ts'
import { guess } from '../support/wilt.ts'

const REASONING = `<think>${'Is it "é {so}" \\ or ]\n'.padEnd(1000, '.').repeat(1800)}</think>`

it.each([
  ['induction', { limit: 5, repeats: 2 }, RIGHT, 1],
  ['induction', { limit: 5, repeats: 2, mode: 'io' }, '[]', 1],
  ['wilt', { data_path: undefined }, guess('x < y < z'), 2],
  ['questions', { data_path: undefined, limit: 10, repeats: 1 }, 'seven', 1],
])(
  'exports and imports the long replies of %s %o a row at a time',
  async (benchmark, more, answer, largeFiles) => {
    const { spec } = await scriptedStudy(() => REASONING + answer, { rows: 5 })
    const lab = openLab()
    const { study } = await runSpec(lab, { ...spec, benchmark, ...more })
    const out = scratch()
    const notices = []
    const exported = () =>
      exportTo(out, lab.workspace, findStudy(lab.workspace, study), (notice) => notices.push(notice))
    const large = exported().filter((path) => isLargeJson(path) && !path.endsWith('calls.jsonl'))
    expect(large).toHaveLength(largeFiles)
    exported()
    expect(notices).toEqual([])

    for (const path of large) {
      // WILT's files are whole documents, which the script reads.
      const text = readFileSync(path, 'utf8')
      expect(benchmark !== 'wilt' || text === `${JSON.stringify(JSON.parse(text), null, 2)}\n`).toBe(true)
      const { path: other, workspace } = openLab()
      expect(await importFiles(other, { paths: [path] })).toMatchObject({ added: 10 })
      const { candidates, turns, reply } = unpacked(
        workspace,
        workspace.get('SELECT answer FROM transcripts').answer,
      )
      expect((reply ?? (candidates ?? turns)[0].reply) === REASONING + answer).toBe(true)
    }
  },
)

import { execFileSync } from 'node:child_process'
import { existsSync, globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, it } from 'vitest'
import { csvRows, rulelab } from '../support/cli.ts'
import { blocksOf, shellEnv } from '../support/docs.ts'
import { root, scratch } from '../support/files.ts'

it.skipIf(process.platform === 'win32')('runs the walk-through, to what its page says', () => {
  const [page, cwd] = ['docs/walk-through.md', scratch()]
  const printed = execFileSync('bash', ['-ec', blocksOf(page, 'sh').join('')], {
    cwd,
    env: shellEnv(),
    encoding: 'utf8',
    stdio: 'pipe',
  })
  const read = (name) => readFileSync(join(cwd, 'paper', name), 'utf8')
  const plain = (text) => text.replace(/\s+/g, ' ').trim()

  for (const shown of blocksOf(page, 'text')) expect(plain(printed)).toContain(plain(shown))
  expect(printed).not.toContain('No difference')
  expect(read('table.tex')).toMatch(/baseline-online & \S*100\.0\S* & \d\.0 /)
  expect(read('figure.pdf')).toMatch(/^%PDF/)
  expect(csvRows(read('data/trials.csv'))).toHaveLength(120)
  expect(read('study.db')).toMatch(/^SQLite/)
})

it.each([
  ['induction', '--dataset', 'list_functions'],
  ['wilt', '--split', 'full'],
  ['questions', '--trials', 1],
])('names every column that %s exports', async (...command) => {
  const folder = scratch()
  await rulelab([...command, '--model', 'baseline', '--limit', 1])
  await rulelab(['export', '--out', folder])
  const read = (name) => readFileSync(join(folder, name), 'utf8')
  const rows = [csvRows(read('trials.csv'))[0], JSON.parse(read('calls.jsonl').split('\n')[0])]
  const [, section] = readFileSync(join(root, 'docs/measures.md'), 'utf8').split('\n## The data\n')
  expect(rows.flatMap(Object.keys).filter((name) => !section.includes(`\`${name}\``))).toEqual([])
})

it('links only to files and headings that exist', () => {
  const textOf = (path) => readFileSync(path, 'utf8').replace(/^```[^]*?^```/gm, '')
  const anchorsOf = (path) =>
    Array.from(textOf(path).matchAll(/^#+ (.*)/gm), ([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    )
  const broken = globSync(['README.md', 'docs/*.md'], { cwd: root }).flatMap((page) =>
    [...textOf(join(root, page)).matchAll(/\]\((?!http)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(
      ([link, file, anchor]) => {
        const path = file ? join(root, dirname(page), file) : join(root, page)
        return existsSync(path) && (!anchor || anchorsOf(path).includes(anchor)) ? [] : `${page} ${link}`
      },
    ),
  )
  expect(broken).toEqual([])
})

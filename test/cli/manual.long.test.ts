import { spawnSync } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { blocksOf, shellEnv } from '../support/docs.ts'
import { root, scratch, write } from '../support/files.ts'

it.skipIf(process.platform === 'win32').each(['noise.md', 'own-method.md', 'findings.md'])(
  'runs the examples of %s',
  (page) => {
    const cwd = scratch()
    symlinkSync(join(root, 'examples'), join(cwd, 'examples'))
    const run = spawnSync('bash', ['-ec', blocksOf(`docs/${page}`, 'sh').join('')], {
      cwd,
      env: shellEnv(),
      encoding: 'utf8',
    })
    expect([run.status, run.stdout], run.stderr).toEqual([
      0,
      expect.stringContaining('done, standard scoring'),
    ])
  },
)

it.skipIf(process.platform === 'win32')(
  'runs the examples of tasks, a generator and replies of your own',
  () => {
    const [page, cwd] = ['docs/datasets.md', scratch()]
    symlinkSync(join(root, 'examples'), join(cwd, 'examples'))
    write(cwd, 'replies.jsonl', blocksOf(page, 'json').join(''))
    const run = spawnSync('bash', ['-ec', blocksOf(page, 'sh').slice(0, 4).join('')], {
      cwd,
      env: shellEnv(),
      encoding: 'utf8',
    })
    expect([run.status, run.stdout], run.stderr).toEqual([0, expect.stringContaining('1 new trial')])
  },
)

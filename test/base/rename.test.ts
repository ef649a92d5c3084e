import { spawnSync } from 'node:child_process'
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, it } from 'vitest'
import { root, scratch, write } from '../support/files.ts'

const urlOf = (path) => pathToFileURL(join(root, path)).href

it.each([
  [
    'a file that is written whole',
    'src/base/disk.ts',
    `writeWhole('out/main/cli.js', (draft) => it.writeFile(draft, 'new'))`,
  ],
  ['a build that is moved into place', 'scripts/build-outputs.ts', `publish('main')`],
])('renames %s, though the first tries are refused', (_, module, call) => {
  const cwd = scratch()
  const target = write(cwd, 'out/main/cli.js', 'old')
  write(cwd, 'out/.main.next/cli.js', 'new')
  const code = `import * as it from '${urlOf(module)}'; it.${call}`
  const flags = ['--import', urlOf('test/support/held-renames.ts'), '--input-type=module']
  const { stderr } = spawnSync(process.execPath, [...flags, '-e', code], { cwd, encoding: 'utf8' })
  expect(stderr).toBe('Renamed at the fourth try\n')
  expect(readFileSync(target, 'utf8')).toBe('new')
})

it('has no rename that gives up at once', () => {
  const nodesOwn = /renameSync|\b(?:fs|promises)\.rename\b|\brename\b[^}]*\} from 'node:fs/
  const files = globSync('{bin,scripts,src}/**/*.{ts,js,cjs}', { cwd: root })
  expect(files.filter((file) => nodesOwn.test(readFileSync(join(root, file), 'utf8')))).toEqual([
    join('src', 'base', 'rename.ts'),
  ])
})

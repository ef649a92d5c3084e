import { globSync, readFileSync } from 'node:fs'
import { join, matchesGlob } from 'node:path'
import { expect, it } from 'vitest'
import { parse } from 'yaml'
import { root } from '../support/files.ts'

const read = (path) => readFileSync(join(root, path), 'utf8')

/** What `packagePath` is given, as far as it is written out. Every package has its package.json. */
const pathsRead = globSync('src/**/*.{ts,tsx}', { cwd: root })
  .flatMap((file) => [...read(file).matchAll(/packagePath\(((?:'[^']+'(?:, )?)+)/g)])
  .map(([, parts]) => parts.match(/(?<=')[\w./-]+(?=')/g).join('/'))
  .filter((path) => path !== 'package.json')

it.each([
  ['a desktop build', parse(read('electron-builder.yml')).files],
  ['the npm package', JSON.parse(read('package.json')).files],
])('packs into %s every path that the code reads', (_, files) => {
  const globs = files.filter((one) => !one.startsWith('!')).map((one) => `${one.replace('/**', '')}/**`)
  expect(pathsRead).toContain('examples')
  expect(pathsRead.filter((path) => !globs.some((glob) => matchesGlob(`${path}/file`, glob)))).toEqual([])
})

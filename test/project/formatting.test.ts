import { globSync } from 'node:fs'
import { join } from 'node:path'
import { getFileInfo } from 'prettier'
import { expect, it } from 'vitest'
import { root } from '../support/files.ts'

const isExempt = async (path) =>
  (await getFileInfo(join(root, path), { ignorePath: join(root, '.prettierignore'), resolveConfig: false }))
    .ignored

it('exempts the bundled datasets from formatting, and no source file', async () => {
  const sources = globSync('{src,test}/**/*.{ts,tsx,css}', { cwd: root, exclude: ['test/fixtures/**'] })
  const exempt = await Promise.all(sources.map(isExempt))
  expect(sources.filter((_, i) => exempt[i])).toEqual([])
  expect(await isExempt('datasets/caesar.jsonl')).toBe(true)
})

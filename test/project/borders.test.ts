import { spawnSync } from 'node:child_process'
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { root, scratch, write } from '../support/files.ts'

const REFUSED = [
  ['src/engine/run', '../../api/router.ts'],
  ['src/engine/plan', '../run/start.ts', 'type'],
  ['src/models', 'react'],
  ['src/store', 'electron'],
  ['src/cli', '../benchmarks/wilt/index.ts'],
  ['src/benchmarks/wilt', '../induction/types.ts', 'type'],
  ['src/benchmarks/induction/methods', 'node:sqlite'],
  ['src/benchmarks/wilt', '@anthropic-ai/sdk'],
  ['src/benchmarks/wilt', './ui/form.tsx'],
  ['src/benchmarks/wilt/ui', '../game.ts'],
  ['src/renderer', '../base/disk.ts'],
  ['src/figures', 'node:fs'],
  ['src/somewhere', 'zod'],
  ['src/sandbox/a', '../b/x.ts'],
  ['src/sandbox/b', '../c/x.ts', 'type'],
  ['src/sandbox/c', '../a/x.ts'],
]
const ALLOWED = [
  ['src/engine/run', '../contract/registry.ts'],
  ['src/benchmarks', './induction/index.ts'],
  ['src/cli', '../benchmarks/index.ts'],
  ['src/models', 'openai'],
  ['src/main', 'electron'],
  ['src/ui/host', '../../workbench/routes.ts', 'type'],
  ['src/sandbox/d', '../a/x.ts'],
]

it('lints every import that crosses a border, and no other', () => {
  const folder = scratch()
  const imports = [...REFUSED, ...ALLOWED]
  for (const file of ['.oxlintrc.json', 'scripts/lint-imports.js', 'package.json'])
    cpSync(join(root, file), join(folder, file))
  for (const [i, [place, source, kind = '']] of imports.entries()) {
    write(folder, `${place}/${i}.ts`, `import ${kind} { x } from '${source}'\nexport type X = typeof x\n`)
  }
  const oxlint = join(root, 'node_modules/oxlint/bin/oxlint')
  const { stdout } = spawnSync(process.execPath, [oxlint, '--format=json'], { cwd: folder, encoding: 'utf8' })
  const faulted = JSON.parse(stdout)
    .diagnostics.filter(({ code }) => code.includes('rulelab(imports)'))
    .map(({ filename }) => Number(filename.match(/(\d+)\.ts$/)[1]))
  expect(imports.filter((_, i) => faulted.includes(i))).toEqual(REFUSED)
})

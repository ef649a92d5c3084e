/** Writes everything that a sandbox worker needs to out/sandbox. */
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { build } from 'rolldown'
import { systemCodeOf } from '../src/base/errors.ts'
import { packagePath } from '../src/base/paths.ts'
import { rename } from '../src/base/rename.ts'
import { Realm } from '../src/sandbox/worker/realm.ts'
import { sandboxLicences } from './sandbox-licences.ts'

/** In import order. */
const HARNESS_MODULES = [
  'values',
  'failures',
  'analysis',
  'absent',
  'unused_imports',
  'default_dtype',
  'checkers',
  'standard',
  'reference',
  'mistakes',
  'prompts',
  'seeds',
  'lab',
  'measure',
  'method',
  'strategy',
  'generator',
  'user_file',
  'harness',
  'wide_integers',
  'packages',
]

type Edit = [pattern: RegExp, replacement: string]

// A dynamic import would hand the context an object of the host, if only the error that refuses it.
const NO_IMPORTS: Edit = [/(?<![\w.])import\(/g, 'refuseImport(']
const ADAPTATIONS: Record<string, Edit[]> = {
  'pyodide.asm': [
    NO_IMPORTS,
    [/import\.meta\.url/g, '"file:///pyodide.asm.js"'],
    [/export default (\w+);/g, 'globalThis.createPyodideModule=$1;'],
  ],
  pyodide: [NO_IMPORTS, [/export\{(\w+) as loadPyodide[^}]*\};/g, 'globalThis.loadPyodide=$1;']],
}

const pyodideFolder = dirname(createRequire(import.meta.url).resolve('pyodide/package.json'))

function readPyodide(name: string): string {
  return readFileSync(join(pyodideFolder, name), 'utf8')
}

/** Turns one of Pyodide's modules into a plain script for the bare context. */
function adapt(name: string, edits: Edit[]): string {
  let source = readPyodide(`${name}.mjs`)
  for (const [pattern, replacement] of edits) {
    if (source.search(pattern) === -1) {
      throw new Error(
        `${name}.mjs no longer matches ${pattern}. Adapt scripts/build-sandbox.ts to this Pyodide.`,
      )
    }
    source = source.replace(pattern, replacement)
  }
  const notice =
    '// Adapted from Pyodide (https://github.com/pyodide/pyodide), under the Mozilla Public License 2.0.'
  return `${notice}\n'use strict';(() => {${source}\n})()`
}

function copyPyodide(folder: string): void {
  for (const [name, edits] of Object.entries(ADAPTATIONS)) {
    writeFileSync(join(folder, `${name}.js`), adapt(name, edits))
  }
  for (const name of ['pyodide.asm.wasm', 'python_stdlib.zip']) {
    copyFileSync(join(pyodideFolder, name), join(folder, name))
  }
  const { info }: { info: unknown } = JSON.parse(readPyodide('pyodide-lock.json'))
  writeFileSync(join(folder, 'pyodide-lock.json'), JSON.stringify({ info, packages: {} }))
  writeFileSync(join(folder, 'LICENSES.md'), sandboxLicences())
}

async function bundle(folder: string): Promise<void> {
  const entry = (part: string): string => packagePath('src', 'sandbox', part, 'main.ts')
  await build({
    input: entry('worker'),
    platform: 'node',
    output: { file: join(folder, 'worker.cjs'), format: 'cjs' },
  })
  await build({
    input: entry('guest'),
    platform: 'neutral',
    output: { file: join(folder, 'guest.js'), format: 'iife', strict: true },
  })
}

async function writeSnapshot(folder: string): Promise<void> {
  const source = (name: string): string =>
    readFileSync(packagePath('resources', 'sandbox', `${name}.py`), 'utf8')
  const harness = Object.fromEntries(HARNESS_MODULES.map((name) => [name, source(name)]))
  const ingredients = { 'boot.py': source('boot'), 'harness.json': JSON.stringify(harness) }
  for (const [name, text] of Object.entries(ingredients)) writeFileSync(join(folder, name), text)
  const realm = await Realm.boot(folder, 'snapshot')
  writeFileSync(join(folder, 'snapshot.bin'), realm.bytesOf('guest.snapshot'))
  for (const name of Object.keys(ingredients)) rmSync(join(folder, name))
}

/** Nobody sees a half-written folder. A worker that starts between the two renames is started again. */
function swapIn(fresh: string, target: string, aside: string): void {
  if (existsSync(target)) rename(target, aside)
  try {
    rename(fresh, target)
  } catch (error) {
    // Another build has just put its own folder there.
    if (systemCodeOf(error) !== 'ENOTEMPTY') throw error
  }
}

const workFolder = packagePath('out', `.sandbox-${process.pid}`)
const fresh = join(workFolder, 'fresh')
try {
  mkdirSync(fresh, { recursive: true })
  copyPyodide(fresh)
  await bundle(fresh)
  await writeSnapshot(fresh)
  swapIn(fresh, packagePath('out', 'sandbox'), join(workFolder, 'old'))
} finally {
  rmSync(workFolder, { recursive: true, force: true })
}

import { execFile } from 'node:child_process'
import { cpSync, existsSync, readFileSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, it } from 'vitest'
import { root, scratch, write } from '../support/files.ts'

const LOG_EACH_BUILD = `import * as fs from 'node:fs'
  fs.appendFileSync('builds', 'x')
  if (fs.readFileSync('src/sandbox/pool.ts', 'utf8') === 'broken') process.exit(1)
  await new Promise((resolve) => setTimeout(resolve, 200))
  fs.mkdirSync('out/sandbox', { recursive: true })
  fs.writeFileSync('out/sandbox/worker.js', '')`

/** The real set-up scripts, in a project with no build tools and a sandbox that is quick to build. */
function project() {
  const folder = scratch()
  for (const name of [
    'bin',
    'scripts',
    'src/base/rename.ts',
    'node_modules/stubborn-fs',
    'node_modules/stubborn-utils',
  ])
    cpSync(join(root, name), join(folder, name), { recursive: true })
  write(folder, 'package.json', '{ "type": "module" }')
  write(folder, 'package-lock.json', '{ "packages": { "": {} } }')
  write(folder, 'scripts/build-sandbox.ts', LOG_EACH_BUILD)
  const source = write(folder, 'src/sandbox/pool.ts', 'one')
  const build = async () => {
    await promisify(execFile)(process.execPath, [join(folder, 'scripts/set-up.js'), 'sandbox'])
    return readFileSync(join(folder, 'builds'), 'utf8').length
  }
  return { folder, source, build }
}

it('builds again only when an input has changed or an output is gone', async () => {
  const { folder, source, build } = project()
  expect(await build()).toBe(1)
  utimesSync(source, 1, 1)
  write(folder, 'src/store/other.ts', '')
  expect(await build()).toBe(1)
  write(folder, 'src/sandbox/pool.ts', 'two')
  expect(await build()).toBe(2)
  rmSync(join(folder, 'out/sandbox/worker.js'))
  expect(await build()).toBe(3)
})

it('builds once when asked three times at once', async () => {
  const { build } = project()
  expect(await Promise.all([build(), build(), build()])).toEqual([1, 1, 1])
})

it('does not trust what a failed build left behind', async () => {
  const { folder, build } = project()
  await build()
  write(folder, 'src/sandbox/pool.ts', 'broken')
  await expect(build()).rejects.toThrow('Could not build sandbox')
  write(folder, 'src/sandbox/pool.ts', 'one')
  expect(await build()).toBe(3)
})

it('takes over the lock of a build that died', async () => {
  const { folder, build } = project()
  const ended = promisify(execFile)(process.execPath, ['--version'])
  await ended
  const lock = write(folder, 'out/.sandbox.lock', String(ended.child.pid))
  expect(await build()).toBe(1)
  expect(existsSync(lock)).toBe(false)
})

it('refuses a global install that could not be built, and lets one without dev packages pass', async () => {
  const { folder } = project()
  const prepare = (isGlobal) =>
    promisify(execFile)(process.execPath, [join(folder, 'scripts/set-up.js'), '--no-install'], {
      env: { ...process.env, npm_config_global: String(isGlobal) },
    })
  await expect(prepare(true)).rejects.toThrow('Run `npm pack`')
  await prepare(false)
  expect(existsSync(join(folder, 'builds'))).toBe(false)
})

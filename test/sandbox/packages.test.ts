import { once as event } from 'node:events'
import { readdirSync, truncateSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest'
import {
  addPackage,
  installedPackages,
  packageFor,
  removePackage,
  sandboxVersion,
} from '../../src/sandbox/packages.ts'
import { NUMPY, NUMPY_PATH } from '../../src/sandbox/packages/numpy.ts'
import { lockedPackages, PYODIDE_VERSION, sha256Of } from '../../src/sandbox/packages/wheel.ts'
import { rulelab, testHome } from '../support/cli.ts'
import { scratch, write } from '../support/files.ts'
import { wheelBytes, wheelFile } from '../support/wheels.ts'
import { fn, ok, once } from './support.ts'

const USE = fn('import tiny', 'return tiny.N')
const numpy = { name: 'numpy', version: NUMPY.version, modules: ['numpy'], builtIn: true }
const stored = () =>
  readdirSync(testHome(), { recursive: true })
    .map(String)
    .filter((name) => name.includes('.whl'))

beforeEach(() => void vi.stubEnv('RULELAB_HOME', testHome()))

async function mirror(files) {
  const server = createServer(({ url }, response) => response.end(files[url.slice(1)])).listen(0, '127.0.0.1')
  onTestFinished(() => void server.close())
  await event(server, 'listening')
  return { server, url: `http://127.0.0.1:${server.address().port}` }
}

it('follows what another process adds, replaces and removes', async () => {
  expect(await once(USE)).toMatchObject({ missingModule: 'tiny' })
  const tiny = { name: 'tiny', version: '1.0', modules: ['tiny'] }
  const command = async (...args) => (await rulelab(['packages', ...args, '--json'])).json
  expect(await command('add', wheelFile('tiny', 'N = 1'))).toEqual({ added: [tiny] })
  expect(await command('list')).toEqual({ packages: [numpy, tiny] })
  expect(await once(USE, { scoring: 'reference' })).toEqual(ok(1))
  expect(await once(fn('return __import__("ti" + "ny").N'))).toEqual(ok(1))
  expect(await once(fn('import sys', 'return "ti" + "ny" in sys.modules'))).toEqual(ok(false))

  await addPackage(wheelFile('tiny', 'N = 2', { version: '2.0' }))
  expect(await once(USE)).toEqual(ok(2))
  expect(sandboxVersion()).toBe(`pyodide ${PYODIDE_VERSION}, numpy ${NUMPY.version}, tiny 2.0`)

  truncateSync(join(testHome(), stored()[0]), 100)
  const { code, stdout } = await rulelab(['doctor'])
  expect([code, stdout]).toEqual([2, expect.stringMatching(/cannot load tiny.*Remove the package/)])

  expect(await command('remove', 'Tiny')).toEqual({ removed: [{ ...tiny, version: '2.0' }] })
  expect(await once(USE)).toMatchObject({ missingModule: 'tiny' })
  expect(stored()).toEqual([])
})

it('leaves its own NumPy in place, also behind one that the user added', async () => {
  const command = (...args) => rulelab(['packages', ...args, '--json'])
  expect(await command('add', 'numpy')).toMatchObject({ code: 0, json: { added: [] } })
  expect(await command('remove', 'numpy')).toMatchObject({ code: 0, json: { removed: [] } })

  const added = { name: 'numpy', version: NUMPY.version, modules: ['numpy'] }
  await addPackage(NUMPY_PATH)
  await addPackage(wheelFile('tiny', 'from numpy import ndim as N', { requires: ['numpy'] }))
  expect(installedPackages()[0]).toEqual(added)
  expect(removePackage('numpy')).toEqual([added])
  expect(installedPackages()[0]).toEqual(numpy)
  expect(await once(fn('import tiny', 'return tiny.N(x)'))).toEqual(ok(1))
})

describe('adding a file', () => {
  it.each([
    ['is no wheel', 'plain text'],
    ['is damaged', wheelBytes('tiny', '').slice(0, 200)],
    ['does not say what package', wheelBytes('tiny', '', { files: { 'tiny-1.0.dist-info/METADATA': '' } })],
    ['built for cp314-cp314-win_amd64', wheelBytes('tiny', '', { tag: 'cp314-cp314-win_amd64' })],
    ['built for cp313', wheelBytes('tiny', '', { tag: 'cp313-cp313-pyemscripten_2026_0_wasm32' })],
    ['built for py2', wheelBytes('tiny', '', { tag: 'py2-none-any' })],
    ['a/../../b.py leaves', wheelBytes('tiny', '', { files: { 'a/../../b.py': '' } })],
    ['/b.py leaves', wheelBytes('tiny', '', { files: { '/b.py': '' } })],
    ['needs big-one. Add', wheelBytes('tiny', '', { requires: ['Big_One>=1', 'x; extra == "test"'] })],
    ['does not load in the sandbox (OSError', wheelBytes('tiny', 'open("/tmp/a", "w")')],
    ['does not load in the sandbox (ModuleNotFoundError', wheelBytes('tiny', 'import js')],
  ])('says "%s", and keeps nothing', async (words, bytes) => {
    await expect(addPackage(write(scratch(), 'tiny.whl', bytes))).rejects.toMatchObject({
      code: 'input',
      message: expect.stringContaining(words),
    })
    expect([installedPackages(), stored()]).toEqual([[numpy], []])
  })
})

describe('adding by name', () => {
  function lock(name, bytes, depends = []) {
    const file_name = `${name}.whl`
    lockedPackages.set(name, {
      name,
      version: '1.0',
      file_name,
      sha256: sha256Of(bytes),
      imports: [name],
      depends,
    })
    onTestFinished(() => void lockedPackages.delete(name))
    return { [file_name]: bytes }
  }

  it('adds a package with its dependencies, or none of them', async () => {
    const files = {
      ...lock('base', wheelBytes('base', 'N = 3')),
      ...lock('tiny', wheelBytes('tiny', 'from base import N'), ['base']),
    }
    const tampered = await mirror({ ...files, 'tiny.whl': wheelBytes('tiny', 'N = 4') })
    await expect(addPackage('tiny', tampered.url)).rejects.toThrow('its SHA-256 differs')
    expect([installedPackages(), stored()]).toEqual([[numpy], []])

    const { url } = await mirror(files)
    expect(await addPackage('tiny', url)).toMatchObject([{ name: 'base' }, { name: 'tiny' }])
    expect(await addPackage('tiny', url)).toEqual([])
    expect(await once(USE)).toEqual(ok(3))
    expect(() => removePackage('base')).toThrow('Remove tiny first')
  })

  it('says how to work offline', async () => {
    const { server, url } = await mirror({})
    await event(server.close(), 'close')
    const file = lockedPackages.get('six').file_name
    const { code, stderr } = await rulelab(['packages', 'add', 'six', '--from', url])
    expect(code).toBe(2)
    expect(stderr).toContain(`${url}/${file} cannot be fetched`)
    expect(stderr).toContain(`rulelab packages add ${file}`)
  })

  it('knows which package gives a module, if it can be added', async () => {
    const modules = ['numpy.linalg', 'yaml', 'scipy', 'sklearn', 'torch', 'ctypes']
    expect(modules.map(packageFor).filter(Boolean)).toEqual(['numpy', 'pyyaml'])
    const { url } = await mirror({})
    await expect(addPackage('yaml', url)).rejects.toThrow('Add pyyaml')
    await expect(addPackage('scipy', url)).rejects.toThrow('needs ctypes')
  })
})

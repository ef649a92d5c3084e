import { cpSync, mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, it } from 'vitest'
import { spawnRulelab } from '../support/cli.ts'
import { root, scratch, write } from '../support/files.ts'

const COUNT_SIGNALS = `
  let count = 0
  process.on('SIGINT', () => console.log('heard', ++count))
  process.on('SIGTERM', () => { console.log('total', count); process.exit(3) })
  setTimeout(() => {}, 60_000)
  console.log('ready')`

/** The launcher, under a Node that calls itself `version`, in a package whose command line is `cli`. */
function launch(cli, { args = [], hasOwnNode = true, version = '22.20.0' } = {}) {
  const folder = join(scratch(), 'my rulelab')
  cpSync(join(root, 'bin'), join(folder, 'bin'), { recursive: true })
  write(folder, 'package.json', '{ "type": "module" }')
  if (cli) write(folder, 'out/main/cli.js', cli)
  if (hasOwnNode) {
    const bin = join(folder, 'node_modules/node/bin')
    mkdirSync(bin, { recursive: true })
    if (process.platform === 'win32') cpSync(process.execPath, join(bin, 'node.exe'))
    else symlinkSync(process.execPath, join(bin, 'node'))
  }
  const asOldNode = `Object.defineProperty(process, 'versions', { value: { node: '${version}', napi: '10' } })
    require('./bin/rulelab.cjs')`
  const launcher = write(folder, 'old.cjs', asOldNode)
  return spawnRulelab(args, { launcher, detached: true, env: { NODE_PATH: undefined } })
}

it('hands the arguments to its own Node, and the exit code back', async () => {
  const cli = `console.log(JSON.stringify([process.versions.node, ...process.argv.slice(2)])); process.exitCode = 3`
  const { code, json } = await launch(cli, { args: ['a b', '', '--json', '$HOME'] }).done
  expect({ code, json }).toEqual({ code: 3, json: [process.versions.node, 'a b', '', '--json', '$HOME'] })
})

it('says how to build when there is no build', async () => {
  expect(await launch(undefined).done).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('npm run build'),
  })
})

it('runs nothing under an old Node when its own is missing', async () => {
  const result = await launch(COUNT_SIGNALS, { hasOwnNode: false }).done
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('needs Node 24') })
})

it.each([
  ['24.15.0', false],
  ['24.16.0', true],
  ['25.9.0', false],
  ['26.0.0', false],
  ['26.1.0', true],
  ['27.0.0', true],
])('keeps to Node %s only if its SQLite reads a text whole: %s', async (version, isKept) => {
  const { json } = await launch('console.log(JSON.stringify([process.versions.node]))', {
    version,
    args: ['--json'],
  }).done
  expect(json).toEqual([isKept ? version : process.versions.node])
})

it('takes its child along when it is killed outright', async () => {
  const { child, waitFor, done } = launch(
    `${COUNT_SIGNALS}; process.on('exit', () => console.log('lived on'))`,
  )
  await waitFor(/ready/)
  child.kill('SIGKILL')
  // `done` waits for the child too, as it shares the launcher's output.
  expect((await done).stdout).toBe('ready\n')
})

describe.skipIf(process.platform === 'win32')('signals', () => {
  it.each([
    ['the whole group, as a terminal does', [-1, -1]],
    ['the launcher alone', [1, 1]],
    ['one and then the other', [-1, 1]],
  ])('delivers each SIGINT once when it is sent to %s', async (_, signs) => {
    const { child, waitFor, done } = launch(COUNT_SIGNALS)
    await waitFor(/ready/)
    for (const [i, sign] of signs.entries()) {
      process.kill(sign * child.pid, 'SIGINT')
      await waitFor(new RegExp(`heard ${i + 1}`))
      await sleep(100)
    }
    child.kill('SIGTERM')
    expect(await done).toMatchObject({ code: 3, stdout: 'ready\nheard 1\nheard 2\ntotal 2\n' })
  })

  it('lets a command that listens once finish its clean stop', async () => {
    const cli = `const work = setTimeout(() => {}, 60_000)
      process.once('SIGINT', () => setTimeout(() => clearTimeout(work), 200))
      console.log('ready')`
    const { child, waitFor, done } = launch(cli)
    await waitFor(/ready/)
    process.kill(-Number(child.pid), 'SIGINT')
    expect(await done).toMatchObject({ code: 0, signal: null })
  })

  it('dies of a signal that the command does not handle', async () => {
    const { child, waitFor, done } = launch(`setTimeout(() => {}, 60_000); console.log('ready')`)
    await waitFor(/ready/)
    child.kill('SIGINT')
    expect((await done).signal).toBe('SIGINT')
  })
})

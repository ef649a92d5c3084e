import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, it } from 'vitest'
import { CHANNELS } from '../../src/workbench/bridge.ts'
import { rulelab, spawnRulelab } from '../support/cli.ts'
import { root, write } from '../support/files.ts'
import { RIGHT, scriptedStudy } from '../support/induction.ts'

const quoted = (...parts) => JSON.stringify(join(...parts))

/** The built app on the stand-in, running one study. As on Windows, any signal ends it outright. */
const standIn = (spec, folder) => `#!${process.execPath}
  const { writeFileSync } = require('node:fs')
  const standIn = ${quoted(root, 'test/support/electron-stand-in.ts')}
  const { app, desktop } = require(standIn)
  require('node:module').registerHooks({
    resolve: (name, context, next) => next(name === 'electron' ? standIn : name, context),
  })
  desktop.exited.promise.then((code) => {
    writeFileSync(${quoted(folder, 'quit')}, process.env.ELECTRON_NO_ATTACH_CONSOLE)
    process.exit(code)
  })
  app.on('will-quit', () => console.log('quitting'))
  app.once('web-contents-created', () => setImmediate(() => {
    const [{ url, webContents }] = desktop.windows
    const request = ${JSON.stringify({ procedure: 'newStudy.start', body: JSON.stringify({ spec }) })}
    desktop.channels.get('${CHANNELS.callApi}')({ sender: webContents, senderFrame: { url, parent: null } }, request)
  }))
  import(${quoted(root, 'out/main/main.js')})`

// A process group plays the console, whose Ctrl-C reaches all who share it.
describe.skipIf(process.platform === 'win32')('`rulelab` as on Windows, with a call in flight', () => {
  async function start() {
    const reply = Promise.withResolvers()
    const { server, spec, folder, args } = await scriptedStudy(() => reply.promise, { rows: 1 })
    for (const name of ['electron', 'Electron.app/Contents/MacOS/Electron']) {
      chmodSync(write(folder, name, standIn(spec, folder)), 0o755)
    }
    const asWindows = `Object.defineProperty(process, 'platform', { value: 'win32' })
      require(${quoted(root, 'bin/rulelab.cjs')})`
    const workspace = ['--workspace', join(folder, 'w.db')]
    const launcher = spawnRulelab(workspace, {
      launcher: write(folder, 'windows.cjs', asWindows),
      env: { ELECTRON_OVERRIDE_DIST_PATH: folder, SSH_CONNECTION: '' },
      detached: true,
    })
    await expect.poll(() => server.calls).toHaveLength(1)
    const quit = join(folder, 'quit')
    return {
      ...launcher,
      signal: (name) => process.kill(-Number(launcher.child.pid), name),
      hasQuit: () => existsSync(quit) && readFileSync(quit, 'utf8') === '1',
      answer: () => reply.resolve(RIGHT),
      async callsToFinish() {
        reply.resolve(RIGHT)
        expect((await rulelab([...args, ...workspace])).json.runs).toMatchObject([{ correct: 1 }])
        return server.calls.length
      },
    }
  }

  it('lets it land after Ctrl-C', async () => {
    const app = await start()
    app.signal('SIGINT')
    await app.waitFor(/quitting/)
    app.answer()
    expect([(await app.done).code, app.hasQuit(), await app.callsToFinish()]).toEqual([0, true, 1])
  })

  it('cuts it at a second Ctrl-C', async () => {
    const app = await start()
    app.signal('SIGINT')
    await app.waitFor(/quitting/)
    // Sooner, it would pass for an echo of the first.
    await sleep(300)
    app.signal('SIGINT')
    expect([(await app.done).code, app.hasQuit(), await app.callsToFinish()]).toEqual([0, true, 2])
  })

  it('lets it land when the console closes, and the launcher with it', async () => {
    const app = await start()
    app.signal('SIGHUP')
    await app.waitFor(/quitting/)
    app.signal('SIGKILL')
    await app.done
    app.answer()
    await expect.poll(app.hasQuit).toBe(true)
    expect(await app.callsToFinish()).toBe(1)
  })
})

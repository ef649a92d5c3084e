import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { CHANNELS } from '../../src/workbench/bridge.ts'
import { testHome } from '../support/cli.ts'
import { hasElectron, openElectron, openStandIn, playOneGame, startMain } from '../support/electron.ts'
import { root, scratch, write } from '../support/files.ts'
import { RIGHT, scriptedStudy } from '../support/induction.ts'

for (const [name, open, canRun] of [
  ['the stand-in for Electron', openStandIn, true],
  ['the real Electron binary', openElectron, hasElectron],
]) {
  describe.skipIf(!canRun)(`${name}`, () => {
    it('shows the workbench, answers over IPC, follows the menu and closes its workspace', async () => {
      const workspace = join(scratch(), 'w.db')
      const { page, chooseMenu, close } = await open({ workspace })
      await page.getByRole('heading', { name: 'Studies', exact: true }).waitFor()
      const answer = await page.evaluate(() => window.rulelab.callApi({ procedure: 'studies.list' }))
      expect(JSON.parse(answer.body)).toEqual({ result: { data: [] } })
      expect(await page.evaluate(() => typeof require + typeof process)).toBe('undefinedundefined')

      await chooseMenu('Results')
      await expect.poll(() => page.url()).toContain('#/results')
      await chooseMenu('New Study')
      await page.getByRole('heading', { name: 'New study', exact: true }).waitFor()
      await chooseMenu('Back')
      await page.getByRole('heading', { name: 'Results', exact: true }).waitFor()

      await close()
      expect([existsSync(workspace), existsSync(`${workspace}-wal`)]).toEqual([true, false])
    })

    it('opens a study file, saves it, and runs it through both SDKs and the sandbox', async () => {
      const { server, folder, spec } = await scriptedStudy(() => RIGHT, { rows: 2, model: 'gpt,claude' })
      const { page, chooseMenu, chooseFile } = await open()
      await page.getByRole('heading', { name: 'Studies', exact: true }).waitFor()
      await chooseFile(write(folder, 'étude 1.yaml', JSON.stringify({ ...spec, seed: 7 })))
      await chooseMenu('Open Study File…')
      await page.getByRole('heading', { name: 'New study', exact: true }).waitFor()

      const saved = join(folder, 'étude 2.yaml')
      await chooseFile(saved)
      await page.getByRole('button', { name: 'Save as YAML' }).click()
      await expect.poll(() => existsSync(saved) && readFileSync(saved, 'utf8')).toContain('seed:\n  - 7')

      await page.getByRole('button', { name: /^Start/ }).click()
      await page.getByText('Done', { exact: true }).waitFor({ timeout: 110_000 })
      await page
        .getByRole('link', { name: /^claude, .*reverse: 2 of 2 correct/ })
        .first()
        .waitFor()
      expect(server.calls).toHaveLength(4)
    })

    it('makes a workspace from the menu, and shows it', async () => {
      const folder = scratch()
      const { page, chooseMenu, chooseFile } = await open()
      await page.getByRole('heading', { name: 'Studies', exact: true }).waitFor()
      await chooseMenu('New Workspace…')
      await page.getByLabel('Name').fill('next')
      await chooseFile(folder)
      await page.getByRole('button', { name: 'Choose a folder' }).click()
      await expect.poll(() => page.getByLabel('Folder').inputValue()).toBe(folder)
      await page.getByRole('button', { name: 'Create' }).click()
      await page.getByRole('button', { name: 'Workspace next.db' }).waitFor()
      expect(existsSync(join(folder, 'next.db'))).toBe(true)
    })

    it('plays a game of WILT in a worker thread', async () => {
      const { page } = await open()
      expect(await playOneGame(page)).toMatchObject({ status: 'done', scored: 1 })
    })
  })
}

describe('the main process', () => {
  it('confines its window', async () => {
    const { desktop, window, isPrevented } = await startMain()
    const { webContents, options } = window
    expect(desktop.isSandboxed).toBe(true)
    expect(options.webPreferences).toMatchObject({
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
    })
    expect(webContents.onWindowOpen({ url: window.url })).toEqual({ action: 'deny' })
    expect(isPrevented(webContents, 'will-attach-webview')).toBe(true)

    const mayGo = (url, isMainFrame = true) =>
      !isPrevented(webContents, 'will-frame-navigate', { url, isMainFrame })
    expect(mayGo(`${window.url}#/results`)).toBe(true)
    expect([
      mayGo('https://other.test/'),
      mayGo('file:///dropped.html'),
      mayGo(window.url, false),
    ]).not.toContain(true)

    const granted = (name) =>
      new Promise((resolve) => desktop.onPermissionRequest(webContents, name, resolve))
    expect([await granted('media'), await granted('clipboard-sanitized-write')]).toEqual([false, true])
    expect(desktop.onPermissionCheck(webContents, 'clipboard-read')).toBe(false)
  })

  it('serves its pages under the policy, and no other file', async () => {
    const { desktop, window } = await startMain()
    const get = (url) => desktop.protocols.get('rulelab')(new Request(url))
    expect((await get(window.url)).headers.get('content-security-policy')).toContain("default-src 'none'")
    for (const url of [
      'rulelab://app/..%2fmain%2fmain.js',
      'rulelab://other/index.html',
      'rulelab://app/%',
    ]) {
      expect((await get(url)).status, url).toBe(404)
    }
  })

  it('takes only well-formed IPC, and only from its own top frame', async () => {
    const { desktop, window, invoke } = await startMain()
    const strangers = [null, { url: 'https://other.test/', parent: null }, { url: window.url, parent: {} }]
    expect(desktop.channels.size).toBeGreaterThan(0)
    for (const channel of desktop.channels.keys()) {
      for (const frame of strangers) await expect(invoke(channel, {}, frame)).rejects.toThrow('own window')
      await expect(invoke(channel, 42)).rejects.toThrow('expected object')
    }
  })

  it('shows a study in the task bar, stays awake for it, and tells of its end', async () => {
    const { desktop, invoke } = await startMain()
    const started = await invoke(CHANNELS.callApi, { procedure: 'studies.startSample' })
    await expect.poll(() => desktop.blockers.size).toBe(1)
    const body = JSON.stringify({ study: JSON.parse(started.body).result.data })
    await invoke(CHANNELS.callApi, { procedure: 'studies.pause', body })
    await expect.poll(() => desktop.notices).toMatchObject([{ title: 'Study stopped' }])
    await expect.poll(() => [desktop.blockers.size, desktop.progress.at(-1)]).toEqual([0, -1])
    expect(desktop.progress.some((value) => value >= 0 && value <= 1)).toBe(true)
  })

  it('leaves the workspace alone when another instance is open', async () => {
    const { desktop } = await startMain({ hasLock: false })
    expect(desktop.windows).toEqual([])
    expect(existsSync(join(testHome(), 'workspace.db'))).toBe(false)
  })

  it('comes to the front for a second instance, and shows the workspace that it names', async () => {
    const [workspace, other] = [join(scratch(), 'w.db'), join(scratch(), 'other.db')]
    const { app, desktop, window, invoke } = await startMain({ workspace })
    const shown = async () =>
      JSON.parse((await invoke(CHANNELS.callApi, { procedure: 'workspaceVersion' })).body).result.data
        .workspace
    window.minimized = true
    app.emit('second-instance', {}, [], '', {})
    expect([window.minimized, desktop.windows.length, await shown()]).toEqual([false, 1, workspace])
    app.emit('second-instance', {}, [], '', { workspace: other })
    expect([await shown(), desktop.dialogs]).toEqual([other, []])
    app.emit('second-instance', {}, [], '', {
      workspace: write(scratch(), 'notes.db', 'No database. '.repeat(99)),
    })
    expect([await shown(), desktop.dialogs[0].detail]).toEqual([other, expect.stringContaining('notes.db')])
  })

  it('starts each file dialog in the folder of the last, after a restart too', async () => {
    const [opened, saved] = [write(scratch(), 'a.csv', ''), join(scratch(), 'b.csv')]
    const first = await startMain()
    first.desktop.choices.push([opened], [saved])
    await first.invoke(CHANNELS.pickFiles, {})
    await first.invoke(CHANNELS.saveFile, { suggestedName: 'b.csv', content: 'b' })
    expect(first.desktop.dialogs.map(({ defaultPath }) => defaultPath)).toEqual([
      undefined,
      join(dirname(opened), 'b.csv'),
    ])
    first.app.quit()
    await first.desktop.exited.promise
    const second = await startMain()
    await second.invoke(CHANNELS.pickFiles, {})
    expect(second.desktop.dialogs).toMatchObject([{ defaultPath: dirname(saved) }])
  })

  it("takes a workspace after a space, among Chromium's switches, and lets --no-sandbox stand", async () => {
    const workspace = join(scratch(), 'mes études.db')
    const { desktop } = await startMain({ args: ['--no-sandbox', '--workspace', workspace, '--lang=fr'] })
    expect([existsSync(workspace), desktop.isSandboxed]).toEqual([true, false])
  })

  it("says so when the AppImage has turned Chromium's sandbox off", async () => {
    const variables = { APPIMAGE: '/apps/Rulelab [1].AppImage' }
    const { desktop } = await startMain({ args: ['--no-sandbox'], variables })
    expect(desktop.dialogs).toMatchObject([
      { type: 'warning', detail: expect.stringContaining('"/apps/Rulelab \\[1\\].AppImage"') },
    ])
  })

  it('gives Windows the id that the installer registers', async () => {
    const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32')
    onTestFinished(() => platform.mockRestore())
    const { desktop } = await startMain({ isPackaged: true })
    expect(readFileSync(join(root, 'electron-builder.yml'), 'utf8')).toContain(`appId: ${desktop.appId}\n`)
  })

  it('offers to reload a window that has crashed', async () => {
    const { desktop, window } = await startMain()
    const { url } = window
    window.url = ''
    window.webContents.emit('render-process-gone', {}, { reason: 'oom' })
    await expect.poll(() => window.url).toBe(url)
    expect(desktop.dialogs).toMatchObject([{ message: expect.stringContaining('oom') }])
  })

  it('says why it will not open while a paid call holds up its quitting, and can cut that call', async () => {
    const { server, spec } = await scriptedStudy(() => new Promise(() => {}), { rows: 1 })
    const { app, desktop, invoke } = await startMain()
    await invoke(CHANNELS.callApi, { procedure: 'newStudy.start', body: JSON.stringify({ spec }) })
    await expect.poll(() => server.calls).toHaveLength(1)
    app.quit()
    desktop.buttons.push(1)
    app.emit('second-instance', {}, [], '', {})
    expect(await desktop.exited.promise).toBe(0)
    expect([desktop.dialogs, desktop.windows]).toMatchObject([[{ message: 'Rulelab is still closing' }], []])
  })

  it('explains in a dialog a data folder that cannot be made', async () => {
    const { desktop } = await startMain({ home: write(scratch(), 'a file', '') })
    expect(await desktop.exited.promise).toBe(2)
    expect(desktop.dialogs[0].detail).toContain('Set RULELAB_HOME')
  })

  it('explains in a dialog a workspace that will not open', async () => {
    const workspace = write(scratch(), 'notes.db', 'These are notes, and no database. '.repeat(40))
    const { desktop } = await startMain({ workspace })
    expect(await desktop.exited.promise).toBe(2)
    expect(desktop.dialogs).toEqual([
      { message: 'Rulelab cannot open its workspace', detail: expect.stringContaining('notes.db') },
    ])
  })
})

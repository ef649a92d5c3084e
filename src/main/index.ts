import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { app, dialog, session, type BrowserWindow } from 'electron'
import { sandboxCure } from '../base/apparmor.ts'
import { inputError, messageOf, RulelabError } from '../base/errors.ts'
import { dataFolder, workspacePath } from '../base/paths.ts'
import { useSystemProxy } from '../base/system-proxy.ts'
import { forApp, forTerminal } from '../base/terms.ts'
import { Workbenches } from '../workbench/workbenches.ts'
import { showActivity } from './activity.ts'
import { answerWindow } from './ipc.ts'
import { installMenu } from './menu.ts'
import { confineWebContents, denyPermissions, registerPageScheme, servePages, showWindow } from './window.ts'

// electron-builder.yml gives the installer's shortcut the same id. Windows shows no notice without it.
const APP_ID = 'org.rulelab.Rulelab'

// Not strict, as Chromium's own switches are here too.
const { values } = parseArgs({
  args: process.argv.slice(1),
  options: { workspace: { type: 'string' } },
  strict: false,
})
const named = typeof values.workspace === 'string' ? values.workspace : process.env.RULELAB_WORKSPACE
const workspace = named ? workspacePath(named) : undefined

let isQuitting = false

/** The first Quit lets paid calls land, and a second one cuts them. */
function stopBeforeQuit(workbenches: Workbenches): void {
  app.on('will-quit', (event) => {
    event.preventDefault()
    const now = isQuitting
    isQuitting = true
    void workbenches
      .close({ now })
      .catch(console.error)
      .then(() => app.exit(0))
  })
}

/** On Windows, `rulelab` passes Ctrl-C on as a message. Elsewhere Electron turns its signal into a Quit. */
function obeyLauncher(): void {
  const quitOnce = (): void => {
    if (!isQuitting) app.quit()
  }
  process.on('message', (message) => {
    if (message === 'quit') quitOnce()
    if (message === 'cut') app.quit()
  })
  // A closed console takes the launcher with it.
  process.on('disconnect', quitOnce)
}

/** Where it finds no user namespaces, the AppImage's own script adds `--no-sandbox` and says nothing. */
function tellOfNoSandbox(window: BrowserWindow): void {
  const { APPIMAGE } = process.env
  if (!APPIMAGE || !app.commandLine.hasSwitch('no-sandbox')) return
  void dialog.showMessageBox(window, {
    type: 'warning',
    message: "This window runs without Chromium's sandbox",
    detail: `Python's sandbox, where models' code runs, is not affected.\n\n${sandboxCure(APPIMAGE)}`,
  })
}

/** With its window gone, Rulelab would otherwise seem not to start. */
async function offerToStopNow(): Promise<void> {
  const { response } = await dialog.showMessageBox({
    type: 'info',
    message: 'Rulelab is still closing',
    detail:
      'It is waiting for replies that are already paid for, and can be opened again once they are stored. If you stop now, a resume pays for them again.',
    buttons: ['Wait', 'Stop Now'],
    cancelId: 0,
  })
  if (response === 1) app.quit()
}

function greetSecondInstance(data: unknown, workbenches: Workbenches): void {
  if (isQuitting) return void offerToStopNow()
  showWindow()
  const { workspace: wanted }: { workspace?: unknown } = Object(data)
  try {
    if (typeof wanted === 'string') workbenches.show(wanted, { isChosen: false })
  } catch (error) {
    dialog.showErrorBox('Rulelab cannot open that workspace', forApp(messageOf(error)))
  }
}

async function start(): Promise<void> {
  await app.whenReady()
  useSystemProxy((origin) => session.defaultSession.resolveProxy(origin))
  const workbenches = new Workbenches(workspace)
  stopBeforeQuit(workbenches)
  denyPermissions()
  servePages()
  answerWindow(workbenches)
  showActivity(workbenches)
  installMenu()
  tellOfNoSandbox(showWindow())
  obeyLauncher()

  app.on('second-instance', (_event, _argv, _folder, data) => greetSecondInstance(data, workbenches))
  app.on('activate', () => {
    if (isQuitting) void offerToStopNow()
    else showWindow()
  })
  app.on('window-all-closed', () => {
    if (process.platform !== 'darwin') app.quit()
  })
}

/** Chromium's files stay apart from the user's, and each RULELAB_HOME gets a single instance of its own. */
function placeWindowData(): void {
  const folder = join(dataFolder(), 'window')
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
  } catch (error) {
    throw inputError(
      `${folder} cannot be made (${messageOf(error)}). Set RULELAB_HOME to a folder that you can write to.`,
      error,
    )
  }
  app.setPath('userData', folder)
}

/** Everything up to `start` must happen before Electron is ready. */
async function launch(): Promise<void> {
  placeWindowData()
  if (!app.requestSingleInstanceLock({ workspace })) {
    console.error('Rulelab is already open.')
    return app.quit()
  }
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath)
  // Where Linux allows Chromium no sandbox, the user or the AppImage passes this switch, which must then stand.
  if (!app.commandLine.hasSwitch('no-sandbox')) app.enableSandbox()
  registerPageScheme()
  confineWebContents()
  await start()
}

// Not awaited: Electron becomes ready only after this module has finished loading.
launch().catch((error: unknown) => {
  const isUsers = error instanceof RulelabError
  const title = isUsers ? 'Rulelab cannot open its workspace' : 'Rulelab cannot start'
  // With no window, only the flag can name another workspace.
  dialog.showErrorBox(title, forTerminal(messageOf(error)))
  app.exit(isUsers ? 2 : 1)
})

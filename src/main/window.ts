import { join, sep } from 'node:path'
import { pathToFileURL } from 'node:url'
import { app, BrowserWindow, dialog, nativeTheme, net, protocol, session } from 'electron'
import { partOfOpenWorkspace } from '../base/disk.ts'
import { packagePath } from '../base/paths.ts'
import { PAGE_HEADERS } from '../workbench/bridge.ts'

// A scheme of our own, since a page on file:// may read any other file.
const SCHEME = 'rulelab'
const ROOT_URL = `${SCHEME}://app/`

const PAGE_URL = `${ROOT_URL}index.html`

export function isOwnPage(url: string): boolean {
  return url.split('#')[0] === PAGE_URL
}

/** Must run before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true } },
  ])
}

async function readPage(url: string): Promise<Response> {
  const folder = packagePath('out', 'renderer')
  const file = join(folder, decodeURIComponent(new URL(url).pathname))
  if (!url.startsWith(ROOT_URL) || !file.startsWith(folder + sep) || partOfOpenWorkspace(file))
    throw new Error(`${url} is not a page`)
  const { body, headers } = await net.fetch(pathToFileURL(file).href)
  return new Response(body, { headers: { ...Object.fromEntries(headers), ...PAGE_HEADERS } })
}

export function servePages(): void {
  protocol.handle(SCHEME, ({ url }) => readPage(url).catch(() => new Response('Not found', { status: 404 })))
}

async function offerReload(window: BrowserWindow, reason: string): Promise<void> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'error',
    message: `The window has stopped working (${reason})`,
    detail: 'Studies go on, and nothing that is stored is lost.',
    buttons: ['Reload', 'Not Now'],
    cancelId: 1,
  })
  if (response === 0 && !window.isDestroyed()) await window.loadURL(PAGE_URL)
}

function createWindow(): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Rulelab',
    width: 1280,
    height: 860,
    minWidth: 1024,
    minHeight: 700,
    // Electron keeps the size and position under this name.
    name: 'workbench',
    windowStatePersistence: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181d' : '#ffffff',
    webPreferences: {
      preload: packagePath('out', 'preload', 'preload.cjs'),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      webviewTag: false,
      spellcheck: false,
    },
  })
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason !== 'clean-exit') offerReload(window, reason).catch(console.error)
  })
  window.loadURL(PAGE_URL).catch(console.error)
  return window
}

/** Absent on macOS once the user has closed it, while studies go on. */
export function currentWindow(): BrowserWindow | undefined {
  return BrowserWindow.getAllWindows()[0]
}

export function showWindow(): BrowserWindow {
  const window = currentWindow() ?? createWindow()
  if (window.isMinimized()) window.restore()
  window.focus()
  return window
}

// The Copy buttons need it. It cannot read the clipboard.
const ALLOWED_PERMISSION = 'clipboard-sanitized-write'

export function confineWebContents(): void {
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }))
    contents.on('will-attach-webview', (event) => event.preventDefault())
    contents.on('will-frame-navigate', (event) => {
      // A reload counts as a navigation.
      if (!event.isMainFrame || !isOwnPage(event.url)) event.preventDefault()
    })
  })
}

export function denyPermissions(): void {
  const { defaultSession } = session
  defaultSession.setPermissionRequestHandler((_contents, name, answer) => answer(name === ALLOWED_PERMISSION))
  defaultSession.setPermissionCheckHandler((_contents, name) => name === ALLOWED_PERMISSION)
  // With a language set, the spell checker downloads its dictionary.
  defaultSession.setSpellCheckerLanguages([])
}

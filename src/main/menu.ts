import { app, Menu, type MenuItemConstructorOptions } from 'electron'
import { BENCHMARKS } from '../benchmarks/index.ts'
import { CHANNELS, SHARED_SCREENS, type MenuCommand, type ScreenPlace } from '../workbench/bridge.ts'
import { showWindow } from './window.ts'

function send(command: MenuCommand): void {
  const { webContents } = showWindow()
  const deliver = (): void => webContents.send(CHANNELS.command, command)
  if (webContents.isLoading()) webContents.once('did-finish-load', deliver)
  else deliver()
}

function item(label: string, key: string | number, command: MenuCommand): MenuItemConstructorOptions {
  return { label, accelerator: `CmdOrCtrl+${key}`, click: () => send(command) }
}

export function installMenu(): void {
  const isMac = process.platform === 'darwin'
  const screens = [SHARED_SCREENS, ...BENCHMARKS.map((benchmark) => benchmark.screens ?? {})]
    .flatMap((own) => Object.entries<ScreenPlace>(own))
    .toSorted(([, a], [, b]) => a.place - b.place)
  const template: MenuItemConstructorOptions[] = [
    {
      label: '&File',
      submenu: [
        item('New Study', 'N', 'new-study'),
        item('Open Study File…', 'O', 'open-study'),
        item('Import Results…', 'I', 'import'),
        { type: 'separator' },
        item('New Workspace…', 'Shift+N', 'new-workspace'),
        item('Open Workspace…', 'Shift+O', 'workspaces'),
        { type: 'separator' },
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        ...screens.map(([name, { label, place }]) => item(label, place, name)),
        item('Back', '[', 'back'),
        { type: 'separator' },
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { role: 'togglefullscreen' },
        { type: 'separator' },
        { role: 'reload' },
        { role: 'toggleDevTools', visible: !app.isPackaged, enabled: !app.isPackaged },
      ],
    },
    { role: 'windowMenu' },
  ]
  if (isMac) template.unshift({ role: 'appMenu' })
  else template.push({ role: 'help', submenu: [{ role: 'about' }] })
  Menu.setApplicationMenu(Menu.buildFromTemplate(template))
}

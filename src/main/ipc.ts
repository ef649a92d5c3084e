import { basename, dirname, join } from 'node:path'
import { fetchRequestHandler } from '@trpc/server/adapters/fetch'
import { BrowserWindow, dialog, ipcMain } from 'electron'
import { z } from 'zod'
import { router } from '../api/router.ts'
import { messageOf, RulelabError } from '../base/errors.ts'
import { chunksOf, writeChunks, writeWhole } from '../base/disk.ts'
import { CHANNELS, type ApiRequest, type ApiResponse, type PickOptions } from '../workbench/bridge.ts'
import { recentThatExist, remember } from '../workbench/recent.ts'
import type { Workbench } from '../workbench/workbench.ts'
import type { Workbenches } from '../workbench/workbenches.ts'
import { isOwnPage } from './window.ts'

const apiRequest = z.object({ procedure: z.string().regex(/^\w[\w.]*$/), body: z.string().optional() })
const pickOptions = z.object({
  extensions: z.array(z.string()).optional(),
  multiple: z.boolean().optional(),
  isFolder: z.boolean().optional(),
})
const fileToSave = z.object({
  suggestedName: z.string(),
  content: z.union([z.string(), z.instanceof(Uint8Array), z.object({ ticket: z.string() })]),
})

function handle<Input>(
  channel: string,
  schema: z.ZodType<Input>,
  answer: (input: Input, window: BrowserWindow) => Promise<unknown>,
): void {
  ipcMain.handle(channel, (event, input: unknown) => {
    const frame = event.senderFrame
    const window = BrowserWindow.fromWebContents(event.sender)
    if (!window || !frame || frame.parent || !isOwnPage(frame.url)) {
      throw new Error("Only Rulelab's own window may ask this")
    }
    return answer(schema.parse(input), window)
  })
}

async function callApi({ procedure, body }: ApiRequest, workbench: Workbench): Promise<ApiResponse> {
  const headers = { 'content-type': 'application/json' }
  const response = await fetchRequestHandler({
    router,
    endpoint: '/',
    req: new Request(`ipc://api/${procedure}`, { method: 'POST', headers, body }),
    allowMethodOverride: true,
    createContext: () => workbench,
  })
  return { status: response.status, body: await response.text() }
}

const lastFolder = (): string | undefined => recentThatExist('folders')[0]

async function saveAs(
  name: string,
  chunks: () => Iterable<string | Uint8Array>,
  window: BrowserWindow,
): Promise<boolean> {
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    defaultPath: join(lastFolder() ?? '', basename(name)),
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  })
  if (canceled) return false
  remember('folders', dirname(filePath))
  try {
    writeWhole(filePath, (draft) => writeChunks(draft, chunks()))
    return true
  } catch (error) {
    const detail =
      error instanceof RulelabError ? error.message : `${messageOf(error)}. Choose another place.`
    await dialog.showMessageBox(window, { type: 'error', message: `Could not save ${filePath}`, detail })
    return saveAs(name, chunks, window)
  }
}

async function pickFiles(
  { extensions = [], multiple, isFolder }: PickOptions,
  window: BrowserWindow,
): Promise<string[]> {
  const supported = { name: 'Supported files', extensions: extensions.map((name) => name.replace(/^\./, '')) }
  const { filePaths } = await dialog.showOpenDialog(window, {
    defaultPath: lastFolder(),
    properties: isFolder
      ? ['openDirectory', 'createDirectory']
      : multiple
        ? ['openFile', 'multiSelections']
        : ['openFile'],
    filters: extensions.length > 0 ? [supported, { name: 'All files', extensions: ['*'] }] : [],
  })
  const [first] = filePaths
  if (first) remember('folders', isFolder ? first : dirname(first))
  return filePaths
}

export function answerWindow(workbenches: Workbenches): void {
  handle(CHANNELS.callApi, apiRequest, (request) => callApi(request, workbenches.current))
  handle(CHANNELS.saveFile, fileToSave, async ({ suggestedName: name, content }, window) => {
    if (typeof content === 'string' || !('ticket' in content)) return saveAs(name, () => [content], window)
    const save = (path: string): Promise<boolean> => saveAs(name, () => chunksOf(path), window)
    return workbenches.current.downloads.take(content.ticket, save) ?? false
  })
  handle(CHANNELS.pickFiles, pickOptions, pickFiles)
}

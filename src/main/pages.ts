import { join, sep } from 'node:path'
import { pathToFileURL } from 'node:url'
import { net, protocol } from 'electron'
import { partOfOpenWorkspace } from '../base/disk.ts'
import { packagePath } from '../base/paths.ts'
import { PAGE_HEADERS } from '../workbench/bridge.ts'

// A scheme of our own, since a page on file:// may read any other file.
const SCHEME = 'rulelab'
const ROOT_URL = `${SCHEME}://app/`

export const PAGE_URL = `${ROOT_URL}index.html`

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

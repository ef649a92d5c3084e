import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { statSync } from 'node:fs'
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { nodeHTTPRequestHandler } from '@trpc/server/adapters/node-http'
import { TRPC_ERROR_CODES_BY_KEY } from '@trpc/server/rpc'
import sirv from 'sirv'
import { router } from '../api/router.ts'
import { chunksOf, partOfOpenWorkspace } from '../base/disk.ts'
import { inputError, messageOf, systemCodeOf } from '../base/errors.ts'
import { packagePath } from '../base/paths.ts'
import { onStopSignal } from '../terminal/terminal.ts'
import { PAGE_HEADERS } from '../workbench/bridge.ts'
import type { Workbench } from '../workbench/workbench.ts'
import { Workbenches } from '../workbench/workbenches.ts'
import { Refusal, requireOwnSite, requireToken } from './server/guards.ts'
import { Uploads } from './server/uploads.ts'

const LOOPBACK = '127.0.0.1'
const LARGEST_CALL_BYTES = 256 * 2 ** 20

/** Takes the port, and answers nothing yet. */
async function listen(port: number): Promise<Server> {
  const server = createServer().listen(port, LOOPBACK)
  try {
    await once(server, 'listening')
    return server
  } catch (error) {
    const cause =
      systemCodeOf(error) === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${messageOf(error)})`
    throw inputError(
      `Port ${port} ${cause}. Choose another with --port, or --port 0 for any free one.`,
      error,
    )
  }
}

function sendJson(response: ServerResponse, status: number, value: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value))
}

/** In tRPC's shape, so that the page shows the message. */
function sendError(response: ServerResponse, error: unknown): void {
  if (response.headersSent) return void response.destroy()
  const body = { error: { code: TRPC_ERROR_CODES_BY_KEY.BAD_REQUEST, message: messageOf(error) } }
  sendJson(response, error instanceof Refusal ? error.status : 500, body)
}

function sendDownload(response: ServerResponse, { downloads }: Workbench, ticket: string): Promise<void> {
  const sent = downloads.take(ticket, (path) => {
    response.writeHead(200, {
      'content-type': 'application/octet-stream',
      'content-length': statSync(path).size,
    })
    return pipeline(chunksOf(path), response)
  })
  if (!sent) throw new Refusal(404, 'This download is over. Export the study again.')
  return sent
}

/** Serves the pages, the api and uploads, and returns the address that opens them. */
function answerBrowser(server: Server, workbenches: Workbenches, uploads: Uploads): URL {
  const token = randomBytes(24).toString('base64url')
  const pages = packagePath('out', 'renderer')
  // `dev` looks each file up when it is asked for, so a rebuild needs no restart.
  const sendPage = sirv(pages, {
    dev: true,
    etag: true,
    // The last step before the file is opened.
    setHeaders(_, pathname) {
      if (partOfOpenWorkspace(join(pages, pathname))) throw new Refusal(404, 'There is no such page.')
    },
  })

  async function answer(req: IncomingMessage, res: ServerResponse): Promise<void> {
    res.setHeaders(new Headers(PAGE_HEADERS))
    requireOwnSite(req)
    const { pathname, searchParams } = new URL(req.url ?? '/', `http://${LOOPBACK}`)
    // A link cannot carry the token, so the ticket stands for it.
    if (pathname === '/download')
      return sendDownload(res, workbenches.current, searchParams.get('ticket') ?? '')
    if (pathname !== '/upload' && !pathname.startsWith('/api/')) return sendPage(req, res)

    requireToken(req, token)
    res.setHeader('cache-control', 'no-store')
    if (pathname === '/upload') {
      return sendJson(res, 200, { path: await uploads.receive(searchParams.get('path') ?? '', req) })
    }
    await nodeHTTPRequestHandler({
      router,
      req,
      res,
      path: pathname.slice('/api/'.length),
      allowMethodOverride: true,
      maxBodySize: LARGEST_CALL_BYTES,
      createContext: () => workbenches.current,
    })
  }

  server.on('request', (req, res) => void answer(req, res).catch((error: unknown) => sendError(res, error)))
  const address = server.address()
  if (!address || typeof address === 'string') throw new Error('The server is not listening on a port')
  return new URL(`http://${LOOPBACK}:${address.port}/?token=${token}`)
}

interface ServeOptions {
  workspace?: string
  port?: number
  json?: boolean
  onReady?: (url: string) => void
}

/** The first signal lets paid calls land, and a second one cuts them. */
async function closeOnSignal(workbenches: Workbenches, onStopping: () => void): Promise<void> {
  const closed = Promise.withResolvers<void>()
  let now = false
  const stopListening = onStopSignal(() => {
    if (!now && workbenches.activity.running > 0) {
      console.error(
        'Waiting for the calls in flight; Ctrl-C again cuts them. `rulelab resume` finishes the study.',
      )
    }
    onStopping()
    workbenches.close({ now }).then(closed.resolve, closed.reject)
    now = true
  })
  await closed.promise.finally(stopListening)
}

/** Offers the workbench to a browser on this machine, until a signal stops it. */
export async function serve({ workspace, port = 0, json, onReady }: ServeOptions): Promise<void> {
  // The port comes first, so that a bad one creates no workspace.
  const server = await listen(port)
  const uploads = new Uploads()
  const hangUp = (): void => server.close().closeAllConnections()
  try {
    const workbenches = new Workbenches(workspace)
    const { path } = workbenches.current.lab
    const url = answerBrowser(server, workbenches, uploads)
    const closed = closeOnSignal(workbenches, hangUp)
    if (json) console.log(JSON.stringify({ url: url.href, port: Number(url.port || 80), workspace: path }))
    else console.log(`Rulelab is at ${url.href}\nWorkspace: ${path}\nPress Ctrl-C to stop.`)
    onReady?.(url.href)
    await closed
  } finally {
    hangUp()
    await uploads.remove()
  }
}

import { hash } from 'node:crypto'
import { join } from 'node:path'
import { unescape } from 'node:querystring'
import { explained, inputError } from '../base/errors.ts'
import { isLoopbackHost } from '../base/loopback.ts'
import { decodeText, MAX_FILE_BYTES, readBytes } from './text-file.ts'

const DEADLINE_MS = 10 * 60_000

export const isUrl = (source: string): boolean => /^https?:\/\//i.test(source)

/** A file by its address. A login in the address is sent as a header, and shown in no error. */
export async function download(given: string, { isPage = false } = {}): Promise<Buffer> {
  const url = URL.parse(given)
  if (!url) throw inputError(`${given} is not a valid address.`)
  const login = (url.username || url.password) && unescape(`${url.username}:${url.password}`)
  const headers = login ? { authorization: `Basic ${Buffer.from(login).toString('base64')}` } : undefined
  url.username = url.password = ''
  const address = login ? url.href : given
  const [{ fetch }, { dispatcherFor }] = await Promise.all([import('undici'), import('../base/network.ts')])
  const dispatcher = dispatcherFor({ isLoopback: isLoopbackHost(url.hostname) })
  try {
    const response = await fetch(url, { dispatcher, headers, signal: AbortSignal.timeout(DEADLINE_MS) })
    if (!response.ok)
      throw inputError(`${address}: the server answered ${response.status}. Check the address.`)
    if (!isPage && response.headers.get('content-type')?.startsWith('text/html')) {
      throw inputError(`${address} is a web page. Use the address of the raw file.`)
    }
    const chunks: Uint8Array[] = []
    let size = 0
    for await (const chunk of response.body ?? []) {
      size += chunk.length
      if (size > MAX_FILE_BYTES)
        throw inputError(`${address}: the file is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MB.`)
      chunks.push(chunk)
    }
    return Buffer.concat(chunks)
  } catch (error) {
    const cause = error instanceof Error ? (error.cause ?? error) : error
    throw explained(cause, `${address} cannot be fetched`, 'Check the connection, or use a copy on disk.')
  } finally {
    await dispatcher.destroy()
  }
}

/** A published file from an address or a folder that holds a copy, refused unless it is the one that was pinned. */
export async function readPinned(base: string, file: string, sha256: string): Promise<string> {
  const source = isUrl(base) ? `${base.replace(/\/+$/, '')}/${file}` : join(base, file)
  const text = decodeText(isUrl(base) ? await download(source) : readBytes(source), source)
  // Hashed as text, since git on Windows changes a clone's line ends.
  if (hash('sha256', text) === sha256) return text
  throw inputError(
    `${source} is not the published file: its SHA-256 differs. Fetch it again, or add it by its path as a dataset of your own.`,
  )
}

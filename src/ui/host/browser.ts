import type { ApiRequest, Content, PickOptions } from '../../workbench/bridge.ts'

// The token stays in the address, before the `#` of the routes, so that a reload or a new tab keeps it.
const token = new URLSearchParams(location.search).get('token') ?? ''

const NO_ANSWER =
  'Rulelab does not answer. If `rulelab serve` has stopped, start it and open its new address.'
const DOWNLOAD_STARTS_WITHIN_MS = 60_000

async function post(
  path: string,
  type: string,
  body?: BodyInit,
  signal?: AbortSignal | null,
): Promise<Response> {
  const headers = { authorization: `Bearer ${token}`, 'content-type': type }
  try {
    return await fetch(path, { method: 'POST', headers, body, signal })
  } catch (error) {
    if (signal?.aborted) throw error
    throw new Error(NO_ANSWER, { cause: error })
  }
}

async function upload(path: string, file?: File): Promise<string> {
  const response = await post(`/upload?${new URLSearchParams({ path })}`, 'application/octet-stream', file)
  const answer: { path: string } | { error: { message: string } } = await response.json()
  if ('error' in answer) throw new Error(answer.error.message)
  return answer.path
}

/** Each upload gets one, as two may have one name. It is short, since it then becomes part of their labels. */
const newFolder = (): string => crypto.randomUUID().slice(0, 8)
const uploadFile = (file: File): Promise<string> => upload(`${newFolder()}/${file.name}`, file)

const isFile = (entry: FileSystemEntry): entry is FileSystemFileEntry => entry.isFile
const isFolder = (entry: FileSystemEntry): entry is FileSystemDirectoryEntry => entry.isDirectory

async function* entriesOf(folder: FileSystemDirectoryEntry): AsyncGenerator<FileSystemEntry> {
  const reader = folder.createReader()
  // Each read gives only some of them.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    )
    if (some.length === 0) return
    // No reader looks at hidden ones, and a clone's .git may have thousands.
    yield* some.filter(({ name }) => !name.startsWith('.'))
  }
}

async function uploadEntry(entry: FileSystemEntry, parent: string): Promise<string> {
  const path = `${parent}/${entry.name}`
  if (isFile(entry))
    return upload(path, await new Promise<File>((resolve, reject) => entry.file(resolve, reject)))
  if (isFolder(entry)) for await (const inner of entriesOf(entry)) await uploadEntry(inner, path)
  return upload(`${path}/`)
}

function droppedFiles(data: DataTransfer): Promise<string[]> {
  const uploads = [...data.items].flatMap((item) => {
    const entry = item.webkitGetAsEntry()
    if (entry?.isDirectory) return [uploadEntry(entry, newFolder())]
    const file = item.getAsFile()
    return file ? [uploadFile(file)] : []
  })
  return Promise.all(uploads)
}

async function pickFiles({ extensions = [], multiple = false }: PickOptions): Promise<string[]> {
  const accept = extensions.map((name) => name.replace(/^\.?/, '.')).join(',')
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    accept,
    multiple,
    hidden: true,
  })
  // Safari may collect an input that is not in the page before the user has chosen.
  document.body.append(input)
  await new Promise((resolve) => {
    input.addEventListener('change', resolve)
    input.addEventListener('cancel', resolve)
    input.click()
  })
  input.remove()
  return Promise.all([...(input.files ?? [])].map(uploadFile))
}

async function saveFile(suggestedName: string, content: Content): Promise<boolean> {
  const href =
    typeof content === 'object' && 'ticket' in content
      ? `/download?ticket=${content.ticket}`
      : URL.createObjectURL(
          new Blob([typeof content === 'string' ? content : new Uint8Array(content)], {
            type: 'application/octet-stream',
          }),
        )
  Object.assign(document.createElement('a'), { href, download: suggestedName }).click()
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_STARTS_WITHIN_MS)
  return true
}

export const callServer = ({ procedure, body }: ApiRequest, signal?: AbortSignal | null): Promise<Response> =>
  post(`/api/${procedure}`, 'application/json', body, signal)

// A browser has no menu of ours.
export const browserHost = {
  kind: 'browser',
  saveFile,
  pickFiles,
  droppedFiles,
  onCommand: () => () => {},
} as const

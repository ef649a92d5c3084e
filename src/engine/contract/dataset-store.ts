import { existsSync, readdirSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { isFolder } from '../../base/disk.ts'
import { inputError, messageOf, RulelabError } from '../../base/errors.ts'
import { dataFolder } from '../../base/paths.ts'
import { term } from '../../base/terms.ts'
import { checkName, nameOfSource, writeFiles } from '../../files/dataset-files.ts'
import { download, isUrl } from '../../files/download.ts'
import { readBytes, readText } from '../../files/text-file.ts'
import { datasetHash } from '../../store/datasets.ts'
import type { Dataset, DatasetOrigin, Entry } from '../../store/records.ts'

const ENDING = '.jsonl'

export interface DatasetFile<Task extends string = string> {
  name: string
  origin: DatasetOrigin
  path: string
  /** Where it is known before the file is read. */
  task?: Task
  /** What saving it did. */
  status?: 'added' | 'unchanged' | 'replaced'
}

export interface DatasetSummary<Task extends string = string> extends DatasetFile<Task> {
  task: Task
  rows: number
  /** As results show it. */
  hash: string
}

export interface DatasetList<Task extends string = string> {
  datasets: DatasetSummary<Task>[]
  /** Files that were damaged after they were added. They must not hide the others. */
  unreadable: { name: string; problem: string }[]
}

export interface NewDataset {
  name: string
  text: string
  origin?: DatasetOrigin
}

export interface AddOptions {
  name?: string
  /** For a collection: a mirror, or a folder such as a clone. */
  from?: string
  replace?: boolean
  /** For flat rows of examples: how many of each task are held out. */
  nTest?: number
}

/** What a benchmark tells the store of its datasets. */
interface DatasetKind<Task extends string> {
  /** What messages call one. */
  noun: string
  /** The option that names them, if that is not `dataset`. */
  option?: string
  /** An option that picks among a file's items. A stored dataset holds only those that were picked. */
  narrowedBy?: string
  /** Names that no file may take, beyond those of the bundled ones. */
  reserved?: string[]
  bundled(): DatasetFile<Task>[]
  /** Where the user's own are, under `datasets` in the data folder. */
  folders: { origin: DatasetOrigin; folder: string }[]
  read(file: DatasetFile<Task>): { task: Task; entries: Entry[] }
  /** The datasets that a study's options name, as it would run them. */
  open(options: Record<string, unknown>): Promise<Dataset[]>
  /** JSON Lines that give these entries again. */
  write(entries: Entry[]): string
  /** Whether a dropped file or folder is one of these, and not results. It says nothing of its faults. */
  holds(path: string): boolean | Promise<boolean>
  /** Whether a user's file is for this benchmark. The first benchmark takes those that none recognises. */
  recognises?(bytes: Buffer, source: string): boolean | Promise<boolean>
  /** Checks a user's file, and gives the JSON Lines to store. */
  convert(bytes: Buffer, source: string, nTest?: number): Promise<string>
  convertFolder?(folder: string, nTest?: number): Promise<string>
  /** Whether two texts hold one dataset all the same, as when they only name other files as its source. */
  isSame?(stored: string, text: string): boolean
  /** Published files that `add` fetches by name. */
  collections: Record<string, (from?: string) => Promise<NewDataset[]>>
}

/** The datasets of one benchmark that a study can name. They are plain files, so no index can go stale. */
export class DatasetStore<Task extends string = string> {
  readonly kind: DatasetKind<Task>

  constructor(kind: DatasetKind<Task>) {
    this.kind = kind
  }

  get option(): string {
    return this.kind.option ?? 'dataset'
  }

  files(): DatasetFile<Task>[] {
    const own = this.kind.folders.flatMap(({ origin }) => {
      const folder = this.#folderOf(origin)
      return (existsSync(folder) ? readdirSync(folder) : [])
        .filter((file) => file.endsWith(ENDING) && !file.startsWith('.'))
        .map((file) => basename(file, ENDING))
        .toSorted((a, b) => a.localeCompare(b, 'en', { numeric: true }))
        .map((stem) => this.#fileFor(stem, origin))
    })
    return [...this.kind.bundled(), ...own]
  }

  /** The dataset that has taken a name. Case is ignored, as most disks ignore it. */
  holderOf(name: string): DatasetFile<Task> | undefined {
    return this.files().find((file) => file.name.toLowerCase() === name.toLowerCase())
  }

  named(name: string): DatasetFile<Task> {
    const files = this.files()
    const found = files.find((file) => file.name === name)
    if (found) return found
    const names = files.map((file) => file.name).join(', ')
    throw inputError(
      `There is no ${this.kind.noun} called "${name}". Use one of ${names}, or ${term('ownFile', 'a file')}.`,
    )
  }

  summarise(file: DatasetFile<Task>): DatasetSummary<Task> {
    const { task, entries } = this.kind.read(file)
    return { ...file, task, rows: entries.length, hash: datasetHash(entries).slice(0, 12) }
  }

  list(files = this.files()): DatasetList<Task> {
    const list: DatasetList<Task> = { datasets: [], unreadable: [] }
    for (const file of files) {
      try {
        list.datasets.push(this.summarise(file))
      } catch (error) {
        if (!(error instanceof RulelabError)) throw error
        list.unreadable.push({ name: file.name, problem: messageOf(error) })
      }
    }
    return list
  }

  /** Saves all of them, or none. With `hasNameFlag`, a refusal suggests `--name`. */
  save(datasets: NewDataset[], { replace = false, hasNameFlag = false } = {}): DatasetFile<Task>[] {
    const flag = hasNameFlag ? term('byName') : ''
    const plans = datasets.map(({ name, text, origin = 'added' }) => {
      checkName(name)
      const file = this.#fileFor(name, origin)
      const holder = this.holderOf(file.name)
      if (holder?.origin === 'bundled' || this.kind.reserved?.includes(file.name))
        throw inputError(`The name "${name}" is one of Rulelab's own. Choose another${flag}.`)
      const status = !holder ? 'added' : this.#holds(holder, text) ? 'unchanged' : 'replaced'
      if (status === 'replaced' && !replace)
        throw inputError(
          `A different ${this.kind.noun} is called "${holder!.name}". ${term('replace')}${flag && `, or choose another name${flag}`}.`,
        )
      return { ...(holder ?? file), status, text } as const
    })
    writeFiles(plans)
    return plans.map(({ text: _text, ...file }) => file)
  }

  /** A damaged file differs from everything, so that it can still be replaced. */
  #holds({ path }: DatasetFile, text: string): boolean {
    try {
      const stored = readText(path)
      return stored === text || (this.kind.isSame?.(stored, text) ?? false)
    } catch (error) {
      if (error instanceof RulelabError) return false
      throw error
    }
  }

  #folderOf(origin: DatasetOrigin): string {
    return join(dataFolder(), 'datasets', this.kind.folders.find((one) => one.origin === origin)!.folder)
  }

  #fileFor(stem: string, origin: DatasetOrigin): DatasetFile<Task> {
    const name = origin === 'published' ? `published/${stem}` : stem
    return { name, origin, path: join(this.#folderOf(origin), stem + ENDING) }
  }
}

export const wordCollections = (stores: DatasetStore[]): string =>
  stores.flatMap(({ kind }) => Object.keys(kind.collections).map((name) => `"${name}"`)).join(' and ')

/** Copies a collection, a file or an address into the store that it is for. */
export async function addDataset<Task extends string>(
  stores: DatasetStore<Task>[],
  source: string,
  { name, from, replace, nTest }: AddOptions,
): Promise<DatasetSummary<Task>[]> {
  const publisher = stores.find(({ kind }) => Object.hasOwn(kind.collections, source))
  if (publisher) {
    if (name !== undefined) throw inputError('The published files keep their own names. Leave out --name.')
    const fetched = await publisher.kind.collections[source]!(from)
    return publisher.save(fetched, { replace }).map((file) => publisher.summarise(file))
  }
  if (from !== undefined)
    throw inputError(`--from goes only with ${wordCollections(stores)}. Give the path or the address itself.`)
  const [store, text] = await converted(stores, source, nTest)
  const dataset = { name: name ?? nameOfSource(source), text }
  return store.save([dataset], { replace, hasNameFlag: true }).map((file) => store.summarise(file))
}

async function converted<Task extends string>(
  stores: DatasetStore<Task>[],
  source: string,
  nTest?: number,
): Promise<[DatasetStore<Task>, string]> {
  const ofFolders = stores.find(({ kind }) => kind.convertFolder)
  if (ofFolders && isFolder(source)) return [ofFolders, await ofFolders.kind.convertFolder!(source, nTest)]
  const bytes = isUrl(source) ? await download(source) : readBytes(source)
  const claims = await Promise.all(stores.map(async ({ kind }) => kind.recognises?.(bytes, source)))
  const store = stores[Math.max(0, claims.indexOf(true))]!
  return [store, await store.kind.convert(bytes, source, nTest)]
}

/**
 * Removes nothing unless every name is good. `published` stands for all of those files, and a name that two
 * stores have means the later one's. Results stay, as a workspace has its own copy of the items.
 */
export function removeDatasets(stores: DatasetStore[], names: string[]): string[] {
  const own = stores.map((store) => store.files().filter(({ origin }) => origin !== 'bundled'))
  const doomed = names.flatMap((name) => {
    const isMeant = (file: DatasetFile): boolean =>
      file.name === name || (name === 'published' && file.origin === name)
    const found = own.findLast((files) => files.some(isMeant))
    if (found) return found.filter(isMeant)
    if (stores.some(({ kind }) => kind.bundled().some(isMeant)))
      throw inputError(`"${name}" comes with Rulelab, and cannot be removed.`)
    const choices = own.flatMap((files) => files.map((file) => file.name)).join(', ')
    throw inputError(
      `There is no added dataset called "${name}". ${choices ? `Use one of ${choices}.` : 'None has been added.'}`,
    )
  })
  return Array.from(new Set(doomed), ({ name, path }) => {
    try {
      rmSync(path, { force: true })
    } catch (error) {
      throw inputError(
        `${path}: the file cannot be removed (${messageOf(error)}). Check its permissions.`,
        error,
      )
    }
    return name
  })
}

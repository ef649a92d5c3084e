import { rmSync } from 'node:fs'
import { inputError, messageOf } from '../../base/errors.ts'
import { isFolder } from '../../base/disk.ts'
import { nameOfSource } from '../../files/dataset-files.ts'
import { download, isUrl } from '../../files/download.ts'
import { readBytes } from '../../files/text-file.ts'
import type { AddOptions, DatasetFile, DatasetStore, DatasetSummary } from './dataset-store.ts'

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

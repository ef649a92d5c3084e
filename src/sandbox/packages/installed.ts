/** The sandbox's packages: NumPy, the added wheels, and the list that says which of those count. */
import { existsSync, realpathSync, rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { writeFiles } from '../../files/dataset-files.ts'
import { PrivateFile } from '../../files/private-file.ts'
import type { WorkerPackage } from '../protocol.ts'
import { NUMPY, NUMPY_PATH } from './numpy.ts'

const installedSchema = z.object({
  name: z.string(),
  version: z.string(),
  modules: z.array(z.string().regex(/^\w+$/)).min(1),
  depends: z.array(z.string()),
  sha256: z.string().regex(/^[0-9a-f]{64}$/),
})

export type Installed = z.infer<typeof installedSchema>

const list = new PrivateFile('packages/installed.json', installedSchema)
const folder = (): string => dirname(list.path)

/** The real path, because a worker's permissions do not follow links. */
function wheelPath(entry: Installed): string {
  if (entry === NUMPY) return realpathSync.native(NUMPY_PATH)
  return join(realpathSync.native(folder()), `${entry.sha256}.whl`)
}

export const readAdded = (): Map<string, Installed> => list.read()

/** A NumPy that the user has added stands in for Rulelab's own. */
export function readInstalled(added = readAdded()): Map<string, Installed> {
  return new Map([...(existsSync(NUMPY_PATH) ? [[NUMPY.name, NUMPY] as const] : []), ...added])
}

export function packagesChangedAt(): number {
  return existsSync(list.path) ? statSync(list.path).mtimeMs : 0
}

/** A wheel counts only once the list names it, so an add that is cut short changes nothing. */
export function storeWheel(entry: Installed, bytes: Uint8Array): void {
  writeFiles([{ path: join(folder(), `${entry.sha256}.whl`), text: bytes }])
}

export function changeInstalled(added: Installed[], removed: Installed[] = []): void {
  const before = readAdded()
  const after = new Map(before)
  for (const { name } of removed) after.delete(name)
  for (const entry of added) after.set(entry.name, entry)
  list.write(after)
  discardUnlisted([...before.values()])
}

export function discardUnlisted(entries: Installed[]): void {
  if (!existsSync(folder())) return
  const listed = new Set([...readAdded().values()].map(wheelPath))
  for (const path of entries.map(wheelPath)) if (!listed.has(path)) rmSync(path, { force: true })
}

/**
 * Any mention counts, since an import may be inside a string, and a false alarm costs only time. The list is read
 * each time, since any process may change it.
 */
export function packagesNamedIn(code: string): WorkerPackage[] {
  if (!code.includes('import')) return []
  return forWorker(readInstalled(), (module) => new RegExp(`\\b${module}\\b`).test(code))
}

export function packagesProviding(modules: string[], installed = readInstalled()): WorkerPackage[] {
  const tops = new Set(modules.map((module) => module.split('.')[0]))
  return forWorker(installed, (module) => tops.has(module))
}

function forWorker(
  installed: Map<string, Installed>,
  isWanted: (module: string) => boolean,
): WorkerPackage[] {
  const names = [...installed.values()]
    .filter(({ modules }) => modules.some(isWanted))
    .map(({ name }) => name)
  return withDependencies(names.toSorted(), installed).map((entry) => ({
    name: entry.name,
    module: mainModule(entry),
    wheel: wheelPath(entry),
  }))
}

/** SymPy also has the script `isympy`, and PyYAML has `_yaml`. */
function mainModule({ name, modules }: Installed): string {
  return (
    modules.find((module) => module.toLowerCase() === name.replaceAll('-', '_')) ??
    modules.find((module) => !module.startsWith('_')) ??
    modules[0]!
  )
}

/** As pip compares names: `Ruamel.YAML` is `ruamel-yaml`. */
export function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-')
}

/** These packages and all that they depend on, each after its own dependencies. */
export function withDependencies<T extends { depends: string[] }>(
  names: string[],
  packages: Map<string, T>,
  seen = new Set<string>(),
): T[] {
  return names.map(normalName).flatMap((name) => {
    const found = packages.get(name)
    if (!found || seen.has(name)) return []
    seen.add(name)
    return [...withDependencies(found.depends, packages, seen), found]
  })
}

/** The Python packages of the sandbox: NumPy, and those that the user adds. */
import { inputError, messageOf, RulelabError } from '../base/errors.ts'
import { term } from '../base/terms.ts'
import { download, isUrl } from '../files/download.ts'
import { readBytes } from '../files/text-file.ts'
import {
  changeInstalled,
  discardUnlisted,
  normalName,
  packagesProviding,
  readAdded,
  readInstalled,
  storeWheel,
  withDependencies,
  type Installed,
} from './packages/installed.ts'
import { NUMPY, NUMPY_FILE, numpyAddress } from './packages/numpy.ts'
import {
  DOWNLOADS,
  lockedPackages,
  PYODIDE_VERSION,
  readWheel,
  sha256Of,
  type LockedPackage,
} from './packages/wheel.ts'
import { EMPTY_JOB, WorkerGroup } from './worker-group.ts'
import type { Outcome } from './types.ts'

/** `modules` are what code imports it by. */
export interface Package extends Pick<Installed, 'name' | 'version' | 'modules'> {
  /** It comes with Rulelab, and cannot be removed. */
  builtIn?: true
}

interface Wheel {
  entry: Installed
  bytes: Uint8Array
}

/** Often imported, and known not to load: they are neither offered nor downloaded in vain. */
const NEED_CTYPES = new Set(['pandas', 'scipy', 'sympy'])

function summary(entry: Installed): Package {
  const { name, version, modules } = entry
  return { name, version, modules, ...(entry === NUMPY && { builtIn: true }) }
}

export function installedPackages(): Package[] {
  return [...readInstalled().values()].map(summary).toSorted((a, b) => (a.name < b.name ? -1 : 1))
}

/** Such as "pyodide 314.0.8, numpy 2.6.0". A verdict may change when this does. */
export function sandboxVersion(): string {
  const packages = installedPackages().map(({ name, version }) => `${name} ${version}`)
  return [`pyodide ${PYODIDE_VERSION}`, ...packages].join(', ')
}

/** The name that `addPackage` takes to provide a module, such as `numpy` for `numpy.linalg`. */
export function packageFor(module: string): string | undefined {
  const top = module.split('.')[0]!
  const names = [normalName(top), ...lockedPackages.keys()]
  return names.find((name) => lockedPackages.get(name)?.imports.includes(top) && !obstacleTo(name))
}

/** Whether the code lacked a module that is there now, or that no outcome may lack. */
export function lackedAPackage(outcomes: Outcome[]): boolean {
  return outcomes.some((outcome) => {
    const module = outcome.status === 'error' && outcome.missingModule
    return module && [NUMPY, ...readInstalled().values()].some(({ modules }) => modules.includes(module))
  })
}

/**
 * Adds a wheel on disk, or a package of Pyodide's lock file with the dependencies that are missing. Resolves to
 * what was added, which is nothing if the name is there already. `from` is the address of a mirror of Pyodide's.
 */
export async function addPackage(source: string, from?: string): Promise<Package[]> {
  const wheels = /\.whl$|[\\/]/i.test(source) ? [wheelOnDisk(source)] : await lockedWheels(source, from)
  const entries = wheels.map(({ entry }) => entry)
  if (entries.length === 0) return []
  try {
    for (const { entry, bytes } of wheels) storeWheel(entry, bytes)
    await tryOut(entries)
    changeInstalled(entries)
  } catch (error) {
    discardUnlisted(entries)
    throw error
  }
  return entries.map(summary)
}

/** Returns what was removed, which is nothing for Rulelab's own NumPy. */
export function removePackage(name: string): Package[] {
  const added = readAdded()
  const entry = added.get(normalName(name))
  if (!entry) {
    if (readInstalled().has(normalName(name))) return []
    const names = [...added.keys()].join(', ') || 'none'
    throw inputError(`No package named ${name} has been added. The added packages: ${names}.`)
  }
  const dependent = [...added.values()].find(({ depends }) => depends.includes(entry.name))
  if (dependent && !readInstalled(new Map()).has(entry.name))
    throw inputError(`${dependent.name} needs ${entry.name}. Remove ${dependent.name} first.`)
  changeInstalled([], [entry])
  return [summary(entry)]
}

/** Starts a worker with the packages, so that one which cannot work here never stops a study. */
async function tryOut(entries: Installed[]): Promise<void> {
  const installed = new Map([...readInstalled(), ...entries.map((entry) => [entry.name, entry] as const)])
  const modules = entries.flatMap((entry) => entry.modules)
  const group = new WorkerGroup({ size: 1 }, packagesProviding(modules, installed))
  try {
    await group.run(EMPTY_JOB)
  } catch (error) {
    if (!(error instanceof RulelabError) || typeof error.cause !== 'string') throw error
    throw inputError(
      `${entries.at(-1)!.name} does not load in the sandbox (${error.cause}), so nothing was added. If it lacks another package, add that first.`,
    )
  } finally {
    await group.close()
  }
}

function wheelOnDisk(path: string): Wheel {
  if (isUrl(path)) throw inputError(`${path} is an address. Download the wheel, and add the file.`)
  const bytes = readBytes(path)
  const entry = readWheel(bytes, path)
  const installed = readInstalled()
  const missing = entry.depends.filter((name) => !installed.has(name)).join(', ')
  if (missing) throw inputError(`${path} needs ${missing}. Add ${missing} first, by name or as a wheel.`)
  return { entry, bytes }
}

async function lockedWheels(source: string, from?: string): Promise<Wheel[]> {
  const name = normalName(source)
  const installed = readInstalled()
  if (installed.has(name)) return []
  if (!lockedPackages.has(name)) {
    const provider = packageFor(source)
    const cure = provider ? `Add ${provider}, which has that module.` : 'Check the name, or add a .whl file.'
    throw inputError(`Pyodide ${PYODIDE_VERSION} has no package named ${source}. ${cure}`)
  }
  const obstacle = obstacleTo(name)
  if (obstacle) throw inputError(`${name} cannot be added: ${obstacle}.`)
  const wheels: Wheel[] = []
  for (const locked of withDependencies([name], lockedPackages)) {
    if (!installed.has(normalName(locked.name))) wheels.push(await fetchWheel(locked, from))
  }
  return wheels
}

function obstacleTo(name: string): string | undefined {
  const needed = withDependencies([name], lockedPackages)
  if (needed.some((each) => NEED_CTYPES.has(each.name)))
    return 'it needs ctypes, which the sandbox does not allow'
  const library = needed.find(({ file_name }) => !file_name.endsWith('.whl'))
  return library && `it needs ${library.name}, which is not a wheel`
}

/** Where the build could not fetch NumPy, this fetches the same wheel. A mirror of Pyodide's has only its own. */
async function fetchWheel(locked: LockedPackage, from?: string): Promise<Wheel> {
  const isPinned = locked.name === NUMPY.name && !from
  const [file, sha256] = isPinned ? [NUMPY_FILE, NUMPY.sha256] : [locked.file_name, locked.sha256]
  const address = isPinned
    ? numpyAddress()
    : Promise.resolve(`${(from ?? DOWNLOADS).replace(/\/+$/, '')}/${file}`)
  const bytes = await address.then(download).catch((error: unknown) => {
    throw inputError(
      `${messageOf(error)} To work offline, fetch that file elsewhere and use ${term('addPackage', file)}.`,
      error,
    )
  })
  if (sha256Of(bytes) !== sha256) {
    throw inputError(
      `The downloaded ${file} is not the published file: its SHA-256 differs. Nothing was added. Try again, or add a .whl file that you trust.`,
    )
  }
  return { entry: { ...readWheel(bytes, file), depends: locked.depends.map(normalName) }, bytes }
}

import { hash } from 'node:crypto'
import { strFromU8, unzipSync } from 'fflate/browser'
import { inputError, messageOf } from '../../base/errors.ts'
import { normalName, type Installed } from './installed.ts'

/** Pyodide's lock file: the packages that were built for this Pyodide, with their hashes. */
import manifest from 'pyodide/package.json' with { type: 'json' }
import lock from 'pyodide/pyodide-lock.json' with { type: 'json' }

export interface LockedPackage {
  name: string
  file_name: string
  sha256: string
  imports: string[]
  depends: string[]
}

export const PYODIDE_VERSION = manifest.version
const PLATFORM = `pyemscripten_${lock.info.abi_version}_${lock.info.arch}`
export const DOWNLOADS = `https://cdn.jsdelivr.net/pyodide/v${PYODIDE_VERSION}/full`

export const lockedPackages = new Map<string, LockedPackage>(Object.entries(lock.packages))

/** A worker holds every file of its packages in memory. */
const MAX_UNPACKED_MB = 150
const MINOR_VERSION = Number(lock.info.python.split('.')[1])
const FITTING_WHEEL = `Use a wheel whose name ends in none-any.whl, or one for cp3${MINOR_VERSION} that ends in ${PLATFORM}.whl.`

/** What a wheel says of itself, if it fits the sandbox. `source` names it in errors. */
export function readWheel(bytes: Uint8Array, source: string): Installed {
  const { paths, texts } = unzip(bytes, source)
  const outside = paths.find((path) => /^\/|^[a-z]:|\\|(?:^|\/)\.\.(?:\/|$)/i.test(path))
  if (outside)
    throw inputError(`${source}: the path ${outside} leaves the wheel's folder. Use another wheel.`)

  const field = (file: string, key: string): string[] => {
    const [head = ''] = (texts.get(file) ?? '').split(/\r?\n\r?\n/)
    return [...head.matchAll(new RegExp(`^${key}:(.+)$`, 'gim'))].map(([, value]) => value!.trim())
  }
  const [name] = field('METADATA', 'Name')
  const [version] = field('METADATA', 'Version')
  const tags = field('WHEEL', 'Tag')
  if (!name || !version || tags.length === 0) {
    throw inputError(`${source} is no wheel: it does not say what package it holds. ${FITTING_WHEEL}`)
  }
  if (!tags.some(fits)) {
    throw inputError(`${source} is built for ${tags[0]}, which the sandbox cannot run. ${FITTING_WHEEL}`)
  }
  const modules = new Set(
    paths.flatMap((path) => /^([a-z_]\w*)(?:\/.+\.(?:py|so)|\.py|(?:\.[\w-]+)?\.so)$/i.exec(path)?.[1] ?? []),
  )
  if (modules.size === 0) throw inputError(`${source} holds no Python module. Use another wheel.`)
  return {
    name: normalName(name),
    version,
    modules: [...modules].toSorted(),
    // One with a condition is for an extra or another system. If it is needed after all, the import says so.
    depends: field('METADATA', 'Requires-Dist')
      .filter((requirement) => !requirement.includes(';'))
      .map((requirement) => normalName(requirement.replace(/[^\w.-].*/, ''))),
    sha256: sha256Of(bytes),
  }
}

export const sha256Of = (bytes: Uint8Array): string => hash('sha256', bytes)

function unzip(bytes: Uint8Array, source: string): { paths: string[]; texts: Map<string, string> } {
  const paths: string[] = []
  let megabytes = 0
  let files: Record<string, Uint8Array>
  try {
    files = unzipSync(bytes, {
      filter: ({ name, originalSize }) => {
        paths.push(name)
        megabytes += originalSize / 2 ** 20
        return megabytes <= MAX_UNPACKED_MB && /^[^/]+\.dist-info\/(?:METADATA|WHEEL)$/.test(name)
      },
    })
  } catch (error) {
    throw inputError(`${source} is damaged, or is no wheel (${messageOf(error)}). Fetch it again.`, error)
  }
  if (megabytes > MAX_UNPACKED_MB) {
    throw inputError(
      `${source} unpacks to ${Math.ceil(megabytes)} MB, and the limit is ${MAX_UNPACKED_MB} MB. Use a smaller package.`,
    )
  }
  const texts = Object.entries(files).map(([path, file]) => [path.split('/')[1]!, strFromU8(file)] as const)
  return { paths, texts: new Map(texts) }
}

/** A tag is like `py2.py3-none-any` or `cp314-cp314-pyemscripten_2026_0_wasm32`. */
function fits(tag: string): boolean {
  const [pythons = [], abis = [], platforms = []] = tag.split('-').map((part) => part.split('.'))
  const current = `cp3${MINOR_VERSION}`
  const isOlder = (python: string, prefix: string): boolean =>
    python.startsWith(prefix) && Number(python.slice(prefix.length)) <= MINOR_VERSION
  return (
    platforms.some((platform) => platform === 'any' || platform === PLATFORM) &&
    pythons.some(
      (python) =>
        (abis.includes('none') && (python === current || isOlder(python, 'py3'))) ||
        (abis.includes('abi3') && isOlder(python, 'cp3')) ||
        abis.includes(current),
    )
  )
}

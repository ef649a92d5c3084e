import { readFileSync, realpathSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { sandboxError, unlessFault } from '../base/errors.ts'
import { packagePath } from '../base/paths.ts'

const OLDEST_NODE = 24

interface Host {
  execPath: string
  versions: { node: string; electron?: string }
  resourcesPath?: string
  env?: NodeJS.ProcessEnv
}

/** The real path, because the permission model does not follow links. */
export function findSandboxFolder(folder = packagePath('out', 'sandbox')): string {
  try {
    return dirname(realpathSync(join(folder, 'worker.cjs')))
  } catch (error) {
    throw sandboxError(
      `The Python sandbox is missing from ${folder}. Install Rulelab again or, in a clone, run "npm run build".`,
      error,
    )
  }
}

/** The running program, if a worker can run on it. */
export function runningNode({ versions, execPath }: Host = process): string | undefined {
  return !versions.electron && Number.parseInt(versions.node) >= OLDEST_NODE ? execPath : undefined
}

/** Rulelab's own Node comes first, so that the sandbox runs on the runtime that it was tested on. */
export function findNode(host: Host = process, packageRoot = packagePath()): string {
  const name = process.platform === 'win32' ? 'node.exe' : 'node'
  const { resourcesPath, env } = host
  const found = [
    resourcesPath ? join(resourcesPath, 'node', name) : undefined,
    // The package is optional.
    unlessFault(() => packagedNode(packageRoot)),
    runningNode(host) ?? env?.RULELAB_LAUNCHER_NODE,
  ].find((path) => path !== undefined && statSync(path, { throwIfNoEntry: false })?.isFile())
  if (found) return found
  throw sandboxError(
    `The Python sandbox needs Node ${OLDEST_NODE}, and found none. Install Rulelab again, with optional dependencies and install scripts allowed.`,
  )
}

function packagedNode(packageRoot: string): string {
  const manifest = createRequire(join(packageRoot, 'package.json')).resolve('node/package.json')
  const { bin }: { bin: { node: string } } = JSON.parse(readFileSync(manifest, 'utf8'))
  return join(dirname(manifest), bin.node)
}

// Installs and builds what is missing or stale. It is JavaScript because a fresh clone may have only Node 20.
//   --no-build     only install
//   --no-install   only build, as npm's `prepare` does
// Other arguments go to build.ts. All notes go to stderr, which leaves stdout to the command that follows.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { findNode, NO_NODE } from '../bin/find-node.cjs'
import { withLock } from './lock.js'

const root = fileURLToPath(new URL('..', import.meta.url))
const args = process.argv.slice(2)

const NOT_GLOBALLY =
  'npm installs no build tools for a global install from a git URL or a fresh clone. ' +
  'Run `npm pack` with that URL or folder, then `npm install --global` with the tarball that it writes.'

/** @returns {boolean} Whether every package that the lock requires is there, at its version. */
function isInstalled() {
  /** @type {{ packages: Record<string, { version?: string, optional?: boolean }> }} */
  const lock = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'))
  return Object.entries(lock.packages).every(([folder, { version, optional }]) => {
    const manifest = join(root, folder, 'package.json')
    if (!existsSync(manifest)) return optional
    return folder === '' || JSON.parse(readFileSync(manifest, 'utf8')).version === version
  })
}

/**
 * @param {string} command
 * @returns {void}
 */
function npm(command) {
  // Windows starts npm only through a shell.
  const { status } = spawnSync(`npm ${command}`, { cwd: root, shell: true, stdio: ['ignore', 2, 2] })
  if (status !== 0) throw new Error(`\`npm ${command}\` failed. Mend what it reports above, then try again.`)
}

/** @returns {void} */
function install() {
  if (isInstalled() && findNode()) return
  console.error('Installing the packages that Rulelab needs…')
  // Only `node` needs its script, which fails where there is no build for the processor.
  npm(
    'install --ignore-scripts --no-save --include=dev --include=optional --no-audit --no-fund --loglevel=error',
  )
  if (existsSync(join(root, 'node_modules', 'node', 'bin', 'node'))) return
  try {
    npm('rebuild node --loglevel=error')
  } catch {
    // Not every processor has such a package. A system's own Node 24 serves as well, and `setUp` asks for one.
  }
}

/** @returns {Promise<number>} The exit code. */
async function setUp() {
  if (!args.includes('--no-install')) await withLock(join(root, 'out', '.install.lock'), install)
  else if (!existsSync(join(root, 'node_modules', 'vite'))) {
    // A global install would end with a command that cannot run, whereas `npm install --omit=dev` means no build.
    if (process.env.npm_config_global === 'true') throw new Error(NOT_GLOBALLY)
    return 0
  }

  const node = findNode()
  if (!node) throw new Error(NO_NODE)
  if (args.includes('--no-build')) return 0
  const build = [join(root, 'scripts', 'build.ts'), ...args.filter((arg) => arg !== '--no-install')]
  return spawnSync(node, build, { cwd: root, stdio: ['ignore', 2, 2] }).status ?? 1
}

try {
  process.exitCode = await setUp()
} catch (error) {
  console.error(error instanceof Error ? error.message : error)
  process.exitCode = 1
}

import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import envPaths from 'env-paths'

// This module runs from src/ in tests and from out/ once built, at different depths.
function findPackageRoot(folder: string): string {
  if (existsSync(join(folder, 'package.json'))) return folder
  if (dirname(folder) === folder) throw new Error('Rulelab cannot find its own package.json')
  return findPackageRoot(dirname(folder))
}

const packageRoot = findPackageRoot(import.meta.dirname)

/** A file that ships with Rulelab. It may be read-only. */
export function packagePath(...parts: string[]): string {
  return join(packageRoot, ...parts)
}

/** The user's own folder: the default workspace, added models and added datasets. */
export function dataFolder(): string {
  return resolve(process.env.RULELAB_HOME || envPaths('rulelab', { suffix: '' }).data)
}

/** A path that was typed or pasted into the app, where no shell has seen to its quotes and its `~`. */
export function typedPath(text: string): string {
  return resolve(text.replace(/^(["'])(.*)\1$/, '$2').replace(/^~(?=$|[\\/])/, homedir))
}

export const defaultWorkspace = (): string => join(dataFolder(), 'workspace.db')

export function workspacePath(chosen?: string): string {
  return resolve(chosen || process.env.RULELAB_WORKSPACE || defaultWorkspace())
}

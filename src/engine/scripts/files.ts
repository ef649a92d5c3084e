import { existsSync, readdirSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { inputError } from '../../base/errors.ts'
import { dataFolder, packagePath } from '../../base/paths.ts'
import { field } from '../../base/terms.ts'
import { usableName, writeFiles } from '../../files/dataset-files.ts'
import { isScriptPath } from '../../files/options.ts'
import { readText } from '../../files/text-file.ts'
import type { Script } from '../../sandbox/scripts.ts'

/** The Python files that can be named without a path: those saved in the app, and Rulelab's examples. */

/** The folder that holds its files, such as `methods`. */
type ScriptKind = string

export interface NamedScript {
  name: string
  isExample: boolean
  path: string
}

const MOST_CHARACTERS = 200_000

export const stemOf = (path: string): string => basename(path).replace(/\.py$/i, '')

export function listScripts(kind: ScriptKind): NamedScript[] {
  return [false, true].flatMap((isExample) => {
    const folder = isExample ? packagePath('examples', kind) : join(dataFolder(), kind)
    return (existsSync(folder) ? readdirSync(folder) : [])
      .filter((file) => isScriptPath(file) && !file.startsWith('.'))
      .toSorted()
      .map((file) => ({ name: stemOf(file), isExample, path: join(folder, file) }))
  })
}

/** By its path or its name. Undefined for a name that no file has. How the file ends makes no new version of it. */
export function findScript(kind: ScriptKind, name: string): Script | undefined {
  const path = isScriptPath(name) ? name : listScripts(kind).find((script) => script.name === name)?.path
  return path === undefined ? undefined : scriptOf(basename(path), `${readText(path).trimEnd()}\n`)
}

/** The file that an option names, where it names none of those that are built in. */
export function scriptOfOption(
  option: string,
  kind: ScriptKind,
  name: string,
  builtIn: readonly string[],
): Script {
  const script = findScript(kind, name)
  if (script) return script
  const names = [...builtIn, ...listScripts(kind).map((one) => one.name)].join(', ')
  throw inputError(
    `${field(option)} cannot be "${name}". Use one of: ${names}, or a Python file such as ${name}.py.`,
  )
}

export function scriptOf(file: string, text: string): Script {
  if (text.length > MOST_CHARACTERS)
    throw inputError(
      `${file} has more than ${MOST_CHARACTERS.toLocaleString('en-US')} characters. Shorten it.`,
    )
  return { file, text }
}

/** `before` is the text that the editor began with, so that it overwrites nothing that it has not seen. */
export function saveScript(
  kind: ScriptKind,
  name: string,
  text: string,
  builtIn: readonly string[],
  before?: string,
): void {
  if (name !== usableName(name) || isScriptPath(name))
    throw inputError(
      `It cannot be called "${name}". Use letters, digits, hyphens and underscores, with no ".py".`,
    )
  const holder = listScripts(kind).find((script) => script.name.toLowerCase() === name.toLowerCase())
  if (holder?.isExample || builtIn.includes(name))
    throw inputError(`The name "${name}" is one of Rulelab's own. Choose another.`)
  if (holder && ![before, text].includes(readText(holder.path)))
    throw inputError(`"${holder.name}" holds other code, which saving would erase. Choose another name.`)
  writeFiles([
    { path: holder?.path ?? join(dataFolder(), kind, `${name}.py`), text: scriptOf(name, text).text },
  ])
}

export function removeScript(kind: ScriptKind, name: string): void {
  const script = listScripts(kind).find((one) => one.name === name && !one.isExample)
  if (script) rmSync(script.path, { force: true })
}

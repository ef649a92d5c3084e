import { existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { inputError } from '../../base/errors.ts'
import { packagePath } from '../../base/paths.ts'
import { DEFAULT_PROMPTS, option } from '../../files/options.ts'
import { readText } from '../../files/text-file.ts'

const SLOT = /\{\{\s*(\w+)\s*\}\}/g

/** A template's slots: those that it may use, and of them those that it is no use without. */
export interface Slots {
  allowed: readonly string[]
  required: readonly string[]
}

/** Reads a benchmark's prompt templates. A file in the user's folder replaces the built-in one of its name. */
export function readTemplates<Name extends string>(
  benchmark: string,
  slots: Record<Name, Slots>,
  folder?: string,
): Record<string, string> {
  const files = Object.keys(slots).map((name) => `${name}.txt`)
  if (folder !== undefined) checkFolder(folder, files)
  return Object.fromEntries(
    Object.entries<Slots>(slots).map(([name, slotsOfName]) => {
      const path = templatePath(benchmark, name, folder)
      const template = readText(path).trim()
      checkSlots(template, slotsOfName, path)
      return [name, template]
    }),
  )
}

export function templatePath(benchmark: string, name: string, folder?: string): string {
  const own = folder === undefined ? undefined : join(folder, `${name}.txt`)
  return own && existsSync(own) ? own : packagePath('resources/prompts', benchmark, `${name}.txt`)
}

function checkFolder(folder: string, files: string[]): void {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw inputError(`${folder}: no such folder. Name a folder that holds prompt templates.`)
  }
  const found = readdirSync(folder).filter((file) => /^[^.].*\.txt$/i.test(file))
  // A misspelt name would quietly leave the built-in prompt in place.
  const stranger = found.find((file) => !files.includes(file))
  if (found.length === 0 || stranger) {
    const cause = stranger ? `${stranger} is not the name of a template` : 'it holds no template'
    throw inputError(`${folder}: ${cause}. The names are: ${files.join(', ')}.`)
  }
}

function checkSlots(template: string, { allowed, required }: Slots, path: string): void {
  const used = [...template.matchAll(SLOT)]
  const unknown = used.find(([, slot]) => !allowed.includes(slot!))
  if (unknown) {
    const line = template.slice(0, unknown.index).split('\n').length
    const cure = allowed.length > 0 ? `Use ${allowed.map((slot) => `{{${slot}}}`).join(', ')}.` : 'Remove it.'
    throw inputError(`${path}, line ${line}: this template has no slot ${unknown[0]}. ${cure}`)
  }
  const missing = required.find((slot) => !used.some(([, name]) => name === slot))
  if (missing) throw inputError(`${path}: the template lacks {{${missing}}}. Add it where that text belongs.`)
}

/** Fills the slots in one pass, so text from a model or a dataset is never taken for a slot. */
export function fill(template: string, values: Record<string, string>): string {
  const isEmptySlot = (line: string): boolean =>
    line.trim() !== '' && line.replace(SLOT, (_, slot: string) => values[slot] ?? '').trim() === ''
  return template
    .split('\n')
    .filter((line) => !isEmptySlot(line))
    .join('\n')
    .replace(SLOT, (_, slot: string) => values[slot] ?? '')
}

/** Its flag takes a list, and a benchmark is loaded once with each. */
export const promptsOption = option(z.string().optional(), {
  label: 'Folders of prompt templates',
  help: `templates that replace the built-in ones, which are "${DEFAULT_PROMPTS}"`,
  argument: 'folders',
  default: DEFAULT_PROMPTS,
  isPath: true,
  isAxis: true,
})

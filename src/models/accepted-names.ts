import { join } from 'node:path'
import { z } from 'zod'
import { dataFolder } from '../base/paths.ts'
import { readPrivateFile, writePrivateFile } from '../files/private-file.ts'
import type { ModelIdentity } from './types.ts'

/** The other names under which the user lets a model answer, kept for models with no config entry to hold them. */

const file = (): string => join(dataFolder(), 'accepted-names.json')
const idOf = (identity: ModelIdentity): string => Object.values(identity).join(' ')
const read = (): Map<string, string[]> => readPrivateFile(file(), z.array(z.string()))

export const acceptedNames = (identity: ModelIdentity): string[] => read().get(idOf(identity)) ?? []

export function setAcceptedNames(identity: ModelIdentity, names: string[]): void {
  writePrivateFile(file(), read().set(idOf(identity), [...new Set(names)]))
}

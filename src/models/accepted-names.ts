import { z } from 'zod'
import { PrivateFile } from '../files/private-file.ts'
import type { ModelIdentity } from './types.ts'

/** The other names under which the user lets a model answer, kept for models with no config entry to hold them. */

const file = new PrivateFile('accepted-names.json', z.array(z.string()))
const idOf = (identity: ModelIdentity): string => Object.values(identity).join(' ')

export const acceptedNames = (identity: ModelIdentity): string[] => file.read().get(idOf(identity)) ?? []

export function setAcceptedNames(identity: ModelIdentity, names: string[]): void {
  file.set(idOf(identity), [...new Set(names)])
}

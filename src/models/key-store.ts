import type { AsyncEntry } from '@napi-rs/keyring'
import { z } from 'zod'
import { inputError, messageOf } from '../base/errors.ts'
import { dataFolder } from '../base/paths.ts'
import { term } from '../base/terms.ts'
import { PrivateFile } from '../files/private-file.ts'

export type KeyStore = 'keychain' | 'file'

export const keyFile = new PrivateFile('keys.json', z.string())

/** A folder named by `RULELAB_HOME` is self-contained, which also keeps tests out of a real keychain. */
function mayUseKeychain(): boolean {
  const choice = process.env.RULELAB_KEYCHAIN
  return choice ? choice === 'on' : !process.env.RULELAB_HOME
}

async function keychainEntry(name: string): Promise<AsyncEntry> {
  const { AsyncEntry } = await import('@napi-rs/keyring')
  // Left to choose, the library falls back on the Linux kernel's keyring, which a reboot empties.
  return new AsyncEntry('Rulelab', `${name} (${dataFolder()})`, { linux: { store: 'secret-service' } })
}

async function storeInKeychain(name: string, key: string): Promise<boolean> {
  const entry = await keychainEntry(name)
  await entry.setPassword(key)
  return (await entry.getPassword()) === key
}

export async function storeKey(name: string, key: string): Promise<KeyStore> {
  if (mayUseKeychain() && (await storeInKeychain(name, key).catch(() => false))) return 'keychain'
  keyFile.set(name, key)
  return 'file'
}

export async function readKey(name: string, store: KeyStore): Promise<string | undefined> {
  if (store === 'file') return keyFile.read().get(name)
  try {
    return (await (await keychainEntry(name)).getPassword()) ?? undefined
  } catch (error) {
    throw inputError(
      `The key of "${name}" is in the system keychain, which cannot be read (${messageOf(error)}). Unlock the keychain, or enter the key again in the app.${term('editModel', name)}`,
    )
  }
}

/** Resolves to false if a locked or absent keychain kept the key. */
export async function deleteKey(name: string, store: KeyStore): Promise<boolean> {
  if (store === 'file') {
    keyFile.set(name, undefined)
    return true
  }
  try {
    await (await keychainEntry(name)).deletePassword()
    return true
  } catch {
    return false
  }
}

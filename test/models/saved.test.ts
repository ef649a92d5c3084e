import { existsSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, expect, it, vi } from 'vitest'
import { dataFolder } from '../../src/base/paths.ts'
import { listSavedModels, removeSavedModel, saveModel } from '../../src/models/saved.ts'
import { startModelServer } from '../support/model-server.ts'
import { ask, isolate, resolve } from '../support/models.ts'

const keychain = vi.hoisted(() => ({ keys: new Map(), isLocked: false, opened: [] as unknown[] }))
vi.mock('@napi-rs/keyring', () => ({
  AsyncEntry: function (_service, account, options) {
    keychain.opened.push(options)
    if (keychain.isLocked) throw new Error('locked')
    return {
      setPassword: async (key) => void keychain.keys.set(account, key),
      getPassword: async () => keychain.keys.get(account) ?? null,
      deletePassword: async () => keychain.keys.delete(account),
    }
  },
}))

isolate()
beforeEach(() => void Object.assign(keychain, { keys: new Map(), isLocked: false, opened: [] }))

const inData = (name) => join(dataFolder(), name)
const entry = { model: 'x', base_url: 'https://example.org/v1' }

it.each([
  ['on', 'keychain'],
  ['off', 'file'],
])('with the keychain %s, uses a saved key and never lists it', async (choice, store) => {
  vi.stubEnv('RULELAB_KEYCHAIN', choice)
  const server = await startModelServer(() => 'hi')
  expect((await saveModel('mine', server.entry(), ' sk-saved ')).key).toBe(store)

  await (await resolve('mine').connect(vi.fn())).complete(ask())
  expect(server.calls[0].headers.authorization).toBe('Bearer sk-saved')
  expect(listSavedModels()).toEqual([
    { name: 'mine', entry: { model: 'test-model', base_url: `${server.url}/v1` }, key: store },
  ])
  expect(readFileSync(inData('models.json'), 'utf8')).not.toContain('sk-')

  expect(await removeSavedModel('mine')).toBe(true)
  expect(await removeSavedModel('mine')).toBe(false)
  expect(keychain.keys.size).toBe(0)
  expect(existsSync(inData('keys.json')) ? readFileSync(inData('keys.json'), 'utf8') : '').not.toContain(
    'sk-',
  )
})

it('falls back on a private file, never on a store that a reboot empties', async () => {
  vi.stubEnv('RULELAB_KEYCHAIN', 'on')
  keychain.isLocked = true
  expect(await saveModel('mine', entry, 'sk-1')).toEqual({
    key: 'file',
    notice: expect.stringContaining(inData('keys.json')),
  })
  expect(keychain.opened).toEqual([{ linux: { store: 'secret-service' } }])
  // Windows has no such modes; there the user's profile folder keeps others out.
  expect(statSync(inData('keys.json')).mode & 0o777).toBe(process.platform === 'win32' ? 0o666 : 0o600)
})

it('leaves the keychain alone when RULELAB_HOME is set', async () => {
  expect((await saveModel('mine', entry, 'sk-1')).key).toBe('file')
  expect(keychain.opened).toEqual([])
})

it('says what to do when the keychain is locked later', async () => {
  vi.stubEnv('RULELAB_KEYCHAIN', 'on')
  await saveModel('mine', entry, 'sk-1')
  keychain.isLocked = true
  await expect(resolve('mine').connect(vi.fn())).rejects.toThrow(/Unlock the keychain/)
})

it('keeps the key through an edit, but not for another server', async () => {
  await saveModel('mine', entry, 'sk-1')
  expect(await saveModel('mine', { ...entry, max_tokens: 5 })).toEqual({ key: 'file' })
  expect((await saveModel('mine', { ...entry, base_url: 'https://example.com/v1' })).key).toBe('none')
  expect(readFileSync(inData('keys.json'), 'utf8')).not.toContain('sk-1')
})

it('keeps every model of several that are saved at once', async () => {
  await Promise.all(['a', 'b', 'c'].map((name) => saveModel(name, entry, `sk-${name}`)))
  expect(listSavedModels().map(({ name }) => name)).toEqual(['a', 'b', 'c'])
})

it.each([
  ['baseline', entry],
  ['a,b', entry],
  ['', entry],
  ['mine', { base_url: 'https://example.org/v1?key=secret' }],
  ['mine', { base_url: 'nowhere' }],
])('refuses to save "%s" as %j, and stores nothing', async (name, bad) => {
  await expect(saveModel(name, bad, 'sk-1')).rejects.toMatchObject({ code: 'input' })
  expect([inData('models.json'), inData('keys.json')].filter(existsSync)).toEqual([])
})

import { afterEach, beforeEach, vi } from 'vitest'
import { resolveModel } from '../../src/models/resolve.ts'
import { scratch, write } from './files.ts'
import { startModelServer } from './model-server.ts'

/** Hides the developer's own keys, proxies, config file and saved models from each test. */
export function isolate() {
  const home = process.cwd()
  beforeEach(({ onTestFinished }) => {
    for (const name of Object.keys(process.env)) {
      if (/^(OPENAI|ANTHROPIC|AWS|RULELAB)_|_API_KEY$|_proxy$/i.test(name)) vi.stubEnv(name, undefined)
    }
    vi.stubEnv('RULELAB_HOME', scratch())
    process.chdir(scratch())
    onTestFinished(() => void vi.unstubAllEnvs())
  })
  afterEach(() => process.chdir(home))
}

export const configFile = (entries) => write(scratch(), 'api_key.json', JSON.stringify(entries))

export const resolve = (name, configPath?) => resolveModel(name, { configPath })

export const ask = (content = 'Hello', sampling = {}) => ({
  messages: [{ role: 'user' as const, content }],
  ...sampling,
})

/** A scripted server, and a provider that is connected to it through a config file. */
export async function connect(api, script, overrides = {}) {
  const server = await startModelServer(script)
  const notices: string[] = []
  const model = resolve('m', configFile({ m: server.entry(api, overrides) }))
  return { server, notices, provider: await model.connect((notice) => notices.push(notice)) }
}

export const faultOf = (promise) =>
  promise.then(
    (value) => Promise.reject(new Error(`Expected a fault, but got ${JSON.stringify(value)}`)),
    (error) => error,
  )

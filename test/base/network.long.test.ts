import { cpSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:http'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { CHANNELS } from '../../src/workbench/bridge.ts'
import { rulelab, spawnRulelab } from '../support/cli.ts'
import { startMain } from '../support/electron.ts'
import { jsonLines, root, scratch, write } from '../support/files.ts'
import { reverseRows, RIGHT, scriptedStudy } from '../support/induction.ts'
import {
  behindTls,
  CERTIFICATE,
  listen,
  NO_PROXIES,
  startProxy,
  startSocksProxy,
} from '../support/network.ts'

const LOOPBACK_NAMES = join(root, 'test/support/loopback-names.cjs')
createRequire(import.meta.url)(LOOPBACK_NAMES)
// The app's worker threads look names up by themselves.
vi.mock('tinypool', async (original) => {
  const { Tinypool } = await original()
  return {
    Tinypool: class extends Tinypool {
      constructor(options) {
        super({ ...options, execArgv: ['--require', LOOPBACK_NAMES] })
      }
    },
  }
})

const PLAIN = { ...NO_PROXIES, NODE_OPTIONS: `--require ${JSON.stringify(LOOPBACK_NAMES)}` }
// On Linux, the system's certificates are OpenSSL's, which this variable moves. Elsewhere a test cannot add one.
const TRUSTING = {
  ...PLAIN,
  [process.platform === 'linux' ? 'SSL_CERT_FILE' : 'NODE_EXTRA_CA_CERTS']: CERTIFICATE,
}

/** A study of one call for each SDK, to a server that goes by `name`. */
async function studyAt(scheme, name = 'models.test') {
  const study = await scriptedStudy(() => RIGHT, { rows: 1, model: 'gpt,claude' })
  const { port } = new URL(study.server.url)
  const host = `${name}:${scheme === 'https' ? await behindTls(port) : port}`
  const entries = { gpt: study.server.entry('openai'), claude: study.server.entry('anthropic') }
  write(
    study.folder,
    'models.json',
    JSON.stringify(entries).replaceAll(study.server.url, `${scheme}://${host}`),
  )
  return { ...study, host }
}

async function closedPort() {
  const server = createServer()
  const port = await listen(server)
  server.close()
  return port
}

describe('the command line', () => {
  it("trusts the system's certificates, and no others", async () => {
    const { args, server } = await studyAt('https')
    const refused = await rulelab(args, { env: PLAIN })
    expect(refused.stdout + refused.stderr).toMatch(/self.signed certificate/)
    expect(server.calls).toEqual([])
    expect((await rulelab(args, { env: TRUSTING })).json.runs).toMatchObject([{ correct: 1 }, { correct: 1 }])
  })

  it('trusts them through a proxy with a login', async () => {
    const [{ args, host }, proxy] = [await studyAt('https'), await startProxy()]
    const { code } = await rulelab(args, { env: { ...TRUSTING, HTTPS_PROXY: `me:p%40ss@${proxy.host}` } })
    expect([code, new Set(proxy.tunnels), proxy.logins[0]]).toEqual([0, new Set([host]), 'me:p@ss'])
  })

  it('still trusts NODE_EXTRA_CA_CERTS, and reaches this machine whatever the proxy', async () => {
    const { args } = await studyAt('https', '127.0.0.1')
    const env = { ...PLAIN, NODE_EXTRA_CA_CERTS: CERTIFICATE, HTTPS_PROXY: 'not an address' }
    expect((await rulelab(args, { env })).code).toBe(0)
  })

  it('chooses the route of a download again after each redirect', async () => {
    const proxy = await startProxy()
    const redirectTo = (location) =>
      listen(createServer((_, response) => response.writeHead(302, { location }).end()))
    const file = await listen(createServer((_, response) => response.end(jsonLines(reverseRows(2)))))
    const distant = `models.test:${await redirectTo(`http://127.0.0.1:${file}/`)}`
    const address = `http://127.0.0.1:${await redirectTo(`http://${distant}/`)}/mine.jsonl`
    const { code } = await rulelab(['datasets', 'add', address], {
      env: { ...PLAIN, HTTP_PROXY: proxy.host },
    })
    expect([code, proxy.tunnels]).toEqual([0, [distant]])
  })
})

describe('the app', () => {
  async function openApp(routes, variables = {}) {
    const { desktop, invoke } = await startMain({ variables: { ...NO_PROXIES, ...variables } })
    desktop.proxyFor = vi.fn(() => routes)
    const call = async (procedure, input) =>
      JSON.parse((await invoke(CHANNELS.callApi, { procedure, body: JSON.stringify(input) })).body)
    const run = async ({ spec, server }) => {
      await call('newStudy.start', { spec })
      await expect.poll(() => server.calls).toHaveLength(2)
    }
    return { desktop, call, run }
  }

  it.each([
    ['its only route', (host) => `PROXY ${host}`, startProxy],
    ['a SOCKS server', (host) => `SOCKS5 ${host}`, startSocksProxy],
    ['the first that answers', (host, off) => `QUIC ${off};PROXY ${off}; PROXY ${host}; DIRECT`, startProxy],
  ])("calls models through the system's proxy: %s", async (_, routes, start) => {
    const [study, proxy] = [await studyAt('http'), await start()]
    const { desktop, run } = await openApp(routes(proxy.host, `127.0.0.1:${await closedPort()}`))
    await run(study)
    expect(new Set(proxy.tunnels)).toEqual(new Set([study.host]))
    expect(desktop.proxyFor).toHaveBeenCalledWith(`http://${study.host}`)
  })

  it('goes direct where the system allows it and its proxy is away', async () => {
    const { run, desktop } = await openApp(`PROXY 127.0.0.1:${await closedPort()}; DIRECT`)
    await run(await studyAt('http'))
    expect(desktop.proxyFor).toHaveBeenCalled()
  })

  it.each([
    ['this machine', 'localhost', {}],
    ['a host in NO_PROXY', 'models.test', { NO_PROXY: '.test' }],
  ])('uses no proxy for %s', async (_, name, variables) => {
    const proxy = await startProxy()
    await (await openApp(`PROXY ${proxy.host}`, variables)).run(await studyAt('http', name))
    expect(proxy.tunnels).toEqual([])
  })

  it("prefers the environment's proxy to the system's", async () => {
    const [study, ours, systems] = [await studyAt('http'), await startProxy(), await startProxy()]
    await (await openApp(`PROXY ${systems.host}`, { ALL_PROXY: ours.host })).run(study)
    expect([ours.tunnels[0], systems.tunnels]).toEqual([study.host, []])
  })

  it("downloads through the system's proxy, and never around one that it cannot use", async () => {
    const proxy = await startProxy()
    const host = `models.test:${await listen(createServer((_, response) => response.end(jsonLines(reverseRows(2)))))}`
    const { call, desktop } = await openApp(`QUIC ${proxy.host}`)
    const add = () => call('datasets.add', { source: `http://${host}/mine.jsonl`, replace: false })
    expect((await add()).error.message).toContain("the system's proxy")
    desktop.proxyFor = () => `PROXY ${proxy.host}`
    expect([(await add()).error, proxy.tunnels]).toEqual([undefined, [host]])
  })
})

describe("Electron's download", () => {
  /** Rulelab beside Electron's real installer and no binary, whether or not this checkout has one. */
  function copyWithoutElectron() {
    const folder = scratch()
    const installer = ['install.js', 'package.json', 'checksums.json'].map(
      (name) => `node_modules/electron/${name}`,
    )
    for (const path of ['bin', 'out/main', 'package.json', ...installer]) {
      cpSync(join(root, path), join(folder, 'rulelab', path), { recursive: true })
    }
    symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'), 'junction')
    return join(folder, 'rulelab/bin/rulelab.cjs')
  }

  /** What `rulelab` says after its download from a mirror called `name`, which sends a false file. */
  async function tryDownload(name, variables) {
    const port = await behindTls(await listen(createServer((_, response) => response.end('no zip'))))
    const mirror = { ELECTRON_MIRROR: `https://${name}:${port}/`, electron_config_cache: scratch() }
    // With nothing on the PATH, no browser opens.
    const env = { ...mirror, DISPLAY: ':stand-in', SSH_CONNECTION: '', PATH: '', ...variables }
    const { waitFor } = spawnRulelab([], { launcher: copyWithoutElectron(), env })
    return (await waitFor(/could not be downloaded.*/))[0]
  }

  it.each([
    ['HTTPS_PROXY', 'models.test', 1],
    ['all_proxy', 'models.test', 1],
    ['HTTPS_PROXY', '127.0.0.1', 0],
  ])("heeds %s and the system's certificates for a mirror at %s", async (variable, name, tunnels) => {
    const proxy = await startProxy()
    expect(await tryDownload(name, { ...TRUSTING, [variable]: proxy.host })).toContain('checksum')
    expect(proxy.tunnels).toHaveLength(tunnels)
  })

  it('names the cure when it gets no connection', async () => {
    expect(await tryDownload('models.test', PLAIN)).toContain('set HTTPS_PROXY')
  })
})

import { once } from 'node:events'
import { chmodSync, existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { request } from 'node:http'
import { createServer } from 'node:net'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { describe, expect, it, onTestFinished } from 'vitest'
import { startServer } from '../support/browser.ts'
import { rulelab, spawnRulelab } from '../support/cli.ts'
import { scratch, write } from '../support/files.ts'

const LIST = '/api/studies.list'

// Not fetch, which tidies the path and sets Host itself.
async function ask({ url, token }, path, { body, method = 'POST', ...headers } = {}) {
  const { hostname, port } = new URL(url)
  const own = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
  const sent = request({ hostname, port, path, method, agent: false, headers: { ...own, ...headers } })
  const [response] = await once(sent.end(body), 'response')
  return { status: response.statusCode, headers: response.headers, body: await text(response) }
}

it('answers the api only with its token, at a loopback name, from its own page', async () => {
  const server = await startServer()
  const { origin, hostname } = new URL(server.url)
  const status = async (headers, path = LIST) => (await ask(server, path, headers)).status
  expect(hostname).toBe('127.0.0.1')

  expect(await status({ origin })).toBe(200)
  expect(await status({ host: 'localhost:9000', origin: 'http://localhost:9000' })).toBe(200)
  expect(await status({ authorization: '' })).toBe(401)
  expect(await status({ authorization: `Bearer ${'x'.repeat(server.token.length)}` })).toBe(401)
  expect(await status({ authorization: '' }, '/upload?path=a/b')).toBe(401)
  expect(await status({ origin: 'http://other.test' })).toBe(403)
  expect(await status({ origin: 'http://127.0.0.1:1' })).toBe(403)
  expect(await status({ origin: 'null' })).toBe(403)
  expect(await status({ host: 'localhost.other.test' })).toBe(403)
  expect(await status({ host: 'other.test', method: 'GET' }, '/')).toBe(403)
})

it('serves its pages under the policy, and no other file', async () => {
  const server = await startServer()
  const page = await ask(server, '/', { method: 'GET' })
  expect(page.headers['content-security-policy']).toMatch(/default-src 'none'; script-src 'self';/)
  expect(page.body).toContain('<script')
  expect(page.body).not.toContain(server.token)
  for (const path of ['/../main/cli.js', '/..%2f..%2fpackage.json', '/%2e%2e/main/cli.js', '/%', '/%00']) {
    expect((await ask(server, path, { method: 'GET' })).status, path).toBe(404)
  }
  expect((await ask(server, LIST)).status).toBe(200)
})

it('refuses an upload that would leave its folder, or is too large', async () => {
  const server = await startServer()
  for (const path of ['', 'alone', 'a/../../b', '../b', '/a/b', 'a//b']) {
    expect((await ask(server, `/upload?path=${path}`, { body: 'x' })).status, path).toBe(400)
  }
  expect((await ask(server, '/upload?path=a/b', { 'content-length': 5 * 2 ** 30 })).status).toBe(413)
})

it('takes a port in use as bad input, and creates no workspace', async () => {
  const taken = createServer().listen(0, '127.0.0.1')
  onTestFinished(() => void taken.close())
  await once(taken, 'listening')
  const { port } = taken.address()
  const workspace = join(scratch(), 'w.db')
  const { code, stderr } = await rulelab(['serve', '--port', port, '--workspace', workspace])
  expect(code).toBe(2)
  expect(stderr).toContain(`Port ${port} is in use`)
  expect(existsSync(workspace)).toBe(false)
})

it('ends with the cause when the workspace will not open', async () => {
  const workspace = write(scratch(), 'notes.db', 'These are notes, and no database. '.repeat(40))
  const result = await rulelab(['serve', '--workspace', workspace])
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('notes.db') })
})

describe.skipIf(process.platform === 'win32')('on a POSIX system', () => {
  it.each(['SIGINT', 'SIGTERM'])(
    'keeps uploads private, and removes them at a clean stop on %s',
    async (signal) => {
      const server = await startServer()
      const { path } = JSON.parse((await ask(server, '/upload?path=a/rows.jsonl', { body: '{}' })).body)
      const folder = dirname(dirname(path))
      expect(readFileSync(path, 'utf8')).toBe('{}')
      expect(statSync(folder).mode & 0o777).toBe(0o700)
      server.child.kill(signal)
      expect((await server.done).code).toBe(0)
      expect(existsSync(folder)).toBe(false)
    },
  )

  it('stops a running study on Ctrl-C, and says how to finish it', async () => {
    const server = await startServer()
    expect((await ask(server, '/api/studies.startSample')).status).toBe(200)
    server.child.kill('SIGINT')
    expect(await server.done).toMatchObject({ code: 0, stderr: expect.stringContaining('rulelab resume') })
  })

  /** `rulelab`, with shell scripts for Electron and for the program that opens a browser. */
  function openWith(electron, env = { DISPLAY: ':stand-in' }) {
    const folder = scratch()
    const script = (name, body) => chmodSync(write(folder, name, `#!/bin/sh\n${body}\n`), 0o755)
    for (const opener of ['xdg-open', 'open']) script(opener, 'printf %s "$1" > opened')
    // The second name is where an installed Electron for macOS looks.
    for (const name of electron ? ['electron', 'Electron.app/Contents/MacOS/Electron'] : [])
      script(name, electron)
    const PATH = `${folder}:${process.env.PATH}`
    const app = spawnRulelab(['--workspace', 'my.db'], {
      cwd: folder,
      env: {
        PATH,
        ELECTRON_OVERRIDE_DIST_PATH: folder,
        ELECTRON_RUN_AS_NODE: '1',
        SSH_CONNECTION: '',
        ...env,
      },
    })
    return { ...app, folder }
  }

  it('starts Electron on the chosen workspace', async () => {
    const { done, folder } = openWith('echo "$2 [$ELECTRON_RUN_AS_NODE]"')
    expect(await done).toMatchObject({ code: 0, stdout: `--workspace=${realpathSync(folder)}/my.db []\n` })
  })

  it('asks Electron to quit on Ctrl-C', async () => {
    const app = openWith(`trap 'echo quitting; exit' TERM; echo up; for i in $(seq 600); do sleep 0.1; done`)
    await app.waitFor(/up/)
    app.child.kill('SIGINT')
    expect(await app.done).toMatchObject({ code: 0, stdout: 'up\nquitting\n' })
  })

  it.each([
    ['is missing', undefined, 'could not be downloaded'],
    ['fails to start', 'exit 127', 'exit code 127'],
  ])('opens a browser, with a note, when Electron %s', async (_, electron, note) => {
    const { waitFor, output, folder } = openWith(electron)
    const [url] = await waitFor(/http:\S+/)
    await expect.poll(() => readFileSync(join(folder, 'opened'), 'utf8')).toBe(url)
    expect(output.stderr).toContain(note)
  })

  it.each([
    '[1:FATAL:setuid_sandbox_host.cc(158)] The SUID sandbox helper binary was found, but is not configured correctly.',
    '[1:ERROR:zygote_host_impl_linux.cc:130] No usable sandbox!',
  ])('names the cure, keeps the sandbox on and opens a browser after %s', async (line) => {
    const { waitFor, output, folder } = openWith(`echo "$@" >> starts; echo '${line}' >&2; exit 133`)
    const [url] = await waitFor(/http:\S+/)
    await expect.poll(() => readFileSync(join(folder, 'opened'), 'utf8')).toBe(url)
    expect(output.stderr).toContain(`profile rulelab "${realpathSync(folder)}/`)
    expect(output.stderr).toMatch(/userns,[^]*sudo apparmor_parser/)
    expect(readFileSync(join(folder, 'starts'), 'utf8')).toMatch(/^.* --workspace=\S+my\.db\n$/)
  })

  it('ends with Electron, though a program that it started holds its output open', async () => {
    const { done } = openWith('(while echo alive; do sleep 0.1; done) &')
    expect((await done).code).toBe(0)
  })

  it('serves, with a note, when there is no display', async () => {
    const { waitFor } = openWith('exit 0', { SSH_CONNECTION: 'yes' })
    await waitFor(/there is no display/)
    const [url] = await waitFor(/http:\S+/)
    expect((await fetch(url)).status).toBe(200)
  })
})

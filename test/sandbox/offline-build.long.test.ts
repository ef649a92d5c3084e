import { execFile } from 'node:child_process'
import { once as event } from 'node:events'
import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, it, onTestFinished } from 'vitest'
import { NUMPY_FILE, NUMPY_PATH } from '../../src/sandbox/packages/numpy.ts'
import { cleanEnv, rulelab, spawnRulelab } from '../support/cli.ts'
import { jsonLines, root, scratch, write } from '../support/files.ts'
import { fenced, scriptedStudy } from '../support/induction.ts'
import { misreadWorkspace } from '../support/misread.ts'
import { fn } from './support.ts'

const FLIP = fenced('import numpy as np\n    return np.flip(x)')

/** This checkout as a build leaves it that could not fetch NumPy. */
function withoutNumpy() {
  const folder = scratch()
  for (const name of ['package.json', 'bin', 'scripts', 'src', 'out/main'])
    cpSync(join(root, name), join(folder, name), { recursive: true })
  for (const name of ['node_modules', 'resources', 'datasets', 'out/sandbox'])
    symlinkSync(join(root, name), join(folder, name), 'junction')
  const home = scratch()
  const run = (args, env) =>
    spawnRulelab(args, { launcher: join(folder, 'bin/rulelab.cjs'), env: { RULELAB_HOME: home, ...env } })
      .done
  return { folder, run }
}

/** A package index behind a login. Its `wheel` may be changed, and it is silent while that is null. */
async function startIndex(wheel = readFileSync(NUMPY_PATH)) {
  const index = { wheel, requests: 0 }
  const server = createServer(({ url, headers }, response) => {
    index.requests++
    if (index.wheel === null) return
    if (headers.authorization !== `Basic ${btoa('me:se@cret')}`) response.writeHead(401).end()
    else if (url === `/files/${NUMPY_FILE}`) response.end(index.wheel)
    else if (url !== '/simple/numpy/') response.writeHead(404).end()
    else
      response
        .setHeader('content-type', 'text/html')
        .end(`<a href="../../files/${NUMPY_FILE}#sha256=0">a</a>`)
  }).listen(0, '127.0.0.1')
  onTestFinished(() => void server.close())
  await event(server, 'listening')
  const address = `127.0.0.1:${server.address().port}`
  return Object.assign(index, { address, env: { PIP_INDEX_URL: `http://me:se%40cret@${address}/simple/` } })
}

it('builds without the wheel, says why, and takes the pinned one as soon as the index gives it', async () => {
  const { folder } = withoutNumpy()
  const index = await startIndex('another file')
  const build = async (env = index.env) =>
    (
      await promisify(execFile)(process.execPath, [join(folder, 'scripts/build.ts'), 'numpy'], {
        env: cleanEnv(env),
      })
    ).stderr
  expect(await build()).toMatch(/SHA-256 differs[^]*Going on without NumPy/)
  const refused = await build({ PIP_INDEX_URL: `http://me:hunter2@${index.address}/simple` })
  expect(refused).toContain(`http://${index.address}/simple/numpy/: the server answered 401`)
  index.wheel = null
  expect(await build()).toMatch(/did not answer in 3 s[^]*Going on without NumPy/)
  expect(existsSync(join(folder, 'out/numpy'))).toBe(false)

  index.wheel = readFileSync(NUMPY_PATH)
  await promisify(execFile)(process.execPath, [join(folder, 'scripts/build.ts'), 'numpy', '--force'], {
    env: cleanEnv(index.env),
  })
  expect(readFileSync(join(folder, 'out/numpy', NUMPY_FILE)).equals(index.wheel)).toBe(true)
  expect(readFileSync(join(folder, 'out/numpy/LICENSES.md'), 'utf8')).toContain('NumPy Developers')
  index.requests = 0
  expect([await build(), index.requests]).toEqual(['', 0])
})

it('lets trials wait, tells no model of the lack, and then scores them for free', async () => {
  const { run } = withoutNumpy()
  const { args, server } = await scriptedStudy(() => FLIP, { rows: 2 })
  const study = [...args, '--mode', 'base,hr']
  const waiting = await run(study)
  expect(waiting).toMatchObject({
    code: 3,
    json: {
      runs: [
        { trials: 0, failed: 2 },
        { trials: 0, failed: 2 },
      ],
    },
  })
  expect(waiting.stderr).toContain('rulelab packages add numpy')
  expect((await run(['doctor'])).stdout).toContain('NumPy could not be fetched')
  expect(JSON.stringify(server.calls)).not.toContain('No module named')

  expect((await run(['packages', 'add', 'numpy'], (await startIndex()).env)).code).toBe(0)
  expect((await run(study)).json).toMatchObject({ newCalls: 0, runs: [{ correct: 2 }, { correct: 2 }] })
})

it('verifies the candidates that NumPy cannot change, and leaves the others unscored', async () => {
  const codes = [
    fn('import numpy', 'return numpy.flip(x)'),
    fn('try: from numpy import flip', 'except ImportError: return []', 'return flip(x)'),
    fn('return __import__("num" + "py").flip(x)'),
    fn('import numpy', 'return x[::-1]'),
  ]
  const rows = codes.map((code) => ({ code, test: [{ input: [1, 2], output: [2, 1] }] }))
  const args = ['verify', write(scratch(), 'rows.jsonl', jsonLines(rows))]
  const statuses = ({ code, stdout }) => [
    code,
    ...stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).status),
  ]
  expect(statuses(await withoutNumpy().run(args))).toEqual([3, 'unscored', 'unscored', 'unscored', 'pass'])
  expect(statuses(await rulelab(args))).toEqual([0, 'pass', 'pass', 'pass', 'pass'])
})

it('judges a guess that imports NumPy only where it is there', async () => {
  const rules = write(scratch(), 'rules.jsonl', jsonLines([{ rule: 'lambda x, y, z: x < y' }]))
  const guess = 'lambda x, y, z: __import__("numpy").less(x, y)'
  const args = ['judge', '--data_path', rules, '--rule', 1, '--guess', guess, '--json']
  expect(await withoutNumpy().run(args)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('NumPy could not be fetched'),
  })
  expect((await rulelab(args)).json.verdict).toBe('correct')
})

it("keeps a bundle's verdicts, and takes back an old one that was wrong for lack of NumPy", async () => {
  const { run } = withoutNumpy()
  const { args, folder } = await scriptedStudy(() => FLIP, { rows: 6 })
  const bundle = join(folder, 'bundle.db')
  await rulelab(args)
  await rulelab(['export', '--bundle', bundle])
  for (const command of [['import', bundle], ['rescore']])
    expect(await run([...command, '--json'])).toMatchObject({ code: 0, json: { runs: [{ correct: 6 }] } })

  const old = await run(['report', 'programs', '--json', '--workspace', misreadWorkspace()])
  expect(old.json.runs).toMatchObject([{ correct: 2, trials: 4, planned: 5 }])
  expect(old.stderr).toContain('1 outdated verdict was taken back. NumPy could not be fetched')
})

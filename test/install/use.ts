import { execFileSync } from 'node:child_process'
import { chmodSync, mkdirSync, readFileSync, realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { afterThisTest, spawnRulelab } from '../support/cli.ts'
import { scratch } from '../support/files.ts'
import { fenced, scriptedStudy } from '../support/induction.ts'

export const isWindows = process.platform === 'win32'
// Root can write to a read-only folder.
const nobody = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {}

/** A folder with spaces and accents in its name, which any user may enter. */
export function awkwardFolder(name) {
  const folder = join(realpathSync(scratch()), `${name} de l'équipe ü`)
  chmodSync(dirname(folder), 0o755)
  mkdirSync(folder)
  return folder
}

export function makeReadOnly(folder) {
  if (isWindows) return
  execFileSync('chmod', ['-R', 'a-w', folder])
  afterThisTest(() => execFileSync('chmod', ['-R', 'u+w', folder]))
}

export function expectLicences(folder) {
  const read = (path) => readFileSync(join(folder, path), 'utf8')
  expect(read('LICENSE')).toContain('The Rulelab authors')
  expect(read('datasets/SCOWL-COPYRIGHT.txt')).toContain('Kevin Atkinson')
  expect(read('out/main/LICENSES.md')).toContain('## commander')
  expect(read('out/renderer/LICENSES.md')).toMatch(/Inter Project Authors[^]*## react /)
  expect(read('out/numpy/LICENSES.md')).toContain('NumPy Developers')
  expect(read('out/sandbox/LICENSES.md')).toMatch(/Mozilla Public License Version 2[^]*PYTHON SOFTWARE FOUND/)
}

/** Reaches every kind of file that ships: datasets, prompts, Python, threads, the sandbox, NumPy, the SDKs and the pages. */
export async function expectToWork({ node, launcher, env }) {
  const home = awkwardFolder('données')
  chmodSync(home, 0o777)
  const options = { node, launcher, cwd: home, env: { ...env, RULELAB_HOME: home }, ...nobody }
  const run = async (command, ...rest) => {
    const { code, stderr, json } = await spawnRulelab([...command.split(' '), ...rest, '--json'], options)
      .done
    expect(code, `rulelab ${command}\n${stderr}`).toBe(0)
    return json
  }

  const caesar = await run('induction --dataset caesar --model baseline --noise_ratio 0.2')
  expect(caesar.runs).toMatchObject([{ trials: 100, failed: 0 }])
  expect(caesar.runs[0].accuracy).toBeGreaterThan(0.9)
  const wilt = await run('wilt --model baseline --split lite --single 1')
  expect(wilt.runs).toMatchObject([{ trials: 1, correct: 1 }])
  const questions = await run('questions --model baseline --trials 1')
  expect(questions).toMatchObject({ status: 'done', runs: [{ dataset: 'starter', failed: 0 }] })

  const { folder, config, data } = await scriptedStudy(
    () => fenced('import numpy\n    return numpy.flip(x)'),
    { rows: 1 },
  )
  chmodSync(folder, 0o755)
  const remote = await run('induction --model gpt,claude --config_path', config, '--data_path', data)
  expect(remote.runs).toMatchObject([{ correct: 1 }, { correct: 1 }])

  const server = spawnRulelab(['serve', '--port', 0, '--json'], options)
  const url = new URL(JSON.parse((await server.waitFor(/^\{.*\}$/m))[0]).url)
  const [, script] = (await (await fetch(url)).text()).match(/<script[^>]* src="([^"]+)"/)
  expect((await fetch(new URL(script, url))).headers.get('content-type')).toContain('javascript')
  const studies = await fetch(new URL('/api/studies.list', url), {
    method: 'POST',
    headers: { authorization: `Bearer ${url.searchParams.get('token')}`, 'content-type': 'application/json' },
  })
  expect((await studies.json()).result.data).toHaveLength(4)
  server.child.kill()
  await server.done
}

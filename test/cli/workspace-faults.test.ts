import { chmodSync, existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { rulelab, spawnRulelab, testHome } from '../support/cli.ts'
import { scratch, write } from '../support/files.ts'
import { RIGHT, scriptedStudy } from '../support/induction.ts'
import { openLab, runSpec } from '../support/lab.ts'

/** Options that start the command line through a line of shell. */
function through(prefix) {
  const node = write(scratch(), 'node', `#!/bin/sh\n${prefix} "${process.execPath}" "$@"\n`)
  chmodSync(node, 0o755)
  return { node }
}

describe.skipIf(process.platform === 'win32')('a workspace', () => {
  it('on a full disk stops the study, and keeps every paid reply for the next start, wherever it has moved', async () => {
    const { server, args, folder } = await scriptedStudy(() => `${'Hm. '.repeat(10_000)}\n${RIGHT}`, {
      rows: 30,
    })
    const [path, moved] = [join(folder, 'small/w.db'), join(folder, 'large/w.db')]
    const full = await rulelab(
      [...args, '--concurrency', 4, '--workspace', path],
      through('ulimit -f 2000; exec'),
    )
    expect(full).toMatchObject({ code: 3, json: { status: 'stopped' } })
    expect(full.stderr).toMatch(/disk may be full.*\nReplies that it could not take are kept in/)
    expect(server.calls.length).toBeLessThan(30)

    renameSync(dirname(path), dirname(moved))
    const resumed = await rulelab(['resume', '--json', '--workspace', moved])
    expect(resumed).toMatchObject({ code: 0, json: { runs: [{ correct: 30 }] } })
    expect(resumed.stderr).toContain('Took in the paid replies')
    expect(server.calls).toHaveLength(30)
    expect(readdirSync(testHome())).toEqual([])
  })

  it('that is read-only or damaged is refused before any call, and a read-only one can still be read', async () => {
    const { server, args, folder } = await scriptedStudy(() => RIGHT)
    const path = join(folder, 'archive/w.db')
    const at = ['--workspace', path]
    const { json } = await rulelab([...args, ...at])
    const bytes = readFileSync(path)
    const wider = [...args, '--repeats', 2, ...at]

    // Root writes to any file, until it gives that right up.
    const user = through(process.getuid() === 0 ? 'exec setpriv --bounding-set=-dac_override' : 'exec')
    for (const locked of [path, dirname(path)]) {
      chmodSync(locked, 0o555)
      const [study, report, exported] = await Promise.all([
        rulelab(wider, user),
        rulelab(['report', '--json', ...at], user),
        rulelab(['export', '--out', join(folder, 'out'), ...at], user),
      ]).finally(() => chmodSync(locked, 0o755))
      expect(study).toMatchObject({ code: 2, stderr: expect.stringContaining(`${path} is read-only`) })
      expect(report.json.runs).toEqual(json.runs)
      expect([exported.code, existsSync(join(folder, 'out/trials.csv'))]).toEqual([0, true])
      expect(readdirSync(dirname(path))).toEqual(['w.db'])
    }

    for (const damaged of [Buffer.from(bytes).fill(7, 0, 50), Buffer.from(bytes).fill(7, 20_000)]) {
      writeFileSync(path, damaged)
      expect(await rulelab(wider)).toMatchObject({
        code: 2,
        stderr: expect.stringMatching(/w\.db is .*damaged/),
      })
      expect(readFileSync(path).equals(damaged)).toBe(true)
    }
    expect(server.calls).toHaveLength(4)
  })
})

it('turns a second process away from a study, and lets the first finish', async () => {
  const [asked, gate] = [Promise.withResolvers(), Promise.withResolvers()]
  const { server, args } = await scriptedStudy(() => (asked.resolve(), gate.promise))
  const first = spawnRulelab(args)
  await asked.promise
  for (const second of await Promise.all([rulelab(args), rulelab(['resume'])]))
    expect(second).toMatchObject({ code: 2, stderr: expect.stringContaining('is already running') })
  gate.resolve(RIGHT)
  expect(await first.done).toMatchObject({ code: 0, json: { runs: [{ correct: 4 }] } })
  expect(server.calls).toHaveLength(4)
})

it('keeps the replies that land while another program holds the lock, even with no data folder to put them in', async () => {
  vi.stubEnv('RULELAB_HOME', write(scratch(), 'not-a-folder', ''))
  onTestFinished(() => void vi.unstubAllEnvs())
  const lab = openLab()
  lab.workspace.get('PRAGMA busy_timeout = 10')
  const other = new DatabaseSync(lab.path)
  const { server, spec } = await scriptedStudy(({ index }) => {
    if (index === 0) other.exec('BEGIN IMMEDIATE')
    return RIGHT
  })
  const { message } = await runSpec(lab, spec)
  expect(message).toMatch(/is locked by another program.*\nReplies that it could not take are kept in/)
  other.close()
  expect(await runSpec(lab, spec)).toMatchObject({ status: 'done' })
  expect(server.calls).toHaveLength(4)
})

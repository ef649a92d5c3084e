import '../../src/api/router.ts'
import { spawnSync } from 'node:child_process'
import { existsSync, globSync, linkSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { estimateSpec } from '../../src/engine/plan/estimate.ts'
import { batchFileKind } from '../../src/engine/run/batches/by-hand.ts'
import { importFiles } from '../../src/engine/transfer/import.ts'
import { writeFiles as writeDatasets } from '../../src/files/dataset-files.ts'
import { writeFiles } from '../../src/files/output-files.ts'
import { readText } from '../../src/files/text-file.ts'
import { WorkspaceCopy } from '../../src/store/copy.ts'
import { takeLease } from '../../src/store/lease.ts'
import { Workspace } from '../../src/store/workspace.ts'
import { CHANNELS } from '../../src/workbench/bridge.ts'
import { startServer } from '../support/browser.ts'
import { rulelab } from '../support/cli.ts'
import { startMain } from '../support/electron.ts'
import { root, scratch } from '../support/files.ts'
import { RIGHT, scriptedStudy } from '../support/induction.ts'
import { openLab } from '../support/lab.ts'

/** Whether another process finds each database locked. */
function areLocked(...paths) {
  const script = `console.log(JSON.stringify(process.argv.slice(1).map((path) => {
    try { new (require('node:sqlite').DatabaseSync)(path).exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE') }
    catch (error) { return error.message === 'database is locked' }
    return false })))`
  return JSON.parse(spawnSync(process.execPath, ['-e', script, ...paths], { cwd: root }).stdout)
}

/** Each file under its own name, a symbolic link and a hard link. */
function namesOf(paths) {
  const folder = scratch()
  return paths.flatMap((path, i) => {
    const [soft, hard] = ['soft', 'hard'].map((kind) => join(folder, `${kind}${i}.jsonl`))
    symlinkSync(path, soft)
    linkSync(path, hard)
    return [path, soft, hard]
  })
}

const studyOf = (path) => ({ benchmark: 'induction', model: 'baseline', data_path: path })

function leasedLab() {
  const lab = openLab()
  const lease = takeLease(lab.workspace, 'a-study')
  onTestFinished(() => lease.release())
  return { lab, lease: globSync(`${lab.path}-lease-*`)[0] }
}

async function call({ url, token }, procedure, input?) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
  const body = JSON.stringify(input)
  const response = await fetch(new URL(`/api/${procedure}`, url), { method: 'POST', headers, body })
  const { result, error } = await response.json()
  return result?.data ?? error?.message
}

describe.skipIf(process.platform === 'win32')('an open workspace', () => {
  it('keeps its paid replies through an import of its folder, another command and a kill', async () => {
    const { server, spec } = await scriptedStudy(() => RIGHT, { rows: 10 })
    const workspace = join(scratch(), 'w.db')
    const app = await startServer({ workspace })
    const imported = await call(app, 'studies.import', { paths: [dirname(workspace)], scoring: 'standard' })
    expect(imported).toContain('nothing here to import')
    expect((await rulelab(['list', '--workspace', workspace])).code).toBe(0)
    await call(app, 'newStudy.start', { spec })
    await expect
      .poll(async () => (await call(app, 'studies.list'))[0]?.status, { timeout: 60_000 })
      .toBe('done')
    app.child.kill('SIGKILL')
    await app.done

    expect(server.calls).toHaveLength(10)
    expect(openLab(workspace).workspace.all('SELECT 1 FROM calls')).toHaveLength(10)
  })

  it('is opened by no reader, in any thread and under any name', async () => {
    const { lab, lease } = leasedLab()
    const names = namesOf([lab.path, `${lab.path}-wal`, `${lab.path}-shm`, lease])
    for (const path of names) {
      expect(() => readText(path), path).toThrow('is the open workspace')
      expect(batchFileKind(path)).toBeUndefined()
      await expect(lab.threads.run(estimateSpec, lab.path, studyOf(path)), path).rejects.toThrow(
        'is the open workspace',
      )
    }
    for (const path of names.slice(0, 2)) WorkspaceCopy.of(path).close()
    for (const path of names.slice(2))
      expect(() => WorkspaceCopy.of(path), path).toThrow(/is the open workspace|has a second name/)
    const paths = [dirname(lab.path), dirname(names[1])]
    await expect(lab.threads.run(importFiles, lab.path, { paths, scoring: 'standard' })).rejects.toThrow(
      'nothing here to import',
    )
    expect(areLocked(lab.path, lease)).toEqual([true, true])
  })

  it('is known after its folder has moved, and is a file like any other once closed', async () => {
    const folder = scratch()
    const workspace = new Workspace(join(folder, 'old/w.db'))
    const lease = takeLease(workspace, 'a-study')
    renameSync(join(folder, 'old'), join(folder, 'new'))
    const paths = globSync(join(folder, 'new/*'))
    expect(paths).toHaveLength(4)
    for (const path of paths) expect(() => readText(path), path).toThrow('is the open workspace')
    lease.release()
    workspace.close()
    expect(() => readText(join(folder, 'new/w.db'))).toThrow('not a text file')
  })

  it('is not served as a page', async () => {
    const workspace = join(scratch(), 'w.db')
    const app = await startServer({ workspace })
    const link = join(root, `out/renderer/link-${process.pid}.db`)
    symlinkSync(workspace, link)
    onTestFinished(() => rmSync(link))
    expect((await fetch(new URL(basename(link), app.url))).status).toBe(404)
    expect(areLocked(workspace)).toEqual([true])
  })

  it('is not written over by an export, whichever process has it open', async () => {
    const theirs = join(scratch(), 'w.db')
    const app = await startServer({ workspace: theirs })
    const { lab, lease } = leasedLab()
    const windows = join(scratch(), 'w.db')
    const { invoke, desktop } = await startMain({ workspace: windows })
    const save = (path) => {
      desktop.choices.push([path])
      return invoke(CHANNELS.saveFile, { suggestedName: 'a.csv', content: 'a,b' })
    }
    const [log, softLog, hardLog] = namesOf([`${theirs}-wal`])
    const others = [...namesOf([theirs]), log, softLog, `${theirs}-journal`]
    for (const path of [...namesOf([lab.path, lease]), ...others]) {
      const file = { name: basename(path), kind: 'derived', lines: () => ['a,b'] } as const
      expect(() => writeFiles(dirname(path), [file], () => {}), path).toThrow('would destroy')
      expect(() => writeDatasets([{ path, text: 'a,b' }]), path).toThrow('would destroy')
    }
    for (const path of [...namesOf([windows, `${windows}-shm`]), ...others]) {
      expect(await save(path), path).toBe(false)
      expect(desktop.dialogs.at(-2).detail).toContain('would destroy. Choose another place.')
    }
    const before = readFileSync(log)
    expect(await save(hardLog)).toBe(true)
    expect([readText(hardLog), readFileSync(log).equals(before)]).toEqual(['a,b', true])
    expect(await call(app, 'studies.list')).toEqual([])
    expect(areLocked(lab.path, lease, windows, theirs)).toEqual([true, true, true, true])
  })

  it('is opened through a symbolic link, but not through a hard link, nor by its lease', async () => {
    const { lab, lease } = leasedLab()
    const [own, soft, hard] = namesOf([lab.path])
    for (const path of [own, soft]) new Workspace(path).close()
    expect(() => new Workspace(hard)).toThrow('has a second name')
    expect(() => new Workspace(lease)).toThrow('is a log or a lock')
    expect(await rulelab(['list', '--workspace', hard])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('has a second name'),
    })
    expect(existsSync(`${hard}-wal`)).toBe(false)
    expect(areLocked(lab.path, lease)).toEqual([true, true])
  })
})

/** These open no file's content, and put no file in another's place. */
const HARMLESS =
  /^(?:type .*|constants|(?:access|chmod|exists|l?stat|statfs|mkdir|mkdtemp|readdir|realpath|rm|rmdir)(?:Sync)?)$/
const MAY_OPEN_FILES = [
  'src/base/disk.ts',
  // Only files that are installed with Rulelab.
  'src/cli/server/electron-binary.ts',
  'src/benchmarks/induction/generators/list-concepts.ts',
  'src/benchmarks/questions/words/dictionary.ts',
  'src/benchmarks/wilt/oracle.ts',
  'src/sandbox/locate.ts',
  // Only in a temporary folder of its own.
  'src/cli/server/uploads.ts',
  // In a process that has no workspace.
  'src/sandbox/worker/main.ts',
  'src/sandbox/worker/realm.ts',
]

it('leaves the opening of files to src/base/disk.ts', () => {
  const opensFiles = (path) =>
    [
      ...readFileSync(join(root, path), 'utf8').matchAll(
        /(?:\{([^{}]*)\} from )?'(?:node:)?fs(?:\/promises)?'/g,
      ),
    ]
      .flatMap(([, names = '*']) => names.split(',').map((name) => name.trim()))
      .some((name) => name && !HARMLESS.test(name))
  const sources = globSync('src/**/*.{ts,tsx}', { cwd: root }).map((path) => path.replaceAll('\\', '/'))
  expect(sources.filter(opensFiles).toSorted()).toEqual(MAY_OPEN_FILES.toSorted())
})

import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { inflateSync } from 'node:zlib'
import { expect, it, vi } from 'vitest'
import { estimateResume, estimateSpec } from '../../../src/engine/plan/estimate.ts'
import { resumeStudy } from '../../../src/engine/run/start.ts'
import { writeBundle } from '../../../src/engine/transfer/bundle.ts'
import { exportFiles } from '../../../src/engine/transfer/export.ts'
import { importFiles } from '../../../src/engine/transfer/import.ts'
import { writeReport } from '../../../src/engine/transfer/report.ts'
import { inspected } from '../../../src/models/flaws.ts'
import { spentBy } from '../../../src/store/ledger.ts'
import { shareableName, shareableRemark, shareableReply } from '../../../src/store/shareable.ts'
import { findStudy } from '../../../src/store/studies.ts'
import { Workspace } from '../../../src/store/workspace.ts'
import { scratch, write } from '../../support/files.ts'
import { readPrompt, RIGHT, scriptedStudy } from '../../support/induction.ts'
import { finish, openLab, runSpec } from '../../support/lab.ts'
import { failure } from '../../support/model-server.ts'

const extra_body = {
  top_k: 17,
  user: 'someone@example.org',
  reasoning: { effort: 'low', token: 'sk-nested' },
  metadata: { api_key: `sk-in-body-${'x'.repeat(300)}` },
}

const exported = (workspace) =>
  exportFiles(workspace, findStudy(workspace))
    .flatMap((file) => [...file.lines()])
    .join()

/** A study whose last item fails until the fault is mended, and its bundle. */
async function bundled(more = {}) {
  const fault = { isMended: false }
  const scripted = await scriptedStudy(
    ({ prompt }) =>
      readPrompt(prompt).row === 3 && !fault.isMended
        ? failure(400, 'Blocked for org-Private42')
        : { text: RIGHT, usage: { input: 600, output: 100 } },
    { entry: { extra_body, model: '/home/someone/my models/tiny.gguf', price: { input: 0, output: 10 } } },
  )
  const lab = openLab()
  const spec = { ...scripted.spec, ...more }
  await runSpec(lab, spec)
  lab.workspace.run(`UPDATE trials SET remarks = '["answered by /home/someone/other.gguf"]'`)
  const [study, bundle] = [findStudy(lab.workspace), join(scratch(), 'study.db')]
  writeBundle(lab.workspace, study, bundle)
  fault.isMended = true
  const elsewhere = openLab()
  await importFiles(elsewhere.path, { paths: [bundle] })
  return { ...scripted, spec, lab, study, bundle, elsewhere }
}

it('keeps addresses, paths, errors and the private part of extra_body out of all that is shared', async () => {
  const { lab, study, bundle, folder, elsewhere } = await bundled({ output_path: scratch() })
  const texts = elsewhere.workspace.all<{ content: Buffer }>('SELECT content FROM texts WHERE part = 0')
  const report = await writeReport(lab, study, 'html')
  const shared = {
    bundle: readFileSync(bundle, 'latin1') + texts.map(({ content }) => inflateSync(content)).join(),
    files: exportFiles(lab.workspace, study)
      .flatMap((file) => [file.name, ...file.lines()])
      .join(),
    report,
  }
  for (const [where, text] of Object.entries(shared))
    for (const secret of [
      '127.0.0.1',
      'someone',
      'sk-nested',
      'sk-in-body',
      'Private42',
      folder,
      study.spec.output_path,
    ])
      expect(text.includes(secret), `${secret} in the ${where}`).toBe(false)
  for (const kept of ['"top_k":17', '"effort":"low"', 'tiny.gguf']) expect(shared.bundle).toContain(kept)
  for (const { workspace } of [lab, elsewhere])
    expect(exported(workspace)).toContain(`The server answered 400. The error's text is not shared.`)
  expect(report).toContain('the server named the file other.gguf')
  expect(await writeReport(elsewhere, findStudy(elsewhere.workspace), 'md')).toBe(
    await writeReport(lab, study, 'md'),
  )
})

it.each(['the same command', 'a resume'])(
  'goes on from a bundle by %s, and pays for no stored call',
  async (way) => {
    const { spec, config, elsewhere } = await bundled({ mode: 'sc', samples: 2, fresh: true })
    const { workspace, path } = elsewhere
    // Their calls alone must be enough.
    workspace.run('DELETE FROM trials WHERE ordinal = 0')
    const [study, limits] = [findStudy(workspace), { config_path: config }]
    expect(spentBy(workspace, study.id).paid).toBe(0.006)
    expect((await estimateResume(workspace, study, limits)).calls).toEqual([2, 2])
    expect((await estimateSpec(path, { ...spec, fresh: false, limit: 3 })).calls).toEqual([0, 0])
    const result =
      way === 'a resume'
        ? await finish(elsewhere, await resumeStudy(elsewhere, study, limits, () => {}))
        : await runSpec(elsewhere, spec)
    expect(result).toMatchObject({ study: study.id, status: 'done', newCalls: 2, spent: { paid: 0.008 } })
    expect(workspace.all('SELECT id FROM runs')).toHaveLength(1)
  },
)

it('brings the paid calls of trials that were stopped halfway', async () => {
  const entry = { extra_body, max_tokens: 100, price: { input: 0, output: 100 } }
  const { spec, config, server } = await scriptedStudy(
    () => ({ text: RIGHT, usage: { input: 600, output: 100 } }),
    { entry },
  )
  const [lab, elsewhere, bundle] = [openLab(), openLab(), join(scratch(), 'study.db')]
  expect(await runSpec(lab, { ...spec, mode: 'sc', samples: 3, budget: 0.02 })).toMatchObject({
    scored: 0,
    newCalls: 2,
  })
  writeBundle(lab.workspace, findStudy(lab.workspace), bundle)
  expect(readFileSync(bundle, 'latin1')).not.toContain('sk-nested')
  await importFiles(elsewhere.path, { paths: [bundle] })
  const limits = { config_path: config, budget: 1 }
  await finish(elsewhere, await resumeStudy(elsewhere, findStudy(elsewhere.workspace), limits, () => {}))
  expect(server.calls).toHaveLength(4 * 3)
})

it('sends nothing for a bundle whose extra_body is not the configured one, and loses nothing to a bundle', async () => {
  const { lab, study, bundle, config, elsewhere } = await bundled()
  const config_path = write(
    scratch(),
    'other.json',
    readFileSync(config, 'utf8').replace('sk-nested', 'sk-other'),
  )
  await expect(
    resumeStudy(elsewhere, findStudy(elsewhere.workspace), { config_path }, () => {}),
  ).rejects.toThrow('withholds a part of the extra_body')
  await importFiles(lab.path, { paths: [bundle] })
  await importFiles(elsewhere.path, { paths: [lab.path] })
  for (const { workspace } of [lab, elsewhere]) {
    expect(workspace.all('SELECT sampling FROM runs')).toEqual([
      { sampling: expect.stringContaining('sk-nested') },
    ])
    expect(spentBy(workspace, study.id).paid).toBe(0.003)
  }
})

it('leaves no file where the disk fills up, and gives a bundle its name last', async () => {
  const { lab, study } = await bundled()
  const folder = scratch()
  const path = join(folder, 'study.db')
  // oxlint-disable-next-line typescript/unbound-method -- it is called on its workspace
  const { run } = Workspace.prototype
  const spy = vi.spyOn(Workspace.prototype, 'run').mockImplementation(function (sql, ...parameters) {
    run.call(this, sql, ...parameters)
    if (!sql.startsWith('VACUUM')) return
    expect(existsSync(path)).toBe(false)
    throw Object.assign(new Error('database or disk is full'), { errcode: 13 })
  })
  expect(() => writeBundle(lab.workspace, study, path)).toThrow('study.db was not written')
  spy.mockRestore()
  expect(readdirSync(folder)).toEqual([])
})

it('takes the folders out of a name, keeps two files of one name apart, and leaves other names alone', () => {
  const paths = ['/a/b/m.gguf', '/a/c d/m.gguf', 'C:\\Users\\a\\m.gguf', '~/a/m.gguf'].map(shareableName)
  expect(new Set(paths).size).toBe(4)
  for (const name of paths) expect(name).toMatch(/^\w{6}-m\.gguf$/)
  expect(shareableName('llamacpp//a/b/m.gguf on caesar')).toMatch(/^llamacpp\/\w{6}-m\.gguf on caesar$/)
  for (const name of ['openrouter/meta/llama-3', 'a / b / c', 'noise, shard 1/3', ...paths])
    expect(shareableName(name)).toBe(name)
})

it('shares no word of an error that a release stored, which has no code', async () => {
  const { lab } = await bundled()
  lab.workspace.run(
    `UPDATE trials SET failure = 'm: http://lab.example answered 401: Private42' WHERE failure IS NOT NULL`,
  )
  expect(exported(lab.workspace)).toContain("The trial failed. The error's text is not shared.")
  expect(exported(lab.workspace)).not.toMatch(/lab\.example|Private42/)
})

it.each(['some one/models/m', 'C:\\some one\\m', '../someone/m', '~/m', 'someone/m.gguf'])(
  'shares no folder of a model that a server names %s, now or in a release',
  (path) => {
    const file = path.endsWith('.gguf') ? 'm.gguf' : 'm'
    const reply = inspected('asked', { messages: [] }, { text: 'A', finish: 'stop', answeredBy: path })
    expect(shareableReply(reply)).toMatchObject({ answeredBy: file, adaptations: [`answered by ${file}`] })
    const shared = shareableRemark(`answered by ${path}`)
    expect([shared, shareableRemark(shared)]).toEqual(Array(2).fill(`the server named the file ${file}`))
    expect(shareableRemark('answered by meta/m')).toBe('answered by meta/m')
  },
)

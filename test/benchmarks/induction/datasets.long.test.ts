import { cpSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { rulelab } from '../../support/cli.ts'
import { hasPublicData, jsonLines, publicData, root, scratch, write } from '../../support/files.ts'

const datasets = (...args) => rulelab(['datasets', ...args, '--json'])
const namesOf = async () => (await datasets('list')).json.datasets.map(({ name }) => name)
const bundled = (file) => readFileSync(join(root, 'datasets', file), 'utf8')
const rowsOf = (file) =>
  bundled(file)
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
const caesar = rowsOf('crypto/caesar.jsonl').slice(0, 3)
const LISTS = 'list_functions/list_functions.jsonl'

describe('datasets generate', () => {
  it('writes the bundled list concepts again from seed 0', async () => {
    const out = scratch()
    await datasets('generate', 'list_functions', '--out', out)
    expect(readFileSync(join(out, LISTS), 'utf8')).toBe(bundled(LISTS))
    const levels = Object.groupBy(rowsOf(LISTS), ({ difficulty }) => difficulty)
    expect([levels.easy.length, levels.medium.length, levels.hard.length]).toEqual([125, 75, 50])
  })

  it('keeps a fresh draw under a name that a study can use', async () => {
    const { json } = await datasets('generate', 'base7', '--seed', 5, '--size', 2)
    expect(json.datasets).toMatchObject([{ name: 'base7-seed5-2rows', rows: 2, status: 'added' }])
    const study = await rulelab([
      'induction',
      '--model',
      'baseline',
      '--dataset',
      'base7-seed5-2rows',
      '--json',
    ])
    expect(study.json.runs).toMatchObject([{ trials: 2, correct: 2, datasetOrigin: 'added' }])
  })

  it('does not overwrite a file of other rows unless told to', async () => {
    const out = scratch()
    const path = write(out, 'crypto/caesar.jsonl', 'mine')
    expect((await datasets('generate', 'caesar', '--out', out)).stderr).toMatch(/--replace/)
    expect(readFileSync(path, 'utf8')).toBe('mine')
  })
})

describe('datasets add', () => {
  it('adds a file once however it was saved, refuses other rows under its name, and removes it', async () => {
    const add = (text, ...flags) => datasets('add', write(scratch(), 'my set.jsonl', text), ...flags)
    expect((await add(jsonLines(caesar))).json.datasets).toMatchObject([
      { name: 'my-set', task: 'crypto', status: 'added' },
    ])
    const utf16 = Buffer.from(`\uFEFF${JSON.stringify(caesar, null, 2).replaceAll('\n', '\r\n')}`, 'utf16le')
    expect((await add(utf16)).json.datasets[0].status).toBe('unchanged')
    expect((await add(jsonLines(caesar.slice(1)))).stderr).toMatch(/A different dataset is called "my-set"/)
    expect((await add(jsonLines(caesar.slice(1)), '--replace')).json.datasets[0].rows).toBe(2)
    await datasets('remove', 'my-set')
    expect(await namesOf()).not.toContain('my-set')
  })

  it('fetches an address, and names what is wrong with one that holds no dataset', async () => {
    const asked = []
    const server = createServer(({ url }, response) => {
      asked.push(url)
      if (url === '/page') response.setHeader('content-type', 'text/html')
      response.writeHead(url === '/gone' ? 404 : 200).end(jsonLines(caesar))
    })
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
    onTestFinished(() => server.close())
    const base = `http://127.0.0.1:${server.address().port}`
    expect((await datasets('add', `${base}/far.jsonl?raw=1`)).json.datasets).toMatchObject([
      { name: 'far', rows: 3 },
    ])
    expect(asked).toEqual(['/far.jsonl?raw=1'])
    expect((await datasets('add', `${base}/gone`)).stderr).toMatch(/answered 404/)
    expect((await datasets('add', `${base}/page`)).stderr).toMatch(/is a web page/)
    expect((await datasets('add', 'published', '--from', base)).stderr).toMatch(/SHA-256 differs/)
  })

  it.skipIf(!hasPublicData)('adds none of the published files when one was changed', async () => {
    const from = join(scratch(), 'copy')
    cpSync(publicData('rule-induction'), from, {
      recursive: true,
      filter: (path) => !path.endsWith('keyboard.jsonl'),
    })
    expect((await datasets('add', 'published', '--from', from)).code).toBe(2)
    expect(await namesOf()).not.toContain('published/base7')
  })
})

describe('datasets audit', () => {
  it('finds no fault in the bundled files, whose 250 concepts all behave differently', async () => {
    const { audits } = (await datasets('audit')).json
    expect(audits.flatMap(({ findings, notices }) => [...findings, ...notices])).toEqual([])
    expect(audits.map(({ behaviours }) => behaviours)).toEqual([...Array(8).fill(null), 250])
  })

  it('finds planted faults, each with its line', async () => {
    const rows = structuredClone(caesar)
    rows[0].train.noise[0] = rows[0].train.ood.pop()
    rows[1].test[0] = rows[1].train.normal[0]
    rows[2].test[1].output = 'wrong'
    const [{ findings }] = (await datasets('audit', write(scratch(), 'a.jsonl', jsonLines(rows)))).json.audits
    expect(findings.map(({ line, kind }) => [line, kind])).toEqual([
      [1, 'right-noise'],
      [2, 'overlap'],
      [3, 'contradiction'],
    ])
  })

  it.skipIf(!hasPublicData)('finds the known faults of the published files', async () => {
    await datasets('add', 'published', '--from', publicData('rule-induction'))
    const { audits } = (await datasets('audit', 'published')).json
    const total = (kind) => audits.reduce((sum, { counts }) => sum + counts[kind], 0)
    const of = (name) => audits.find((audit) => audit.name === `published/${name}`)
    expect(total('right-noise')).toBe(7)
    expect(of('caesar').counts['other-key']).toBe(84)
    expect(of('keyboard').counts.undetermined).toBe(94)
    expect(of('list_functions').behaviours).toBe(220)
    expect([total('repeated-input'), total('overlap'), total('contradiction')]).toEqual([9, 2, 0])
  })
})

import { mkdirSync, readFileSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { beforeEach, expect, it, vi } from 'vitest'
import '../../../src/benchmarks/index.ts'
import { readUploadedStudy } from '../../../src/engine/plan/uploaded-study.ts'
import { testHome } from '../../support/cli.ts'
import { scratch, write } from '../../support/files.ts'

beforeEach(() => {
  vi.stubEnv('RULELAB_HOME', testHome())
  return () => vi.unstubAllEnvs()
})

function folder(name, files) {
  const path = join(scratch(), name)
  mkdirSync(path)
  for (const [file, text] of Object.entries(files)) write(path, file, text)
  return path
}

const textOf = (path) => readFileSync(path, 'utf8')

it('asks for what a study file names, and keeps it when the uploads go', () => {
  const here = write(scratch(), 'here.csv', '')
  const path = write(
    scratch(),
    'study.yaml',
    `data_path: [../data/q.csv, ${here}]\nmode: base, vote.py\nprompts: prompts\\terse\noutput_path: results\n`,
  )
  expect(readUploadedStudy(path, []).missing).toEqual([
    join('..', 'data', 'q.csv'),
    'vote.py',
    join('prompts', 'terse'),
  ])

  const beside = [
    write(scratch(), 'q.csv', 'rows'),
    write(scratch(), 'vote.py', 'code'),
    folder('terse', { 'system.txt': 'brief' }),
  ]
  const { spec, missing } = readUploadedStudy(path, beside)
  for (const upload of beside) rmSync(upload, { recursive: true })
  expect(missing).toEqual([])
  expect([spec.data_path[0], spec.mode[1], join(spec.prompts, 'system.txt')].map(textOf)).toEqual([
    'rows',
    'code',
    'brief',
  ])
  expect([spec.data_path[1], spec.mode[0], spec.output_path]).toEqual([here, 'base', resolve('results')])
})

it('takes no one upload for two files of the same name', () => {
  const path = write(scratch(), 'study.yaml', 'data_path: [a/q.csv, b/q.csv]\n')
  const one = write(scratch(), 'q.csv', 'which?')
  expect(readUploadedStudy(path, [one]).missing).toHaveLength(2)
  const { spec } = readUploadedStudy(path, [
    one,
    folder('a', { 'q.csv': 'A' }),
    folder('b', { 'q.csv': 'B' }),
  ])
  expect(spec.data_path.map(textOf)).toEqual(['A', 'B'])
})

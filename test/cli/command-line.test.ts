import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { createProgram } from '../../src/cli/program.ts'
import { csvRows, rulelab } from '../support/cli.ts'
import { root, scratch } from '../support/files.ts'
import { RIGHT, scriptedStudy } from '../support/induction.ts'

const textOf = (page) => readFileSync(join(root, page), 'utf8')
const quotedIn = (text) => Array.from(text.matchAll(/`(\w+)`/g), ([, name]) => name)

const flagsOf = (command) => [
  ...command.options.map(({ long }) => long),
  ...command.commands.flatMap(flagsOf),
]

const namesIn = (value) =>
  value === null || typeof value !== 'object'
    ? []
    : Object.entries(value).flatMap(([name, member]) => [name, ...namesIn(member)])

it('takes every flag that the manual gives it', () => {
  const plain = (flag) => flag.replaceAll('_', '-')
  const taken = [...flagsOf(createProgram()), '--help'].map(plain)
  const lines = globSync(['README.md', 'docs/*.md'], {
    cwd: root,
    exclude: ['docs/architecture.md'],
  }).flatMap(
    (page) =>
      textOf(page)
        .replaceAll('\\\n', '')
        .match(/\brulelab [a-z][^`|\n]*/g) ?? [],
  )
  const shown = lines.flatMap((line) => line.match(/(?<= )--[a-z][\w-]*/g) ?? [])
  expect(shown.length).toBeGreaterThan(50)
  expect(shown.filter((flag) => !taken.includes(plain(flag)))).toEqual([])
})

/** The manual gives these for cases that this study is not. Their own tests hold them. */
const OF_OTHER_CASES = 'warnings missingModules kept remarks swap reply answer shard'.split(' ')
const OTHER_COLUMNS = 'method_version OPTIONS notes'.split(' ')

it('prints the JSON fields and CSV columns that the manual names', async () => {
  const { args } = await scriptedStudy(() => RIGHT, {
    rows: 2,
    entry: { price: { input: 1, output: 1 } },
  })
  const folder = scratch()
  const fields = new Set()
  const json = async (...command) => {
    const { stdout, stderr, code } = await rulelab([...command, '--json'])
    expect(code, stderr).toBe(0)
    for (const name of namesIn(JSON.parse(stdout))) fields.add(name)
    return JSON.parse(stdout)
  }
  const columns = new Set()
  const exported = async (out) => {
    await json('export', '--out', out)
    for (const name of Object.keys(csvRows(readFileSync(join(out, 'trials.csv'), 'utf8'))[0]))
      columns.add(name)
  }

  const grid = [...args, '--mode', 'srr', '--noise_ratio', '0,0.1', '--repeats', 2]
  await json(...grid, '--dry-run')
  await json(...args, '--repeats', 2, '--dry-run')
  const { runs } = await json(...grid)
  await exported(folder)
  await json('report')
  await json('rescore', '--scoring', 'reference')
  await json('compare', runs[0].id, runs[1].id)
  await json('import', folder)
  await json(...args, '--seed', 1, '--do_batch', 1, '--output_path', scratch())
  await json('wilt', '--model', 'baseline', '--split', 'full', '--single', 1, '--max_tests', 2)
  await exported(scratch())
  await json('questions', '--model', 'baseline', '--limit', 1)
  await exported(scratch())
  await json('judge', '--rule', 2, '--guess', 'lambda x, y, z: x <= y <= z')

  const output = /^## Output$([^]*?)^## /m.exec(textOf('docs/cli.md'))[1]
  const example = namesIn(JSON.parse(/```json([^]*?)```/.exec(output)[1])).filter((name) => name !== '0')
  const commands = createProgram().commands.map((command) => command.name())
  const named = [...example, ...quotedIn(output.replace(/^\|([^|]*)\|.*/gm, '$1'))]
  expect(named.filter((name) => ![...fields, ...commands, 'null', ...OF_OTHER_CASES].includes(name))).toEqual(
    [],
  )

  const table = /^### trials.csv$([^]*?)^### /m
    .exec(textOf('docs/measures.md'))[1]
    .match(/^\|.*/gm)
    .join('\n')
  const listed = quotedIn(table.replace(/^\|([^|]*)\|.*/gm, '$1'))
  expect(listed.length).toBeGreaterThan(20)
  expect(listed.filter((name) => !columns.has(name) && !OTHER_COLUMNS.includes(name))).toEqual([])
})

import { copyFileSync, existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, it, onTestFinished } from 'vitest'
import { Random } from '../../src/base/random.ts'
import { removeStudy } from '../../src/engine/transfer/remove.ts'
import { pack, PACKED, packOldRows, unpack } from '../../src/store/texts.ts'
import { Workspace } from '../../src/store/workspace.ts'
import { fixture, scratch } from '../support/files.ts'
import { openLab, runSpec } from '../support/lab.ts'
import { guess, scriptedGames, test } from '../support/wilt.ts'

it('gives back any JSON to the byte', () => {
  const { workspace } = openLab()
  const piece = fc.constantFrom(
    '</think>',
    '|>',
    '\n',
    ' ',
    '\\',
    '\\n',
    '"',
    '\x01',
    `\x01${'a'.repeat(22)}\x02`,
    '😀',
    '\ud83d',
    '$&',
    'x'.repeat(300),
    ' '.repeat(300),
  )
  const text = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(''))
  const json = fc
    .array(fc.oneof(text, fc.dictionary(text, text), fc.jsonValue()))
    .map((value) => JSON.stringify(value))
  fc.assert(
    fc.property(json, (whole) => {
      expect(unpack(workspace, pack(workspace, whole))).toBe(whole)
    }),
    { seed: 1, numRuns: 500 },
  )
})

it('stores each turn of a game once, though every later call quotes it, and purges it with its last study', async () => {
  const random = new Random('turns')
  const noise = () => Array.from({ length: 5000 }, () => random.pick('abcdefgh '.split(''))).join('')
  const { config } = await scriptedGames(
    ({ turn }) => `<think>${noise()}</think>\n${noise()}\n${turn < 12 ? test(turn, 2, 3) : guess('x < y')}\n`,
  )
  const lab = openLab()
  const spec = { benchmark: 'wilt', model: 'gpt', config_path: config, single: 1 }
  const bytes = () => lab.workspace.get('SELECT total(length(content)) AS bytes FROM texts').bytes
  const first = await runSpec(lab, spec)
  const ofOne = bytes()
  // Nine signs take 0.4 bytes each, however they are compressed.
  expect(ofOne / 120_000).toBeLessThan(0.55)

  const second = await runSpec(lab, { ...spec, fresh: true })
  removeStudy(lab.workspace, second.study, true)
  expect(bytes()).toBe(ofOne)
  removeStudy(lab.workspace, first.study, true)
  expect(bytes()).toBe(0)
})

const contentsOf = (workspace) =>
  Object.entries(PACKED).flatMap(([table, columns]) =>
    workspace
      .all(`SELECT ${columns.join()} FROM ${table}`)
      .flatMap((row) => Object.values(row).map((text) => unpack(workspace, text))),
  )

const unpackedRows = (workspace) =>
  workspace.get(
    `SELECT (SELECT count(*) FROM calls WHERE max(length(request), length(reply)) > 1024) +
            (SELECT count(*) FROM transcripts WHERE max(length(drawn), length(answer)) > 1024) AS n`,
  ).n

/** A workspace of format 1, and what it holds once it has the present tables but is not yet packed. */
function formatOne() {
  const [path, other] = ['workspace.db', 'other.db'].map((name) => join(scratch(), name))
  for (const copy of [path, other]) copyFileSync(fixture('workspaces/format-1.db'), copy)
  const unpacked = new Workspace(other, { isTemporary: true })
  onTestFinished(() => unpacked.close())
  expect(unpackedRows(unpacked)).toBeGreaterThan(0)
  return { path, unpacked, before: contentsOf(unpacked) }
}

it("packs format 1's rows whole as it opens, and gives the room back", () => {
  const { path, before } = formatOne()
  const size = statSync(path).size
  const { workspace } = openLab(path)
  expect(existsSync(`${path}.format-1.backup`)).toBe(true)
  expect([contentsOf(workspace), unpackedRows(workspace)]).toEqual([before, 0])
  expect(statSync(path).size).toBeLessThan(size)
})

it('goes on with a packing that was left half done', () => {
  const { unpacked, before } = formatOne()
  const left = unpackedRows(unpacked)
  unpacked.run(
    "CREATE TEMP TRIGGER killed BEFORE UPDATE ON transcripts BEGIN SELECT raise(ABORT, 'killed'); END",
  )
  expect(() => packOldRows(unpacked)).toThrow('killed')
  expect(unpackedRows(unpacked)).toBeGreaterThan(0)
  expect(unpackedRows(unpacked)).toBeLessThan(left)
  expect(contentsOf(unpacked)).toEqual(before)

  const { workspace } = openLab(unpacked.path)
  expect([contentsOf(workspace), unpackedRows(workspace)]).toEqual([before, 0])
})

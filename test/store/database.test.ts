import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { Workspace } from '../../src/store/workspace.ts'
import { scratch } from '../support/files.ts'

function opened() {
  const migrations = [
    `CREATE TABLE notes (id INTEGER PRIMARY KEY, text);
     CREATE TABLE links (note REFERENCES notes DEFERRABLE INITIALLY DEFERRED)`,
  ]
  const workspace = new Workspace(join(scratch(), 'notes.db'), { migrations, isTemporary: true })
  onTestFinished(() => workspace.close())
  const add = (text) => workspace.insert('notes', { text })
  return { workspace, add, texts: () => workspace.column('SELECT text FROM notes') }
}

it('gives back plain rows, with every character of a text', () => {
  const { workspace, add } = opened()
  add('\ufeffa\0b 🙂')
  const rows = [{ id: 1, text: '\ufeffa\0b 🙂' }]
  expect(workspace.all('SELECT * FROM notes')).toStrictEqual(rows)
  expect([...workspace.each('SELECT * FROM notes')]).toStrictEqual(rows)
  expect(workspace.get('SELECT * FROM notes')).toStrictEqual(rows[0])
})

it('gives back a whole number of any size', () => {
  const { workspace } = opened()
  workspace.insert('notes', { id: 1e18 })
  expect(workspace.value('SELECT id FROM notes')).toBe(1e18)
  expect(workspace.all('SELECT id FROM notes')).toEqual([{ id: 1e18 }])
})

it('takes undefined for null, passes over a spare value, and refuses a missing one', () => {
  const { workspace } = opened()
  expect(workspace.get('SELECT ? AS a, @b AS b, ? AS c', undefined, { b: undefined, spare: [] }, 3)).toEqual({
    a: null,
    b: null,
    c: 3,
  })
  expect(() => workspace.get('SELECT @b', { a: 1 })).toThrow('No value for @b')
})

it('undoes a failed write, and of a write within another only that one', () => {
  const { workspace, add, texts } = opened()
  const failing = () =>
    workspace.write(() => {
      workspace.write(() => add('undone'))
      throw new Error('stop')
    })
  expect(failing).toThrow('stop')
  workspace.write(() => {
    add('before')
    expect(failing).toThrow('stop')
    add('after')
  })
  expect(texts()).toEqual(['before', 'after'])
})

it('throws when the commit fails of a write that gives a row', () => {
  const { workspace } = opened()
  expect(() => workspace.value('INSERT INTO links VALUES (7) RETURNING note')).toThrow('FOREIGN KEY')
})

it('holds no snapshot after a reading that was left halfway', () => {
  const { workspace, add } = opened()
  for (const text of ['a', 'b']) add(text)
  const [first] = workspace.each('SELECT text FROM notes')
  expect(first).toEqual({ text: 'a' })
  expect(workspace.get('PRAGMA wal_checkpoint(TRUNCATE)')).toMatchObject({ busy: 0, log: 0 })
})

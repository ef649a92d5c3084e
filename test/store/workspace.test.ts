import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, it } from 'vitest'
import { MIGRATIONS } from '../../src/store/migrations.ts'
import { Workspace } from '../../src/store/workspace.ts'
import { scratch } from '../support/files.ts'

function stored() {
  const path = join(scratch(), 'new folder', 'work.db')
  const workspace = new Workspace(path)
  workspace.run("INSERT INTO items (hash, content) VALUES ('h', '1')")
  workspace.close()
  return path
}

function itemsIn(workspace) {
  const items = workspace.all('SELECT * FROM items')
  workspace.close()
  return items
}

it('backs a workspace up before it migrates it, and then refuses to open it as the older version', () => {
  const path = stored()
  const newer = [...MIGRATIONS, "ALTER TABLE items ADD COLUMN note TEXT DEFAULT 'n'"]
  expect(itemsIn(new Workspace(path, { migrations: newer }))).toEqual([
    { id: 1, hash: 'h', content: '1', note: 'n' },
  ])
  expect(itemsIn(new Workspace(`${path}.format-${MIGRATIONS.length}.backup`))).toEqual([
    { id: 1, hash: 'h', content: '1' },
  ])
  expect(() => new Workspace(path)).toThrow(/newer Rulelab.*Update/)
})

it('leaves a workspace as it was when a migration fails', () => {
  const path = stored()
  expect(
    () => new Workspace(path, { migrations: [...MIGRATIONS, 'DELETE FROM items; SELECT nonsense'] }),
  ).toThrow(/cannot be opened/)
  expect(itemsIn(new Workspace(path))).toHaveLength(1)
})

it("does not touch another program's database", () => {
  const path = join(scratch(), 'other.db')
  const other = new DatabaseSync(path)
  other.exec('CREATE TABLE notes (text)')
  other.close()
  const before = readFileSync(path)
  expect(() => new Workspace(path)).toThrow(/another program's database/)
  expect(readFileSync(path)).toEqual(before)
})

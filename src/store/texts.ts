import { hash as digest } from 'node:crypto'
import { deflateSync, inflateSync } from 'node:zlib'
import type { Workspace } from './workspace.ts'

/**
 * A long text is stored once, compressed, however many calls and answers quote it. In their JSON it is replaced by its
 * hash between two characters that JSON always escapes. So JSON in which nothing is replaced reads as it stands.
 */

/** The columns that hold such JSON. */
export const PACKED: Record<string, string[]> = {
  calls: ['request', 'reply'],
  transcripts: ['drawn', 'answer'],
  verdict_details: ['detail'],
}

const LONG_STRING = 256
const LONG_DOCUMENT = 1024
/** Setting up zlib's usual tables takes longer than compressing a short text. */
const SHORT_TEXT = { level: 4, windowBits: 12, memLevel: 4, chunkSize: 2048 }
// oxlint-disable-next-line no-control-regex -- JSON has none of its own
const REFERENCE = /\x01([\w-]{22})\x02/g
/** The end of a closing tag or a special token, as reasoning has. */
const TAG_END = /<\/\w+>|\[\/\w+\]|\|>/g
const SPACE = /\s|\\[nrt]/y

const PART = 'SELECT content FROM texts WHERE hash = ? AND part = ?'
const PART_BYTES = 960

/** A row of over half a page would leave the rest of that page empty, so a text of a few pages goes in quarters. */
const partBytesOf = ({ length }: Buffer): number => (length < 16_000 ? PART_BYTES : length)

function store(workspace: Workspace, text: string): string {
  const hash = digest('sha256', text, 'base64url').slice(0, 22)
  if (!workspace.has('SELECT 1 FROM texts WHERE hash = ?', hash)) {
    const content = deflateSync(text, text.length < 4096 ? SHORT_TEXT : { level: 4 })
    const size = partBytesOf(content)
    for (let part = 0; part * size < content.length; part++)
      workspace.insert('texts', { hash, part, content: content.subarray(part * size, (part + 1) * size) })
  }
  return `\x01${hash}\x02`
}

function load(workspace: Workspace, hash: string): string {
  const parts: Uint8Array[] = []
  // One at a time, which takes a third as long as asking for them in order.
  do parts.push(workspace.value(PART, hash, parts.length) ?? Buffer.alloc(0))
  while (parts.at(-1)!.length === PART_BYTES)
  const content = parts.length === 1 ? parts[0]! : Buffer.concat(parts)
  return inflateSync(content, content.length < 2 * PART_BYTES ? { chunkSize: 2048 } : {}).toString()
}

/** A later prompt quotes a reply without its reasoning and the space around it, so that part is stored by itself. */
function packString(workspace: Workspace, text: string): string {
  let [start, end] = [0, text.length]
  for (const tag of text.matchAll(TAG_END)) start = tag.index + tag[0].length
  for (SPACE.lastIndex = start; SPACE.test(text);) start = SPACE.lastIndex
  for (let space; end > start && (space = /(?:\s|\\[nrt])$/.exec(text.slice(end - 2, end)));)
    end -= space[0].length
  return [text.slice(0, start), text.slice(start, Math.max(start, end)), text.slice(Math.max(start, end))]
    .map((part) => (part.length < LONG_STRING ? part : store(workspace, part)))
    .join('')
}

function closingQuote(json: string, from: number): number {
  for (let at = json.indexOf('"', from); ; at = json.indexOf('"', at + 1)) {
    let before = at - 1
    while (json[before] === '\\') before--
    if ((at - before) % 2 === 1) return at
  }
}

/** What to store for some JSON. Call it in the transaction that stores the result. */
export function pack(workspace: Workspace, json: string): string {
  let [result, copied] = ['', 0]
  for (let open = json.indexOf('"'); open !== -1;) {
    const close = closingQuote(json, open + 1)
    if (close - open > LONG_STRING) {
      result += json.slice(copied, open + 1) + packString(workspace, json.slice(open + 1, close))
      copied = close
    }
    open = json.indexOf('"', close + 1)
  }
  result += json.slice(copied)
  return result.length < LONG_DOCUMENT ? result : store(workspace, result)
}

/** The JSON that was packed, to the byte. */
export function unpack(workspace: Workspace, text: string): string {
  if (!text.includes('\x01')) return text
  return text.replace(REFERENCE, (_, hash: string) => unpack(workspace, load(workspace, hash)))
}

export const packed = (workspace: Workspace, value: unknown): string => pack(workspace, JSON.stringify(value))

// oxlint-disable-next-line typescript/no-unnecessary-type-parameters -- only the column knows its JSON
export const unpacked = <T>(workspace: Workspace, text: string): T => JSON.parse(unpack(workspace, text))

/** Texts go across as they are compressed. */
function copyTexts(from: Workspace, to: Workspace, text: string): void {
  for (const [reference, hash] of text.matchAll(REFERENCE)) {
    if (to.has('SELECT 1 FROM texts WHERE hash = ?', hash)) continue
    for (const part of from.all<object>('SELECT * FROM texts WHERE hash = ?', hash)) to.insert('texts', part)
    // Only a whole document refers to others.
    if (reference === text) copyTexts(from, to, load(from, hash!))
  }
}

/** A row of one workspace, with its texts stored in another, or in the same. */
export function repacked<Row extends object>(from: Workspace, to: Workspace, table: string, row: Row): Row {
  const columns = (PACKED[table] ?? []).map((name) => {
    const text = String(Reflect.get(row, name))
    copyTexts(from, to, text)
    return [name, text.includes('\x01') ? text : pack(to, text)]
  })
  return { ...row, ...Object.fromEntries(columns) }
}

const ROWS_PER_COMMIT = 100

/** Packs the rows that format 1 left. Each commit uses the room that the last one freed, and a kill loses only one. */
export function packOldRows(workspace: Workspace): void {
  type Backlog = { name: string; done: number; last: number }
  for (const { name, done, last } of workspace.all<Backlog>('SELECT * FROM rows_to_pack WHERE done < last')) {
    const columns = PACKED[name]!
    const select = `SELECT rowid AS id, ${columns.join()} FROM ${name} WHERE rowid > ? AND rowid <= ?`
    const update = `UPDATE ${name} SET ${columns.map((one) => `${one} = @${one}`).join()} WHERE rowid = @id`
    for (let from = done; from < last; from += ROWS_PER_COMMIT)
      workspace.write(() => {
        for (const row of workspace.all<object>(select, from, from + ROWS_PER_COMMIT))
          workspace.run(update, repacked(workspace, workspace, name, row))
        workspace.run('UPDATE rows_to_pack SET done = ? WHERE name = ?', from + ROWS_PER_COMMIT, name)
      })
  }
}

/** Deletes the texts that no row refers to any more. */
export function dropUnusedTexts(workspace: Workspace): void {
  const used = new Set<string>()
  const mark = (text: string): void => {
    for (const [reference, hash] of text.matchAll(REFERENCE)) {
      // Only a whole document refers to others.
      if (reference === text && !used.has(hash!)) mark(load(workspace, hash!))
      used.add(hash!)
    }
  }
  for (const [table, columns] of Object.entries(PACKED))
    for (const row of workspace.each<Record<string, string>>(`SELECT ${columns.join()} FROM ${table}`))
      for (const text of Object.values(row)) mark(text)
  for (const hash of workspace.column<string>('SELECT DISTINCT hash FROM texts'))
    if (!used.has(hash)) workspace.run('DELETE FROM texts WHERE hash = ?', hash)
}

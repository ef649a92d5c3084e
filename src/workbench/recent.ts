import { existsSync } from 'node:fs'
import { z } from 'zod'
import { unlessFault } from '../base/errors.ts'
import { distinct } from '../figures/series.ts'
import { PrivateFile } from '../files/private-file.ts'

const MOST_PATHS = 8

const file = new PrivateFile('recent.json', z.array(z.string()))

/** `workspaces` were open, `chosen` were opened from within the app, and `folders` were used in a file dialog. */
type List = 'workspaces' | 'chosen' | 'folders'

/** A damaged file only means that nothing is remembered. */
const readLists = (): Map<string, string[]> => unlessFault(() => file.read()) ?? new Map()

/** The latest comes first. */
export const recent = (list: List): string[] => readLists().get(list) ?? []

export const recentThatExist = (list: List): string[] => recent(list).filter((path) => existsSync(path))

export function remember(list: List, path: string): void {
  const lists = readLists()
  lists.set(list, distinct([path, ...(lists.get(list) ?? [])]).slice(0, MOST_PATHS))
  unlessFault(() => file.write(lists))
}

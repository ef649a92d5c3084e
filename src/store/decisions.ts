import type { Workspace } from './workspace.ts'

/** What a person decided about the marking of an item. It holds for every run, and is undone, never erased. */
export interface StoredDecision<Content = unknown> {
  id: number
  item: number
  content: Content
  madeAt: number
  undoneAt: number | null
}

/** The oldest comes first. */
export function decisionsOn(workspace: Workspace, item: number): StoredDecision[] {
  return workspace.parsed<StoredDecision>(
    ['content'],
    'SELECT id, item, content, made_at AS madeAt, undone_at AS undoneAt FROM decisions WHERE item = ? ORDER BY made_at, id',
    item,
  )
}

export function standingDecisions(workspace: Workspace, item: number): unknown[] {
  return decisionsOn(workspace, item).flatMap(({ content, undoneAt }) => (undoneAt === null ? [content] : []))
}

export function decidedItems(workspace: Workspace): number[] {
  return workspace.column('SELECT DISTINCT item FROM decisions')
}

export function saveDecision(workspace: Workspace, item: number, content: unknown): void {
  workspace.insert('decisions', { item, content: JSON.stringify(content), made_at: Date.now() })
}

/** Returns its item, unless there is no such decision. */
export function setUndone(workspace: Workspace, id: number, isUndone: boolean): number | undefined {
  const sql = 'UPDATE decisions SET undone_at = ? WHERE id = ? RETURNING item'
  return workspace.value(sql, isUndone ? Date.now() : null, id)
}

import { hash } from 'node:crypto'

/** JSON with sorted keys and without `undefined` fields, so that equal data gives equal text. */
export function canonicalJson(data: unknown): string {
  return JSON.stringify(data, (_, value: unknown) =>
    value !== null && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  )
}

/** The SHA-256 of plain data, in hex. Stored keys depend on it, so it can never change. */
export function hashOf(data: unknown): string {
  return hash('sha256', canonicalJson(data))
}

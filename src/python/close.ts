/** Python's `==`, but for the rounding error of floats: `37 * 1.8 + 32` is 98.6. */

import { equal, equalityKey, typeName, type Value } from './value.ts'

/** The tolerance of `math.isclose`, capped so that a large amount is still right to the cent. */
const RELATIVE = 1e-9
const MOST = 1e-6
/** The last digits of a float, which the cap must leave free. */
const LAST_DIGITS = 1e-14
const NEAR_ZERO = 1e-12

/** An int that is expected must be met exactly, unless `intsAreFloats`. Two different whole numbers are never close. */
export function isClose(got: Value, expected: Value, intsAreFloats: boolean): boolean {
  const [a, b] = [numberOf(got), numberOf(expected)]
  if (a !== undefined && b !== undefined) {
    const isWhole = Number.isSafeInteger(a) && Number.isSafeInteger(b)
    const mayRound = typeName(expected) === 'float' || (intsAreFloats && !Number.isInteger(a))
    return equal(got, expected) || (mayRound && !isWhole && isNear(a, b))
  }
  const [ours, theirs] = [membersOf(got), membersOf(expected)]
  if (!ours || !theirs) return equal(got, expected)
  if (typeName(got) !== typeName(expected) || ours.length !== theirs.length) return false
  if (['list', 'tuple'].includes(typeName(got)))
    return ours.every((member, i) => isClose(member, theirs[i]!, intsAreFloats))

  const left = without(theirs, ours)
  return without(ours, theirs).every((member) => {
    const partner = left.findIndex((other) => isClose(member, other, intsAreFloats))
    return partner !== -1 && left.splice(partner, 1).length > 0
  })
}

export const holdsFraction = (value: Value): boolean =>
  membersOf(value)?.some(holdsFraction) ?? Math.abs((numberOf(value) ?? 0) % 1) > 0

function isNear(got: number, expected: number): boolean {
  const size = Math.abs(expected)
  const tolerance = size === 0 ? NEAR_ZERO : Math.max(Math.min(RELATIVE * size, MOST), LAST_DIGITS * size)
  return Number.isFinite(size) && Math.abs(got - expected) <= tolerance
}

function numberOf(value: Value): number | undefined {
  if (typeof value === 'number') return value
  if (value === null || typeof value !== 'object') return undefined
  return 'float' in value ? Number(value.float) : 'int' in value ? Number(value.int) : undefined
}

function membersOf(value: Value): Value[] | undefined {
  if (value === null || typeof value !== 'object') return undefined
  // A tuple, a set and a dict each keep theirs in their only field.
  return Array.isArray(value) ? value : Object.values(value).find(Array.isArray)
}

function without(members: Value[], others: Value[]): Value[] {
  const keys = new Set(others.flatMap((other) => equalityKey(other) ?? []))
  return members.filter((member) => !keys.has(equalityKey(member) ?? ''))
}

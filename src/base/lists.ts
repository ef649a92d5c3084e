/** The first of those that have one key. */
export const distinctBy = <T>(values: T[], keyOf: (value: T) => unknown): T[] =>
  Array.from(Map.groupBy(values, keyOf).values(), ([first]) => first!)

/** Every way to take one value from each list. The first list changes slowest. */
export function combinations<T extends object>(lists: { [Name in keyof T]: readonly T[Name][] }): T[] {
  return Object.entries<readonly unknown[]>(lists).reduce<T[]>(
    (all, [name, values]) => all.flatMap((one) => values.map((value) => ({ ...one, [name]: value }))),
    [Object()],
  )
}

export const sumOf = <T>(values: T[], amountOf: (value: T) => number): number =>
  values.reduce((sum, value) => sum + amountOf(value), 0)

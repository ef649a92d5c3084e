import { memo } from '../../../base/memo.ts'
import { parametersOf, type Board } from '../types.ts'
import { all, type Predicate } from './expression.ts'
import { RULES, rulesIn, SETS, X } from './families.ts'

export interface Hypothesis extends Pick<Predicate, 'holds'> {
  /** A Python lambda, which agrees with `holds` on the board's numbers. */
  lambda: string
  /** Each family has the same weight, and shares it evenly among its members. */
  weight: number
}

const sets = Object.values(SETS)

const FAMILIES: Record<Board, () => Predicate[][]> = {
  numbers: () => Object.values(RULES).map((family) => family()),
  hundred: () => [
    ...sets.map((family) => family().map(all)),
    rulesIn('orderings', 'comparisons', 'equations', 'extremes'),
  ],
  'hundred-single': () => sets.map((family) => family().map((property) => property(X))),
}

/** The fixed pool of a board, simplest first. Analyses are published against it, so a change moves their figures. */
export const poolOf = memo((board: Board): Hypothesis[] => {
  const head = `lambda ${parametersOf(board)}`
  const pool = FAMILIES[board]().flatMap((family) =>
    family.map(({ code, holds }) => ({ lambda: `${head}: ${code}`, holds, weight: 1 / family.length })),
  )
  return pool.toSorted((a, b) => b.weight - a.weight)
})

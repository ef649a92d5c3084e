import type { Statement } from '../../python/source.ts'
import { isDefinition, makersIn, resets, workingStatements, outline } from './statements.ts'

const MAX_DEPTH = 100
const BUILT_INS = new Set(
  `abs all any bin bool bytearray bytes callable chr complex dict divmod enumerate eval filter float format
  frozenset getattr hasattr hash hex input int isinstance iter len list map max min next object oct ord pow print
  range repr reversed round set slice sorted str sum super tuple type zip __name__`.split(/\s+/),
)

export const isBuiltIn = (name: string): boolean => BUILT_INS.has(name) || /(?:Error|Exception)$/.test(name)

/** What the chosen block needs of the statements before and after it: the text to put above it, and below. */
export function borrow(
  chosen: Statement[],
  before: Statement[],
  after: Statement[],
): { above: string[]; below: string[] } {
  const own = new Set(
    chosen.flatMap((one) => [...one.binds].filter((name) => resets(one, name) || !one.uses.has(name))),
  )
  const ownFunctions = new Set(chosen.flatMap(({ functions }) => functions.map(({ name }) => name)))
  const isOffered = ({ runs }: Statement): boolean => runs.isDisjointFrom(ownFunctions)
  const offered = [...before, ...after].filter(isOffered)
  const below = amendments(chosen, after.filter(isOffered), own)

  const makers = makersIn(offered)
  const stars = offered.filter(({ kind, bare }) => kind === 'ImportStatement' && bare.includes('*'))
  const seen = new Set([...chosen, ...below])
  const above: Statement[] = []
  const borrowFor = ({ uses }: Statement, depth: number): void => {
    for (const name of uses.difference(own)) {
      const givers = makers.get(name) ?? []
      const isGiven = givers.some(({ binds }) => binds.has(name))
      makers.set(name, givers.filter(({ binds }) => binds.has(name)).slice(0, 1))
      for (const giver of isGiven ? givers : isBuiltIn(name) ? [] : [...stars.splice(0), ...givers]) {
        if (seen.has(giver) || depth > MAX_DEPTH) continue
        seen.add(giver)
        borrowFor(giver, depth + 1)
        above.push(giver)
      }
    }
  }
  const ordered = new Set(stars)
  for (const statement of [...chosen, ...below]) borrowFor(statement, 0)

  const borrowed = new Set(above)
  // Definitions may stand in the order of need, but changes depend on their own.
  const hasOrder = above.some((one) => ordered.has(one) || (!isDefinition(one) && one.changes.size > 0))
  const inOrder = hasOrder ? offered.filter((one) => borrowed.has(one)) : above
  return { above: inOrder.map(textOf), below: below.map(textOf) }
}

const textOf = ({ text }: Statement): string => text.trimEnd()

/** What later blocks do to the chosen block's own names: they fill its tables, or correct its helpers. */
function amendments(chosen: Statement[], after: Statement[], own: Set<string>): Statement[] {
  const used = new Set(workingStatements(chosen).flatMap(({ uses }) => [...uses])).intersection(own)
  const present = new Set(chosen.map((one) => outline([one]).trim()))
  const amending = new Set(
    [...makersIn(after)].flatMap(([name, makers]) => {
      const first = makers[0]!
      // A constant that is set anew is more often an experiment than a correction.
      const isAmended = isDefinition(first) ? /\breturn\b/.test(first.bare) : !first.binds.has(name)
      return used.has(name) && isAmended ? makers : []
    }),
  )
  return after.filter(
    (one) => amending.has(one) && one.errorAt === undefined && !present.has(outline([one]).trim()),
  )
}

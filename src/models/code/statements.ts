import type { Statement } from '../../python/source.ts'

export const functionNames = (statements: Statement[]): string[] =>
  statements.flatMap(({ functions }) => functions.map(({ name }) => name))

export const isDefinition = ({ kind }: Statement): boolean => /Definition|Decorated/.test(kind)

/** Whether the statement gives the name a value that owes nothing to an earlier one. */
export const resets = (statement: Statement, name: string): boolean =>
  (isDefinition(statement) || /^(?:Assign|Import)Statement/.test(statement.kind)) &&
  statement.binds.has(name) &&
  !statement.runs.has(name)

/** For each name, the statements that make its final value: the last that resets it, and those that then change it. */
export function makersIn(statements: Statement[]): Map<string, Statement[]> {
  const makers = new Map<string, Statement[]>()
  for (const statement of statements) {
    if (statement.text.startsWith('if __name__')) continue
    const isDemonstration = statement.runs.has('print') || statement.kind === 'AssertStatement'
    const called = isDemonstration ? [] : [...statement.runs].flatMap((name) => makers.get(name)?.[0] ?? [])
    const changers = isDefinition(statement) ? [] : [statement]
    const changed = [...changers, ...called.filter(isDefinition)].flatMap(({ changes }) => [...changes])
    for (const name of new Set([...statement.binds, ...changed])) {
      if (resets(statement, name) || !makers.has(name)) makers.set(name, [])
      makers.get(name)!.push(statement)
    }
  }
  return makers
}

/** The functions, and what they depend on. Demonstrations are left out. */
export function workingStatements(statements: Statement[]): Statement[] {
  const names = functionNames(statements)
  const needed = new Set(statements.some(({ binds }) => binds.has('fn')) ? ['fn'] : names)
  const makers = makersIn(statements.filter(({ runs, binds }) => !runs.has('fn') || binds.has('fn')))
  const working = new Set<Statement>()
  // A set's iterator also visits what is added on the way.
  for (const name of needed) {
    for (const maker of makers.get(name) ?? []) {
      working.add(maker)
      for (const used of maker.uses) needed.add(used)
    }
  }
  return statements.filter((statement) => working.has(statement))
}

/** A model that says its answer again and again is cut off at last, at any point: `return x` of `return x[::-1]`. */

/** The lines of code, each after a line break, without the spaces and comments in which repeats may differ. */
export const outline = (statements: Statement[]): string =>
  ['\n', ...statements.map(({ bare }) => bare)].join('').replace(/[ \t]/g, '').replace(/\n+/g, '\n')

/** Whether `cut` says a part of `whole` again, and stops before the end of its working code. */
export function stopsShortOf(cut: Statement[], whole: Statement[]): boolean {
  const last = workingStatements(whole).at(-1) ?? whole.at(-1)!
  const [said, needed] = [outline(cut), outline(whole.slice(0, whole.indexOf(last) + 1))]
  return needed.includes(said) && !needed.trimEnd().endsWith(said.trimEnd())
}

/** Where a list of statements starts on itself again, or on one of them, and does not finish. Else -1. */
export function startOfCutRepeat(statements: Statement[]): number {
  const outlines = statements.map((statement) => outline([statement]))
  const [round, last] = [outlines.lastIndexOf(outlines[0]!), statements.length - 1]
  const previous = outlines.lastIndexOf(outlines[0]!, round - 1)
  if (round > 0 && stopsShortOf(statements.slice(round), statements.slice(previous, round))) return round
  const original = statements.slice(0, last).findLast((_, i) => outlines[i]!.startsWith(outlines[last]!))
  return original && stopsShortOf(statements.slice(last), [original]) ? last : -1
}

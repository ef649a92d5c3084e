import { availableParallelism, cpus, loadavg, totalmem } from 'node:os'
import { messageOf } from '../src/base/errors.ts'
import { tabulate, toMarkdown, type Table } from '../src/figures/table.ts'
import { compareInspect } from './inspect.ts'
import type { Comparison } from './measure.ts'
import { comparePython, compareScale, compareSrr } from './studies.ts'
import { compareVerify } from './verify.ts'

// npm run bench [-- NAME…]. Tables go to stdout in Markdown, and progress to stderr.

/** These run when none is named. */
const COMPARISONS = new Map<string, () => Promise<Comparison | Comparison[]>>([
  ['inspect', compareInspect],
  ['verify-fork', () => compareVerify(2500, 'fork', 2)],
  ['verify-2500', () => compareVerify(2500, 'candidate', 2)],
  ['verify-250', () => compareVerify(250, 'case', 8)],
  ['srr', compareSrr],
  ['python', comparePython],
  ['findings', async () => (await import('./findings.ts')).compareFindings()],
  ['scale', compareScale],
])

const OTHERS = new Map<string, () => Promise<{ measure: () => Promise<Table> }>>([
  ['judge', () => import('./judge.ts')],
  ['measures', () => import('./measures.ts')],
  ['simulation', () => import('./simulation.ts')],
  ['coverage', () => import('./coverage.ts')],
  ['half-points', () => import('./half-points.ts')],
  ['unpaired', () => import('./unpaired.ts')],
  ['sizes', () => import('./sizes.ts')],
  ['exports', () => import('./exports.ts')],
  ['workbench', () => import('./workbench.ts')],
  ['sandbox-memory', () => import('./sandbox-memory.ts')],
])

function comparisonTable(comparisons: Comparison[]): Table {
  return tabulate(
    'Beside the baselines',
    comparisons,
    [
      { label: 'Work', cell: ({ work }) => work },
      { label: 'Rulelab', cell: ({ rulelab }) => rulelab },
      { label: 'Baseline', cell: ({ baseline }) => baseline },
      { label: 'Result', cell: ({ result }) => result },
      { label: 'Target', cell: ({ target, isMet }) => `${target}: ${isMet ? 'met' : 'missed'}` },
    ],
    comparisons.flatMap(({ note }) => note ?? []),
  )
}

const known = [...COMPARISONS.keys(), ...OTHERS.keys()]
const names = process.argv.length > 2 ? process.argv.slice(2) : [...COMPARISONS.keys()]
const unknown = names.find((name) => !known.includes(name))
if (unknown !== undefined) {
  console.error(`There is no bench "${unknown}". Choose from ${known.join(', ')}.`)
  process.exit(2)
}

const load = (): string => loadavg()[0]!.toFixed(1)
console.log(
  `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, ${(totalmem() / 2 ** 30).toFixed(0)} GiB, ` +
    `${process.platform} ${process.arch}, Node ${process.versions.node}. The load at the start was ${load()}.`,
)

const comparisons: Comparison[] = []
const tables: Table[] = []
for (const name of names) {
  console.error(`Measuring ${name}, at a load of ${load()}…`)
  try {
    const compare = COMPARISONS.get(name)
    if (compare) comparisons.push(...[await compare()].flat())
    else tables.push(await (await OTHERS.get(name)!()).measure())
  } catch (error) {
    console.error(`${name} has no figure: ${messageOf(error)}`)
    process.exitCode = 1
  }
}
if (comparisons.length > 0) tables.unshift(comparisonTable(comparisons))
for (const table of tables) console.log(`\n${toMarkdown(table)}`)

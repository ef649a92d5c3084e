import type { Level } from '../stats/cells.ts'
import { isShare, type Contrast, type Finding, type Measure } from '../stats/contrast.ts'
import type { Interval } from '../stats/intervals.ts'
import { amount, range, wordNumber, type Unit } from './cell.ts'
import { designOf } from './design.ts'
import * as word from './format.ts'
import { numberColumn, tabulate, type Table } from './table.ts'

/** How contrasts are worded. */

const SUBJECTS = {
  accuracy: 'Accuracy',
  consistency: 'Consistency with the clean run',
  tokens: 'The use of tokens',
  cost: 'The cost of a trial',
}

export const unitOf = (measure: Measure): Unit =>
  isShare(measure) ? 'percent' : measure === 'cost' ? 'cents' : 'whole'

/** Shares are in per cent, or points. */
export const wordAmount = (measure: Measure, value: number): string => wordNumber(unitOf(measure), value)
const signed = (measure: Measure, value: number): string => wordNumber(unitOf(measure), value, true)
const withUnit = (measure: Measure, value: number): string =>
  `${wordAmount(measure, value)}${isShare(measure) ? ' points' : measure === 'tokens' ? ' tokens' : ''}`
const wordP = (p: number): string => (p < 0.001 ? 'p < 0.001' : `p = ${word.pValue(p)}`)

export const wordRange = (measure: Measure, [low, high]: Interval): string =>
  `${wordAmount(measure, low)} to ${wordAmount(measure, high)}`

/** A short name, such as "b − a, from no noise to 30% noise". */
export function titleOf({ benchmark, between, across, levels, measure }: Contrast): string {
  const design = designOf(benchmark)
  const [first, second] = levels.map(({ level }) => design.phrase(between, level))
  const compared = levels.length === 2 ? `${second} − ${first}` : design.factor(between).label
  const change = across ? `, change with ${design.phrase(across.factor, across.levels[1]!)}` : ''
  return `${compared}${change}${measure === 'accuracy' ? '' : `, ${measure}`}`
}

/** One plain sentence or two. `p` is the adjusted value, where there is one. */
export function wordContrast(contrast: Contrast, p = contrast.pValue): string {
  const { measure, where, alsoDiffer, leftOut, cells, items, detectable } = contrast
  const design = designOf(contrast.benchmark)
  const scope = where
    .map(({ factor, levels }) => levels.map((level) => design.phrase(factor, level)).join(' or '))
    .join(' and ')
  const claim = p < word.SIGNIFICANT ? wordFound(contrast, p) : wordUnfound(contrast, p)
  const reach =
    detectable === null
      ? `${word.counted(items, 'item')} ${items === 1 ? 'is' : 'are'} too few to show one.`
      : `These ${word.counted(items, 'item')} could have shown one of ${withUnit(measure, detectable)}.`
  return [
    scope ? `With ${scope}: ${claim.replace(/^\p{Lu}(?=\p{Ll})/u, (letter) => letter.toLowerCase())}` : claim,
    p >= word.SIGNIFICANT && reach,
    alsoDiffer.length > 0 &&
      `The runs also differ in ${alsoDiffer.map((factor) => design.nameOf(factor)).join(' and ')}.`,
    leftOut > 0 &&
      `Left out: ${word.count(leftOut)} of ${word.count(cells + leftOut)} cells, which some level lacks.`,
  ]
    .filter(Boolean)
    .join(' ')
}

function wordFound(contrast: Contrast, p: number): string {
  const { measure, between, across, levels, interval, items } = contrast
  const design = designOf(contrast.benchmark)
  const ranked = levels.toSorted((a, b) => a.matched - b.matched)
  const [lowest, highest] = [ranked[0]!, ranked.at(-1)!]
  const [low, high] = [lowest, highest].map(({ level }) => design.phrase(between, level))
  const facts = `${wordP(p)}, ${word.counted(items, 'item')}`
  const cause =
    across &&
    `Going from ${design.phrase(across.factor, across.levels[0]!)} to ${design.phrase(across.factor, across.levels[1]!)}`
  if (!interval) {
    const name = design.nameOf(between)
    const [from, to] = [lowest, highest].map(({ matched }) =>
      across ? signed(measure, matched) : wordAmount(measure, matched) + (isShare(measure) ? '%' : ''),
    )
    const subject = cause ? `${cause} changes ${measure} by an amount that` : SUBJECTS[measure]
    return `${subject} depends on the ${name}: from ${from} with ${low} to ${to} with ${high} (${facts}).`
  }
  const gap = withUnit(measure, highest.matched - lowest.matched)
  const ends = wordRange(measure, highest === levels[1] ? interval : [-interval[1], -interval[0]])
  const evidence = `(95% interval ${ends}, ${facts})`
  if (!cause) return `${SUBJECTS[measure]} is ${gap} higher with ${high} than with ${low} ${evidence}.`
  const isLoss = lowest.matched + highest.matched < 0
  if (isLoss && measure === 'accuracy') return `${cause} costs ${low} ${gap} more than ${high} ${evidence}.`
  return `${cause} ${isLoss ? 'lowers' : 'raises'} ${measure} by ${gap} more with ${isLoss ? low : high} than with ${isLoss ? high : low} ${evidence}.`
}

function wordUnfound(
  { benchmark, measure, between, across, levels, estimate, interval }: Contrast,
  p: number,
): string {
  const design = designOf(benchmark)
  const [first, second] = levels.map(({ level }) => design.phrase(between, level))
  const what = across
    ? ` in what ${design.phrase(across.factor, across.levels[1]!)} does to ${measure}`
    : measure === 'accuracy'
      ? ''
      : ` in ${measure}`
  if (!interval)
    return across || what
      ? `No difference${what} was found by ${design.nameOf(between)} (${wordP(p)}).`
      : `No effect of the ${design.nameOf(between)} was found (${wordP(p)}).`
  return `No difference${what} was found between ${first} and ${second} (${withUnit(measure, estimate!).replace(/^(?!−)(?=.*[1-9])/, '+')} for the second, 95% interval ${wordRange(measure, interval)}, ${wordP(p)}).`
}

const quoted = (text: string): string =>
  /^[\w=,.:/+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`

export function flagsOf({ between, levels, across, where, measure }: Contrast): string {
  const flag = (name: string, factor: string, own: Level[]): string =>
    `--${name} ${quoted(`${factor}=${own.join()}`)}`
  return [
    flag(
      'between',
      between,
      levels.map(({ level }) => level),
    ),
    ...(across ? [flag('across', across.factor, across.levels)] : []),
    ...where.map(({ factor, levels: own }) => flag('where', factor, own)),
    ...(measure === 'accuracy' ? [] : [`--measure ${measure}`]),
  ].join(' ')
}

export const FINDINGS_NOTE =
  'Paired over items, on the cells that are scored at every level. The p-values are Holm-adjusted over these findings; the intervals are not.'

export function findingsTable(findings: Finding[]): Table {
  return tabulate(
    'Findings',
    findings,
    [
      { label: 'Contrast', cell: titleOf },
      numberColumn('Points', ({ estimate }) => amount('percent', estimate, { isChange: true })),
      numberColumn('95% interval', ({ interval }) => range('percent', interval)),
      numberColumn('p', ({ adjustedPValue }) => amount('p', adjustedPValue)),
      numberColumn('Detectable', ({ detectable }) => amount('percent', detectable)),
      numberColumn('Items', ({ items }) => items),
    ],
    [FINDINGS_NOTE, 'Detectable: the smallest difference that so many items find at 80% power.'],
  )
}

export function levelsTable({ benchmark, between, across, levels, measure }: Contrast): Table {
  const design = designOf(benchmark)
  return tabulate('', levels, [
    {
      label: design.factor(between).label,
      cell: ({ level }) => design.wordLevel(between, level),
    },
    numberColumn(`${across ? 'Change in ' : 'Mean '}${measure}`, ({ estimate }) =>
      amount(unitOf(measure), estimate, { isChange: across !== undefined }),
    ),
    numberColumn('95% interval', ({ interval }) => range(unitOf(measure), interval)),
    levels.some(({ estimate, matched }) => wordAmount(measure, estimate) !== wordAmount(measure, matched)) &&
      numberColumn('On matched cells', ({ matched }) => amount(unitOf(measure), matched)),
  ])
}

/** What a contrast says of the size of a study. */
export function wordSize(
  { measure, detectable, itemsNeeded, items, pValue }: Contrast,
  detect?: number,
): string {
  return [
    pValue < word.SIGNIFICANT &&
      detectable !== null &&
      `${word.counted(items, 'item')} find a difference of ${withUnit(measure, detectable)} at 80% power.`,
    detect !== undefined &&
      `One of ${withUnit(measure, detect)} takes about ${word.counted(itemsNeeded!, 'item')}, if they vary as these do.`,
  ]
    .filter(Boolean)
    .join(' ')
}

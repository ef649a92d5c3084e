import type { Level } from '../stats/cells.ts'
import { selectionsIn, SIGNIFICANT, type Contrast, type Finding, type Measure } from '../stats/contrast.ts'
import type { Interval } from '../stats/intervals.ts'
import type { Cause } from '../stats/results.ts'
import { amount, range, wordNumber } from './cell.ts'
import { capital, designOf, type Design } from './design.ts'
import * as word from './format.ts'
import { judgeNotes, unitOf, wordAmount } from './measures.ts'
import { numberColumn, tabulate, type Table } from './table.ts'

/** How contrasts are worded. */

const signed = (measure: Measure, value: number): string => wordNumber(unitOf(measure), value, true)
const withUnit = (measure: Measure, value: number, isChange = false): string =>
  wordNumber(unitOf(measure), value, isChange) +
  { share: ' points', tokens: ' tokens', cost: '', number: '' }[measure.unit]
export const wordP = (p: number): string => (p < 0.001 ? 'p < 0.001' : `p = ${word.pValue(p)}`)

export const wordRange = (measure: Measure, [low, high]: Interval): string =>
  `${wordAmount(measure, low)} to ${wordAmount(measure, high)}`

const designFor = (contrast: Contrast): Design =>
  designOf(contrast).forKinds(contrast.between === designOf(contrast).kind ? [] : contrast.kinds)

/** What it is confined to, such as "a, sr, 30% noise". Several levels of a factor are a mean, and are worded as that. */
export function scopeOf(contrast: Contrast): string {
  const { between, across, averagedOver } = contrast
  const where = { ...contrast.where, ...contrast.matchedAt }
  const design = designFor(contrast)
  // The dose's own words say that it is a control.
  const isSaid = design !== designOf(contrast)
  const speaksOfDose = [between, across?.factor, ...Object.keys({ ...where, ...averagedOver })].includes(
    design.dose,
  )
  const named = selectionsIn(where)
    .filter(({ factor, levels }) => levels.length === 1 && !(isSaid && factor === design.kind))
    .map(({ factor, levels }) => design.phrase(factor, levels[0]!))
  return [...named, ...(isSaid && !speaksOfDose ? [design.doseName] : [])].join(', ')
}

/** A short name, such as "b − a, change with 30% noise". */
export function titleOf(contrast: Contrast): string {
  const { between, across, levels, measure } = contrast
  const design = designFor(contrast)
  const [first, second] = levels.map(({ level }) => design.phrase(between, level))
  const compared = levels.length === 2 ? `${second} − ${first}` : design.factor(between).label
  const change = across ? `, change with ${design.phrase(across.factor, across.levels[1]!)}` : ''
  return `${compared}${change}${measure === 'accuracy' ? '' : `, ${measure}`}`
}

export const wordLevelOf = (contrast: Contrast, level: Level): string =>
  designFor(contrast).phrase(contrast.between, level)

/** Some plain sentences. `p` is the adjusted value, where there is one. */
export function wordContrast(contrast: Contrast, p = contrast.pValue, remark = ''): string {
  const { between, alsoDiffer, unscored, leftOut, cells, detectable, isUndecided, pValue } = contrast
  const design = designFor(contrast)
  const scope = scopeOf(contrast)
  const claim = (isUndecided ? wordUndecided : pValue < SIGNIFICANT ? wordFound : wordUnfound)(contrast, p)
  const size = wordItems(contrast)
  const isAtFloor =
    contrast.measure === 'accuracy' &&
    !contrast.across &&
    contrast.levels.every(({ matched }) => matched === 0)
  const reach = isAtFloor
    ? 'No trial was correct, so there was nothing to lose.'
    : detectable === null
      ? `${size} ${contrast.items === 1 ? 'is' : 'are'} too few to show one.`
      : `These ${size} could have shown one of ${withUnit(contrast, detectable)}.`
  const means = Object.entries(contrast.averagedOver).map(([factor, levels]) =>
    factor in contrast.where
      ? `${design.pluralOf(factor)} ${levels.map((level) => design.wordLevel(factor, level)).join(', ')}`
      : `${levels.length} ${design.pluralOf(factor)}`,
  )
  return [
    scope ? `${scope}: ${claim}` : capital(claim),
    remark,
    !contrast.paired && 'The levels have different items, so they are not paired.',
    !isUndecided && pValue >= SIGNIFICANT && reach,
    means.length > 0 && `Averaged over ${word.inWords(means)}.`,
    alsoDiffer.length > 0 &&
      `The runs also differ in ${alsoDiffer.map((factor) => design.nameOf(factor)).join(' and ')}.`,
    unscored.length > 0 &&
      `Left out, for lack of scored trials: ${unscored.map((level) => design.phrase(between, level)).join(', ')}.`,
    leftOut > 0 &&
      `Left out: ${word.count(leftOut)} of ${word.count(cells + leftOut)} cells, which some level lacks.`,
    ...judgeNotes([contrast]),
  ]
    .filter(Boolean)
    .join(' ')
}

const wordItems = ({ items, clusters }: Contrast): string =>
  word.counted(items, 'item') + (clusters < items ? ` in ${word.counted(clusters, 'cluster')}` : '')

export function wordCause(design: Design, cause: Cause | null): string {
  const [control, dose] = [design.phrase(design.kind, design.controls[0] ?? ''), design.doseName]
  const sentences = {
    [dose]: `It is the ${dose}: ${control} costs less.`,
    'any-change': `Any change does it: ${control} costs too, and the ${dose} no more.`,
    undecided: `These trials cannot tell whether it is the ${dose} or any change.`,
  }
  return cause ? sentences[cause]! : ''
}

/** The p-value is below the threshold, though the adjusted one may not be. */
function wordFound(contrast: Contrast, p: number): string {
  const { measure, noun, between, across, levels, interval, pValue } = contrast
  const design = designFor(contrast)
  const ranked = levels.toSorted((a, b) => a.matched - b.matched)
  const [lowest, highest] = [ranked[0]!, ranked.find(({ matched }) => matched === ranked.at(-1)!.matched)!]
  const [low, high] = [lowest, highest].map(({ level }) => design.phrase(between, level))
  const isSure = p < SIGNIFICANT
  const verb = (plain: string, does = `${plain}s`): string => (isSure ? does : `may ${plain}`)
  const tested = isSure
    ? wordP(p)
    : `${wordP(pValue)} alone, but ${word.pValue(p)} among all the study's tests`
  const facts = `${tested}, ${wordItems(contrast)}`
  const cause =
    across &&
    `going from ${design.phrase(across.factor, across.levels[0]!)} to ${design.phrase(across.factor, across.levels[1]!)}`
  if (!interval) {
    const ends = levels.filter((level) => level === lowest || level === highest)
    const [from, to] = ends.map(
      ({ level, matched }) =>
        `${across ? signed(contrast, matched) : wordAmount(contrast, matched) + (contrast.unit === 'share' ? '%' : '')} with ${design.phrase(between, level)}`,
    )
    const subject = cause ? `${cause} changes ${noun} by an amount that` : contrast.noun
    return `${subject} ${verb('depend')} on the ${design.nameOf(between)}, from ${from} to ${to} (${facts}).`
  }
  const gap = withUnit(contrast, highest.matched - lowest.matched)
  const ends = wordRange(contrast, highest === levels[1] ? interval : [-interval[1], -interval[0]])
  const evidence = `(95% interval ${ends}, ${facts})`
  if (!cause)
    return `${contrast.noun} ${verb('be', 'is')} ${gap} higher with ${high} than with ${low} ${evidence}.`
  // A fall and a rise are not more and less of one thing.
  if (lowest.matched < 0 && highest.matched > 0)
    return `${cause} changes ${noun} by ${signed(contrast, lowest.matched)} with ${low} and by ${signed(contrast, highest.matched)} with ${high}, which ${verb('differ', 'differ')} by ${gap} ${evidence}.`
  const isLoss = lowest.matched + highest.matched < 0
  if (isLoss && measure === 'accuracy')
    return `${cause} ${verb('cost')} ${low} ${gap} more than ${high} ${evidence}.`
  return `${cause} ${verb(isLoss ? 'lower' : 'raise')} ${noun} by ${gap} more with ${isLoss ? low : high} than with ${isLoss ? high : low} ${evidence}.`
}

/** Such as "in tokens between a and b". */
function wordCompared(contrast: Contrast): string {
  const { noun, between, across, levels } = contrast
  const design = designFor(contrast)
  const [first, second] = levels.map(({ level }) => design.phrase(between, level))
  const what = across ? `what ${design.phrase(across.factor, across.levels[1]!)} does to ${noun}` : noun
  return `in ${what} ${levels.length === 2 ? `between ${first} and ${second}` : `by ${design.nameOf(between)}`}`
}

function wordUnfound(contrast: Contrast, p: number): string {
  const { estimate, interval } = contrast
  const gap =
    interval &&
    `${withUnit(contrast, estimate!, true)} for the second, 95% interval ${wordRange(contrast, interval)}, `
  return `no difference was found ${wordCompared(contrast)} (${gap ?? ''}${wordP(p)}).`
}

function wordUndecided(contrast: Contrast): string {
  const { bounds } = contrast
  const reach = bounds
    ? `, with a difference of ${signed(contrast, bounds[0])} to ${signed(contrast, bounds[1])} points for the second`
    : ''
  return `the difference ${wordCompared(contrast)} is undecided, since trials failed unevenly. Had they been scored, the test could have gone either way${reach}.`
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
    ...selectionsIn(where).map(({ factor, levels: own }) => flag('where', factor, own)),
    ...(measure === 'accuracy' ? [] : [`--measure ${measure}`]),
  ].join(' ')
}

export const FINDINGS_NOTE =
  'Paired over items, on the cells that are scored at every level. The p-values are Holm-adjusted over all findings of the study; the intervals are not.'

export function findingsTable(findings: Finding[]): Table {
  return tabulate(
    'Findings',
    findings,
    [
      findings.some(scopeOf) && { label: 'Of', cell: scopeOf },
      { label: 'Contrast', cell: titleOf },
      numberColumn('Points', ({ estimate }) => amount('percent', estimate, { isChange: true })),
      numberColumn('95% interval', ({ interval }) => range('percent', interval)),
      numberColumn('p', ({ adjustedPValue, isUndecided }) =>
        isUndecided ? 'undecided' : amount('p', adjustedPValue),
      ),
      numberColumn('Detectable', ({ detectable }) => amount('percent', detectable)),
      numberColumn('Items', ({ items }) => items),
      findings.some(({ items, clusters }) => clusters < items) &&
        numberColumn('Clusters', ({ clusters }) => clusters),
    ],
    [FINDINGS_NOTE, 'Detectable: the smallest difference that so many items find at 80% power.'],
  )
}

export function levelsTable(contrast: Contrast): Table {
  const { between, across, levels, measure } = contrast
  const design = designFor(contrast)
  return tabulate('', levels, [
    {
      label: design.factor(between).label,
      cell: ({ level }) => design.wordLevel(between, level),
    },
    numberColumn(`${across ? 'Change in ' : 'Mean '}${measure}`, ({ estimate }) =>
      amount(unitOf(contrast), estimate, { isChange: across !== undefined }),
    ),
    numberColumn('95% interval', ({ interval }) => range(unitOf(contrast), interval)),
    levels.some(
      ({ estimate, matched }) => wordAmount(contrast, estimate) !== wordAmount(contrast, matched),
    ) && numberColumn('On matched cells', ({ matched }) => amount(unitOf(contrast), matched)),
  ])
}

/** What a contrast says of its slope, and of the size of a study. */
export function wordMore(contrast: Contrast, detect?: number): string {
  const { between, slope, detectable, itemsNeeded, items, pValue } = contrast
  const design = designFor(contrast)
  const [step, each] = design.factor(between).unit === '%' ? [0.1, '10 points'] : [1, 'unit']
  return [
    slope &&
      `The slope is ${withUnit(contrast, slope.estimate * step, true)} for each ${each} of ${design.nameOf(between)} ` +
        `(95% interval ${wordRange(contrast, [slope.interval[0] * step, slope.interval[1] * step])}, ${wordP(slope.pValue)}).`,
    pValue < SIGNIFICANT &&
      detectable !== null &&
      `${word.counted(items, 'item')} find a difference of ${withUnit(contrast, detectable)} at 80% power.`,
    detect !== undefined &&
      `One of ${withUnit(contrast, detect)} takes about ${word.counted(itemsNeeded!, 'item')}, if they vary as these do.`,
  ]
    .filter(Boolean)
    .join(' ')
}

import { flagsOf, wordCause, wordContrast } from '../../figures/findings.ts'
import type { Level } from '../../stats/cells.ts'
import {
  choiceOf,
  SIGNIFICANT,
  type Choice,
  type Finding,
  type Question,
  type Selection,
} from '../../stats/contrast.ts'
import { mayTurn } from '../../stats/failed-trials.ts'
import { holm } from '../../stats/significance.ts'
import type { Workspace } from '../../store/workspace.ts'
import { answerIfAny, type Answer } from './contrast.ts'
import { causeOf } from './summary.ts'
import { trialTable, type Studies, type TrialTable } from './trial-table.ts'

export function studyFindings(workspace: Workspace, studies: Studies, where: Choice[] = []): Finding[] {
  const table = trialTable(workspace, studies)
  return findingsOf(table, table.selectAll(where))
}

const answersTo = (table: TrialTable, where: Selection[]): Answer[] =>
  questionsFor(table.only(table.ofItems(where).runsShown(where)), where).flatMap(
    (one) => answerIfAny(table, one) ?? [],
  )

const testOf = ({ contrast: { between, across, measure, items }, runs }: Answer): string =>
  JSON.stringify([between, across, measure, items, runs.map(({ run }) => run.id).toSorted()])

/**
 * The questions depend on the grid alone and never on the scores, so that adjusting them together holds. Under a
 * filter, a test that the whole study has keeps its p-value, and a new one counts beside all of those.
 */
export function findingsOf(table: TrialTable, where: Selection[] = []): Finding[] {
  const whole = answersTo(table, [])
  const shown = where.length > 0 ? answersTo(table, where) : whole
  const [tests, pValues] = [whole.map(testOf), whole.map(({ contrast }) => contrast.pValue)]
  const places = shown.map((one) => tests.indexOf(testOf(one)))
  const all = tests.length + places.filter((place) => place === -1).length
  const findings = shown.map(({ contrast, runs, extremes }, i): Finding => {
    const place = places[i]!
    const adjust = (p: number): number =>
      place === -1 ? Math.min(1, p * all) : holm(pValues.with(place, p))[place]!
    const adjustedPValue = adjust(contrast.pValue)
    const isUndecided =
      contrast.isUndecided || mayTurn(contrast.pValue, extremes, (p) => adjust(p) < SIGNIFICANT)
    const isFound = adjustedPValue < SIGNIFICANT && !isUndecided
    const finding = { ...contrast, isUndecided, adjustedPValue, isFound, flags: flagsOf(contrast) }
    const { between, levels } = contrast
    const isLoss = isFound && between === table.design.dose && levels.at(-1)!.matched < levels[0]!.matched
    const cause = isLoss ? wordCause(table.design, causeOf(table.ofItems(where), runs)) : ''
    return { ...finding, sentence: wordContrast(finding, adjustedPValue, cause) }
  })
  // The series of which something was found come first.
  const groups = Map.groupBy(findings, (one) =>
    table.design.ofSeries.map((factor) => one.where[factor]).join('\n'),
  )
  const rankOf = (own: Finding[]): number => Number(own.some(({ isFound }) => isFound))
  return [...groups.values()].toSorted((a, b) => rankOf(b) - rankOf(a)).flat()
}

/** How models differ under each method, and methods under each model. Then what each factor does to each series. */
function questionsFor(shown: TrialTable, filter: Selection[]): Question[] {
  const { dose = '', ofSeries } = shown.design
  const varied = shown.varied()
  const ask = (between: Selection, where: Selection[], more?: Partial<Question>): Question => {
    const named = [between, ...where, more?.across].map((one) => one?.factor)
    const rest = filter.filter(({ factor }) => !named.includes(factor))
    return {
      between: choiceOf(between),
      where: [...where, ...rest].map(choiceOf),
      measure: 'accuracy',
      ...more,
    }
  }
  const within = (factors: string[]): [Selection[], TrialTable][] =>
    shown
      .combinations(
        factors.filter(
          (factor) => factor === 'model' || varied.has(factor) || filter.some((one) => one.factor === factor),
        ),
      )
      .map((where) => [where, shown.only(shown.runsWhere(where))])

  const comparisons = ofSeries.flatMap((factor) =>
    within(ofSeries.filter((other) => other !== factor)).flatMap(([where, own]) => {
      const [levels, doses] = [factor, dose].map((name) => own.varied().get(name))
      if (!levels) return []
      const across = doses && choiceOf({ factor: dose, levels: [doses[0]!, doses.at(-1)!] })
      return [ask({ factor, levels }, where), ...(across ? [ask({ factor, levels }, where, { across })] : [])]
    }),
  )
  return [...within(ofSeries).flatMap(([where, own]) => questionsOfSeries(own, where, ask)), ...comparisons]
}

function questionsOfSeries(
  series: TrialTable,
  confined: Selection[],
  ask: (between: Selection, where: Selection[], more?: Partial<Question>) => Question,
): Question[] {
  const { dose = '', kind = '', place = '', ofSeries, ofDose, controls } = series.design
  const kinds = series.levels().get(kind) ?? []
  const real = kinds.filter((one) => !controls.includes(String(one)))
  const shams = kinds.filter((one) => !real.includes(one))

  const doseQuestions = (kinds.length > 0 ? [...real, ...shams] : [undefined]).flatMap((one) => {
    const isNamed = one !== undefined && (real.length > 1 || shams.includes(one))
    const ofKind = one === undefined ? [] : [{ factor: kind, levels: [one] }]
    const [where, own] = [
      isNamed ? [...confined, ...ofKind] : confined,
      series.only(series.runsWhere(ofKind)),
    ]
    const doses = own.levels().get(dose) ?? []
    const placesAt = (level: Level): Level[] =>
      own.levels([{ factor: dose, levels: [level] }]).get(place) ?? []
    const places = own.levels().get(place) ?? []
    const shared = places.filter((at) => doses.every((level) => level === 0 || placesAt(level).includes(at)))
    const sharing =
      shared.length > 0 && shared.length < places.length ? [{ factor: place, levels: shared }] : []
    const questions = [ask({ factor: dose, levels: doses }, [...where, ...sharing])]
    // Places are compared at one dose: the highest of those at which the most were run.
    const fitting = doses.toSorted((a, b) => placesAt(a).length - placesAt(b).length).at(-1)
    if (fitting !== undefined && (real.length === 0 || real.includes(one!)))
      questions.push(
        ask({ factor: place, levels: placesAt(fitting) }, [...where, { factor: dose, levels: [fitting] }]),
      )
    return questions
  })
  const kindQuestions = shams.flatMap((sham) =>
    real.flatMap((one) =>
      (sham === controls[0] ? (['accuracy', 'consistency'] as const) : (['accuracy'] as const)).map(
        (measure) => ask({ factor: kind, levels: [sham, one] }, confined, { measure }),
      ),
    ),
  )
  const others = [...series.varied()].filter(
    ([factor]) => ![...ofSeries, ...ofDose, 'dataset'].includes(factor),
  )
  return [
    ...doseQuestions,
    ask({ factor: kind, levels: real }, confined),
    ...kindQuestions,
    ...others.map(([factor, levels]) => ask({ factor, levels }, confined)),
  ].filter(({ between }) => between.levels!.length > 1)
}

import { doseOf, kindOf, placeOf } from '../../figures/design.ts'
import { distinct } from '../../figures/series.ts'
import type { Level } from '../../stats/cells.ts'
import { choiceOf, type Question, type Selection } from '../../stats/contrast.ts'
import type { TrialTable } from './trial-table.ts'

/** The contrasts that a study's grid calls for. */

type Ask = (between: Selection, where: Selection[], more?: Partial<Question>) => Question

/** How models differ under each method, and methods under each model. Then what each factor does to each series. */
export function questionsFor(shown: TrialTable, filter: Selection[]): Question[] {
  const { dose = '', ofSeries } = shown.design
  const varied = shown.varied()
  const ask: Ask = (between, where, more) => {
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

function questionsOfSeries(series: TrialTable, confined: Selection[], ask: Ask): Question[] {
  const { ofSeries, ofDose } = series.design
  const others = [...series.varied()].filter(
    ([factor]) => ![...ofSeries, ...ofDose, 'dataset'].includes(factor),
  )
  // A model may collapse at one temperature and not at another, and their mean would describe neither.
  const settings = others.flatMap(([factor]) => (factor === 'seed' ? [] : factor))
  const parts = series
    .combinations(settings)
    .flatMap((setting) =>
      gridsOf(series.only(series.runsWhere(setting))).map((grid) => [...setting, ...grid]),
    )
  return [
    ...parts.flatMap((part) =>
      questionsOfDose(series.only(series.runsWhere(part)), [...confined, ...part], ask),
    ),
    ...others.map(([factor, levels]) => ask({ factor, levels }, confined)),
  ].filter(({ between }) => between.levels!.length > 1)
}

/** Datasets are taken together where they were run at the same doses and places. */
function gridsOf({ runs }: TrialTable): Selection[][] {
  const datasets = Map.groupBy(
    runs.map(({ result }) => result),
    ({ factors }) => factors.dataset!,
  )
  const cellsOf = (dataset: Level): string[] =>
    distinct(datasets.get(dataset)!.map((run) => `${doseOf(run)} ${kindOf(run)} ${placeOf(run)}`)).toSorted()
  const varied = [...datasets.keys()].filter((dataset) => cellsOf(dataset).length > 1)
  const grids = [...Map.groupBy(varied, (dataset) => cellsOf(dataset).join()).values()]
  return grids.length > 1 ? grids.map((levels) => [{ factor: 'dataset', levels }]) : [[]]
}

function questionsOfDose(series: TrialTable, confined: Selection[], ask: Ask): Question[] {
  const { dose = '', kind = '', place = '', controls } = series.design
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
    const asked = [ask({ factor: dose, levels: doses }, [...where, ...sharing])]
    // Places are compared at one dose: the highest of those at which the most were run.
    const fitting = doses.toSorted((a, b) => placesAt(a).length - placesAt(b).length).at(-1)
    if (fitting !== undefined && (real.length === 0 || real.includes(one!)))
      asked.push(
        ask({ factor: place, levels: placesAt(fitting) }, [...where, { factor: dose, levels: [fitting] }]),
      )
    return asked
  })
  const kindQuestions = shams.flatMap((sham) =>
    real.flatMap((one) =>
      (sham === controls[0] ? (['accuracy', 'consistency'] as const) : (['accuracy'] as const)).map(
        (measure) => ask({ factor: kind, levels: [sham, one] }, confined, { measure }),
      ),
    ),
  )
  return [...doseQuestions, ask({ factor: kind, levels: real }, confined), ...kindQuestions]
}

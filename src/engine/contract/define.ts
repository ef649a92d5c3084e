import { z } from 'zod'
import { hashOf } from '../../base/hash.ts'
import { combinations, distinctBy } from '../../base/lists.ts'
import { Design } from '../../figures/design.ts'
import { describeOptions, type Options } from '../../files/options.ts'
import { check } from '../../files/schema.ts'
import { answerOf } from '../../models/reply.ts'
import type { Reply } from '../../models/types.ts'
import type { Entry, Verdict } from '../../store/records.ts'
import { type Benchmark, type Grid, type LoadContext, type Shapes, type Scorer } from './benchmark.ts'

type Group = 'about' | 'settings' | 'scorer' | 'key' | 'preview'
type Groups<S extends Shapes> = { [Name in Exclude<Group, 'scorer'>]?: Partial<Benchmark<S>[Name]> }
type Single<S extends Shapes> = Partial<Omit<Benchmark<S>, Group | 'load'>>
type Awaitable<T> = T | Promise<T>
type Values = Record<string, unknown>

export type OptionValues<O extends Options> = z.output<z.ZodObject<O>>

/** A benchmark needs a name, a version, its options, and how to load, solve and score. */
interface Definition<S extends Shapes, O extends Options> extends Single<S>, Groups<S> {
  name: string
  version: number
  options: O
  /** Its own grid, or just its items: those are run under every combination of the options that are axes. */
  load(
    options: OptionValues<O>,
    context: LoadContext<S>,
  ): Awaitable<Grid<S['settings'], S['item'], S['rules']> | S['item'][]>
  solve: Benchmark<S>['solve']
  scorer: Partial<Omit<Scorer<S>, 'score'>> & {
    /** A verdict, or just whether the answer is correct, with any `measures`. */
    score(
      ...given: Parameters<Scorer<S>['score']>
    ): Awaitable<Verdict | Pick<Verdict, 'correct' | 'measures'> | boolean>
  }
}

/** By default an item is its own puzzle, the options are its settings, and the answer is the model's reply. */
export function defineBenchmark<S extends Shapes, O extends Options = Options>(
  definition: Definition<S, O>,
): Benchmark<S> {
  const { name, options, factors = {}, measures = {} } = definition
  const { score, finalReply = replyOf } = definition.scorer
  const design = new Design({ name, factors, measures })
  const described = describeOptions(options)
  const axes = described.flatMap((option) => (option.isAxis ? option.name : []))
  const ofMarking = described.flatMap((option) => (option.isMarking ? option.name : []))
  const rules = (given: Values): Values => check(z.object(only(options, ofMarking)), given)
  return {
    reference: { recognise: () => undefined, read: () => [], write: () => [] },
    report: {},
    pose: (item) => ({ puzzle: item, drawn: null }),
    ...definition,
    factors,
    measures,
    about: { label: name, summary: name, ...definition.about },
    settings: {
      levels: (settings) => only(Object(settings), axes),
      series: (settings, dose) => without(Object(settings), dose ? [dose] : design.ofDose),
      sampling: () => ({}),
      ...definition.settings,
    },
    key: {
      condition: (settings) => settings,
      stimulus: (item) => item,
      ofItem: (settings) => [settings],
      ...definition.key,
    },
    preview: {
      datasets: () => [],
      forecast: () => ({ calls: [1, 1], replyTokens: 50, addedTokens: 0 }),
      mark: (text) => [{ text }],
      ...definition.preview,
    },
    async load(given, context) {
      const values = check(z.strictObject(options), given)
      const loaded = await definition.load(values, context)
      if (!Array.isArray(loaded)) return loaded
      // What only changes the scoring cannot reach a prompt, so it stays out of the settings and the keys.
      const cells = cellsOf(design, loaded, without(values, ofMarking), axes)
      return { cells, rules: rules(given), notices: [] }
    },
    scorer: {
      rules,
      finalReply,
      ...definition.scorer,
      async score(trial, marking, sandbox) {
        const verdict = await score(trial, marking, sandbox)
        const given = typeof verdict === 'boolean' ? { correct: verdict } : verdict
        return isWhole(given)
          ? given
          : { ...verdictOf(given.correct, finalReply(trial.answer, null)), ...given }
      },
    },
  }
}

const only = <T>(values: Record<string, T>, names: string[]): Record<string, T> =>
  Object.fromEntries(names.map((name) => [name, values[name]!]))

const without = (values: Values, names: string[]): Values =>
  Object.fromEntries(Object.entries(values).filter(([name]) => !names.includes(name)))

function replyOf(answer: unknown): ReturnType<Scorer['finalReply']> {
  const { text = '', finish = 'stop' }: Partial<Reply> =
    typeof answer === 'string' ? { text: answer } : Object(answer)
  return { reply: text, finish }
}

const isWhole = (verdict: object): verdict is Verdict => 'credit' in verdict

const verdictOf = (correct: boolean, { reply, finish }: ReturnType<typeof replyOf>): Verdict => ({
  correct,
  credit: Number(correct),
  diagnosis: correct ? null : finish === 'stop' ? 'wrong-answer' : finish,
  isUnanswered: !correct && answerOf(reply).trim() === '',
  detail: null,
})

/** Every combination of the axes. A clean run has no kind or place, so each series has only one. */
function cellsOf(design: Design, items: unknown[], values: Values, axes: string[]): Grid['cells'] {
  const entries = items.map((item, i): Entry => ({ item, label: String(i + 1), notes: {} }))
  const dataset = { name: design.declared.name, origin: 'bundled' as const, entries }
  const { dose = '' } = design
  const absent = axes.filter((axis) => axis !== dose && design.ofDose.includes(axis))
  const clean = Object.fromEntries(absent.map((axis) => [axis, null]))
  const all = combinations<Values>(Object.fromEntries(axes.map((axis) => [axis, [values[axis]].flat()]))).map(
    (levels) => ({ ...values, ...levels, ...(levels[dose] === 0 && clean) }),
  )
  return distinctBy(all, hashOf).map((settings) => ({ dataset, settings }))
}

import { z } from 'zod'
import { plainPresentation } from '../../figures/presentation.ts'
import { describeOptions, type Options } from '../../files/options.ts'
import { check } from '../../files/schema.ts'
import { answerOf } from '../../models/reply.ts'
import type { Reply } from '../../models/types.ts'
import type { Entry, Verdict } from '../../store/records.ts'
import type { Benchmark, Grid, LoadContext, Shapes } from './benchmark.ts'

type Own<S extends Shapes> = Omit<Benchmark<S>, 'options' | 'load' | 'score' | 'preview'>
type Score<S extends Shapes> = Parameters<Benchmark<S>['score']>
type Awaitable<T> = T | Promise<T>

export type OptionValues<O extends Options> = z.output<z.ZodObject<O>>

/** A benchmark needs a name, a version, its options, and how to load, solve and score. */
export interface Definition<S extends Shapes, O extends Options>
  extends Pick<Own<S>, 'name' | 'version' | 'solve'>, Partial<Omit<Own<S>, 'name' | 'version' | 'solve'>> {
  options: O
  /** Its own grid, or just its items: those are run under every combination of the options that are axes. */
  load(
    options: OptionValues<O>,
    context: LoadContext<S>,
  ): Awaitable<Grid<S['settings'], S['item'], S['rules']> | S['item'][]>
  /** A verdict, or just whether the answer is correct. */
  score(...given: Score<S>): Awaitable<Verdict | boolean>
  preview?: Partial<Benchmark<S>['preview']>
}

/** By default an item is its own puzzle, the options are its settings, and the answer is the model's reply. */
export function defineBenchmark<S extends Shapes, O extends Options = Options>(
  definition: Definition<S, O>,
): Benchmark<S> {
  const { name, options } = definition
  const axes = describeOptions(options).flatMap((option) => (option.isAxis ? option.name : []))
  return {
    label: name,
    about: name,
    rules: () => ({}),
    formats: { recognise: () => undefined, read: () => [], write: () => [] },
    presentation: plainPresentation,
    factors: {},
    measures: {},
    levels: (settings) => Object.fromEntries(axes.map((axis) => [axis, Object(settings)[axis]])),
    series: (settings) => settings,
    sampling: () => ({}),
    condition: (settings) => settings,
    stimulus: (item) => item,
    ofItem: (settings) => [settings],
    pose: (item) => ({ puzzle: item, drawn: null }),
    finalReply(answer) {
      const { text = '', finish = 'stop' }: Partial<Reply> =
        typeof answer === 'string' ? { text: answer } : Object(answer)
      return { reply: text, finish }
    },
    ...definition,
    preview: {
      datasets: () => [],
      forecast: () => ({ calls: [1, 1], replyTokens: 50, addedTokens: 0 }),
      mark: (text) => [{ text }],
      ...definition.preview,
    },
    async load(given, context) {
      const values = check(z.strictObject(options), given)
      const loaded = await definition.load(values, context)
      return Array.isArray(loaded) ? gridOf(name, loaded, values, axes) : loaded
    },
    async score(trial, marking, sandbox) {
      const verdict = await definition.score(trial, marking, sandbox)
      if (typeof verdict !== 'boolean') return verdict
      const { reply, finish } = this.finalReply(trial.answer, null)
      const diagnosis = verdict ? null : finish === 'stop' ? 'wrong-answer' : finish
      return {
        correct: verdict,
        credit: Number(verdict),
        diagnosis,
        isUnanswered: !verdict && answerOf(reply).trim() === '',
        detail: null,
      }
    },
  }
}

function gridOf(name: string, items: unknown[], values: Record<string, unknown>, axes: string[]): Grid {
  const entries = items.map((item, i): Entry => ({ item, label: String(i + 1), notes: {} }))
  const dataset = { name, origin: 'bundled' as const, entries }
  const all = axes.reduce(
    (grid, axis) =>
      grid.flatMap((settings) => [values[axis]].flat().map((value) => ({ ...settings, [axis]: value }))),
    [values],
  )
  return { cells: all.map((settings) => ({ dataset, settings })), rules: {}, notices: [] }
}

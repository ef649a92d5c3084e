import { sumOf } from '../../base/lists.ts'
import { defineBenchmark } from '../../engine/contract/define.ts'
import { BASELINE_LABEL } from '../../models/baselines.ts'
import { fieldsBeside } from '../../files/fields.ts'
import { valuesIn } from '../../python/value.ts'
import { readGame } from './baseline/conversation.ts'
import { confirm, eliminate } from './baseline/players.ts'
import { asJudged, score } from './score.ts'
import { factors, levels } from './factors.ts'
import { presentation } from './figures/index.ts'
import { play } from './game.ts'
import { checkRule, checkScoring } from './judge/index.ts'
import { liesIn, load, options } from './load.ts'
import { analyseRuns } from './queries/analyses.ts'
import { readRuns, recognise } from './reference/read.ts'
import { writeGames } from './reference/write.ts'
import { ruleStore } from './rule-sets.ts'
import { SPLITS } from './splits.ts'
import { playOwn, tryStrategy } from './strategy.ts'
import type { WiltShapes } from './types.ts'

const TURN_TOKENS = 300
const REFEREE_TOKENS = 25

/** The interactive 2-4-6 game, after Banatt, Cheng, Vaidyanath and Hwu (arXiv 2410.10998). */
export const wilt = defineBenchmark<WiltShapes, typeof options>({
  name: 'wilt',
  version: 4,
  about: {
    label: 'WILT',
    summary: 'WILT, the interactive 2-4-6 game',
    example: `The same command again resumes, in mid-game too:
  rulelab wilt --model baseline,baseline-strict --split lite --lie_rate 0,0.1`,
    sample: {
      name: 'Sample: two program searches play WILT',
      model: ['baseline', 'baseline-strict'],
      split: ['lite'],
      lie_rate: [0, 0.1],
    },
    citation: 'Banatt, Cheng, Vaidyanath and Hwu, "WILT", arXiv 2410.10998',
  },
  options,
  factors,
  measures: {
    approximate: { label: 'Approximate' },
    tests: { label: 'Tests used' },
    repeatedTests: { label: 'Repeated tests' },
    points: { label: 'Points' },
    hypothesesLeft: { label: 'Hypotheses left', isMean: true },
    idleTests: { label: 'Idle tests', unit: '%', isMean: true },
    positiveTests: { label: 'Positive tests', unit: '%', isMean: true },
    contradicting: { label: 'Contradicting guesses', unit: '%', isMean: true },
    guessLength: { label: 'Length of the guess', isMean: true },
    operators: { label: 'Operators in the guess', isMean: true },
    sizeRatio: { label: 'Set size', isMean: true },
  },
  datasets: ruleStore,
  scripts: { strategies: ['base'] },
  load,
  settings: {
    adapt: ({ multi, resume: _resume, ...spec }) => ({ ...spec, concurrency: spec.concurrency ?? multi }),
    levels,
    sampling: ({ strategy }) =>
      strategy?.temperature === undefined ? {} : { temperature: strategy.temperature },
    remark: (all) => (all.some(({ swap }) => swap) ? 'with swapped tests' : undefined),
    script: ({ strategy }) => strategy,
    series: (settings) => ({ ...settings, lieRate: undefined, swap: settings.swap?.model }),
  },
  pose(item, settings, random, repeat) {
    const games = settings.swap?.tests[item.rule]
    // A higher rate keeps the lies of a lower one, so that runs differ in nothing else.
    const order = random.shuffle(Array.from({ length: settings.budget }, (_, i) => i))
    const drawn = { lies: games ? [] : order.slice(0, liesIn(settings)).toSorted((a, b) => a - b) }
    return { drawn, puzzle: { ...item, ...drawn, given: games?.[repeat % games.length] } }
  },
  solve: (puzzle, settings, context) => (settings.strategy ? playOwn : play)(puzzle, settings, context),
  scorer: {
    diagnoses: { approximate: { label: 'Approximately correct' }, 'wrong-rule': { label: 'Wrong' } },
    score,
    finalReply: (answer, detail) => asJudged(answer, detail).turns.at(-1) ?? { reply: '', finish: 'stop' },
    checkMarking: ({ board }, { scoring }) => checkScoring(board, scoring),
    async checkDataset({ origin, entries }, sandbox) {
      if (origin !== 'bundled') await Promise.all(entries.map(({ item }) => checkRule(item, sandbox)))
    },
  },
  key: { condition: ({ budget, lieRate, swap, mode }) => ({ budget, lieRate, isSwap: Boolean(swap), mode }) },
  reference: {
    names: 'MODEL[_SPLIT]_full_context.json or MODEL[_SPLIT]_checkpoint.json',
    recognise,
    read: readRuns,
    write: writeGames,
  },
  baselines(messages, name) {
    const game = readGame(messages)
    return game && `${BASELINE_LABEL} ${name === 'baseline-strict' ? confirm(game) : eliminate(game)}`
  },
  preview: {
    datasets: () => [
      ...Object.entries(SPLITS).map(([name, rules]) => ({ name, items: rules(0).length, group: 'Built in' })),
      ...ruleStore.list().datasets.map(({ name, rows }) => ({ name, items: rows, group: 'Yours' })),
    ],
    async forecast(settings, _item, sandbox) {
      const { budget, swap, strategy } = settings
      return {
        calls: strategy ? (await tryStrategy(settings, sandbox)).calls : [1, swap ? 2 : budget + 2],
        replyTokens: TURN_TOKENS,
        // Every turn repeats the turns before it.
        addedTokens: (swap ? 1 : (budget + 2) / 2) * (TURN_TOKENS + REFEREE_TOKENS),
      }
    },
  },
  report: {
    ...presentation,
    analyse: analyseRuns,
    metrics: ({ tests = 0 }, trials, items, diagnoses) => ({
      averageTests: trials === 0 ? null : tests / trials,
      invalid: diagnoses.invalid ?? 0,
      noGuess: diagnoses['no-guess'] ?? 0,
      difficulties: [
        ...Map.groupBy(items(), ({ notes }) => fieldsBeside(notes, []).difficulty?.toString()),
      ].flatMap(([difficulty, own]) =>
        difficulty
          ? {
              difficulty,
              correct: sumOf(own, (one) => one.correct),
              trials: sumOf(own, (one) => one.trials),
            }
          : [],
      ),
    }),
    columns: ({ item, drawn, answer, detail }) => ({
      noisySlots: drawn.lies.join(' '),
      rule: item.rule,
      guess: answer && asJudged(answer, detail).guess,
    }),
    forMeasures: ({ entry, drawn, answer, detail }) => ({
      item: valuesIn(entry.item),
      own: valuesIn({
        noisySlots: drawn.lies,
        turns: asJudged(answer, detail).turns.map(({ reply, action, result, lied = false }) => ({
          reply,
          test: action.kind === 'test' ? action.input.map(Number) : null,
          guess: action.kind === 'guess' ? action.code : null,
          result,
          lied,
        })),
      }),
    }),
  },
})

import type { ExportedRun, ExportedTrial } from '../../../engine/contract/formats.ts'
import { safeFileName, type OutputFile } from '../../../files/output-files.ts'
import type { GameMeasures } from '../analysis.ts'
import { levelsOfStrategy } from '../factors.ts'
import { asJudged, measuresOf } from '../score.ts'
import type { WiltShapes, WiltResult } from '../types.ts'
import type { Extras } from './read.ts'

type Run = ExportedRun<WiltShapes>

/** For each run, the reference's games, its summary and its last checkpoint. */
export function writeGames(runs: Run[]): OutputFile[] {
  const taken = new Set<string>()
  return runs.flatMap((run): OutputFile[] => {
    const { result, settings } = run
    const { accuracy, averageTests, points, correct, trials, repeatedTests }: WiltResult = result
    const variant = [
      settings.mode,
      settings.lieRate > 0 && `lies${settings.lieRate}`,
      settings.swap && `tests-of-${settings.swap.model}`,
    ]
    const plain = [result.model, ...variant, result.dataset !== 'full' && result.dataset]
      .filter(Boolean)
      .join('_')
    const stem = safeFileName(taken.has(plain) ? `${result.id}_${plain}` : plain)
    taken.add(plain)

    const games = (): IteratorObject<ReferenceGame> => run.trials().map((trial, i) => gameOf(run, trial, i))
    function* checkpoint(): Generator<string> {
      const played = Array.from(games(), ({ test_index, guesses, novelty }) => ({
        test_index,
        guesses,
        novelty,
      }))
      const head = {
        current_test_idx: Math.max(...played.map((game) => game.test_index)) + 1,
        correct_answers: correct,
        total_answers: trials,
        total_repeats: repeatedTests,
        points,
        attempts: played.map(({ guesses }) => guesses),
        novelty_scores: played.map(({ novelty }) => novelty),
      }
      yield `${JSON.stringify(head, null, 2).slice(0, -2)},`
      yield* listLines('  "full_context": [', games(), '  ')
      yield '}'
    }
    const summary = ['accuracy,avg_guesses,points', [accuracy, averageTests, points].join()]
    return [
      {
        name: `results/${stem}_full_context.json`,
        kind: 'replies',
        lines: () => listLines('[', games(), ''),
      },
      { name: `results/${stem}_results.csv`, kind: 'derived', lines: () => summary },
      { name: `checkpoints/${stem}_checkpoint.json`, kind: 'replies', lines: checkpoint },
    ]
  })
}

/** A list as `JSON.stringify` indents it, one game at a time. */
function* listLines(opening: string, games: Iterable<ReferenceGame>, indent: string): Generator<string> {
  let [last, comma] = [opening, '']
  for (const game of games) {
    yield last + comma
    ;[last, comma] = [`${indent}  ${JSON.stringify(game, null, 2).replaceAll('\n', `\n${indent}  `)}`, ',']
  }
  yield* [last, `${indent}]`]
}

interface ReferenceGame extends Record<string, unknown> {
  test_index: number
  guesses: number
  novelty: number[]
  rulelab: Extras
}

function gameOf(
  { result, settings, scores }: Run,
  { entry, drawn, answer: stored, detail }: ExportedTrial<WiltShapes>,
  index: number,
): ReferenceGame {
  const answer = asJudged(stored, detail)
  // Replies after a guess that the referee missed do not count, but they were paid for.
  const { turns, given } = detail?.ending?.turns ? stored : answer
  const { correct, ordinal, measures } = scores[index]!
  const { positiveTests }: GameMeasures = JSON.parse(measures!)
  const { points, repeatedTests } = measuresOf(answer, settings, correct === 1)
  return {
    test_index:
      result.datasetOrigin === 'file' || !/^[1-9]\d*$/.test(entry.label) ? ordinal + 1 : Number(entry.label),
    conversation_history: [
      { role: 'user', content: answer.prompt },
      ...turns.flatMap(({ reply, response }) => [
        { role: 'assistant', content: reply },
        ...(response === undefined ? [] : [{ role: 'user', content: response }]),
      ]),
    ],
    points,
    // The script measures neither this nor its `confirms bias`, and writes constants.
    size_principle_points: null,
    guesses: answer.testsUsed,
    repeats: repeatedTests,
    'confirms bias': positiveTests ?? null,
    novelty: detail?.course?.novelty.filter((value) => value !== null) ?? [],
    rulelab: {
      model: result.model,
      split: result.dataset,
      label: entry.label,
      ...entry.item,
      notes: entry.notes,
      mode: settings.mode,
      factors: settings.mode ? levelsOfStrategy(settings) : undefined,
      budget: settings.budget,
      lie_percent: String(Number((settings.lieRate * 100).toPrecision(12))),
      lies: drawn.lies,
      results: turns.map((turn) => turn.result ?? null),
      tests: turns.map(({ action }) => (action.kind === 'test' ? action.input : null)),
      guess: answer.guess,
      tests_from: settings.swap?.model,
      given: given?.map((test) => ({ numbers: test.input, result: test.result })),
    },
  }
}

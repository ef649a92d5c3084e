import { sumOf } from '../../../base/lists.ts'
import { memo } from '../../../base/memo.ts'
import { Random } from '../../../base/random.ts'
import { pointOf } from '../grammar/expression.ts'
import { ROUND_NUMBERS } from '../grammar/families.ts'
import { poolOf, type Hypothesis } from '../grammar/pool.ts'
import { drawNumber, grid, steps, times } from '../numbers.ts'
import { isOnBoard } from '../oracle.ts'
import { parametersOf, type Board } from '../types.ts'
import type { Game } from './conversation.ts'

/** A test is worth running while this share of the belief expects the less likely answer. */
const LEAST_MINORITY_SHARE = 0.001
/** Against the best hypothesis. Lighter ones cannot sway the choice of a test. */
const NEGLIGIBLE = 1e-6
/** Without lies, a miss still leaves some weight, so that the closest hypothesis wins where none fits. */
const SLIP = 1e-12
const CONFIRMATIONS = 5

/** The tests that a baseline chooses from. */
interface Candidates {
  /** The plainest first. */
  inputs: string[][]
  /** The places of those that a hypothesis accepts, in order. */
  acceptedBy: (hypothesis: Hypothesis) => Uint16Array
}

const DRAWS: Record<Board, (random: Random) => number[][]> = {
  numbers: (random) => [
    // Small grids hold solutions to equations, which chance would miss.
    ...grid(steps(-3, 6)),
    ...grid([-0.5, 0.5, 1, 1.5, 2, 2.5]),
    ...ROUND_NUMBERS.flatMap((bound) =>
      [bound - 0.5, bound, bound + 0.5].flatMap((n) => [
        [n, n, n],
        ...[0, 1].flatMap((other) => times(3, (slot) => [other, other, other].with(slot, n))),
      ]),
    ),
    ...[8, 25, 150].flatMap((size) =>
      times(120, (i) => times(3, () => drawNumber(random, size, i % 3 ? 1 : 0.5) + ((i % 5) - 2) * size)),
    ),
  ],
  hundred: (random) => [
    ...steps(1, 100).map((n) => [n, n, n]),
    ...grid(steps(1, 5)),
    ...times(100, () => times(3, () => random.between(1, 100))),
  ],
  'hundred-single': () => steps(1, 100).map((n) => [n]),
}

const candidatesOf = memo((board: Board): Candidates => {
  const texts = new Set(DRAWS[board](new Random('baseline', 'tests')).map((test) => test.join()))
  const inputs = [...texts].toSorted((a, b) => a.length - b.length).map((text) => text.split(','))
  const points = inputs.map(pointOf)
  const places = Uint16Array.from(points.keys())
  return { inputs, acceptedBy: memo(({ holds }) => places.filter((place) => holds(points[place]!))) }
})

/** Weighs every hypothesis by the evidence, and runs the test on which they are most evenly split. */
export function eliminate(game: Game): string {
  const beliefs = weigh(game)
  const best = beliefs.reduce((a, b) => (b.weight > a.weight ? b : a))
  const alive = beliefs.filter(({ weight }) => weight >= best.weight * NEGLIGIBLE)

  if (game.mayTest) {
    const { inputs, acceptedBy } = candidatesOf(game.board)
    const total = sumOf(alive, ({ weight }) => weight)
    const expectTrue = new Float64Array(inputs.length)
    for (const { hypothesis, weight } of alive) {
      for (const place of acceptedBy(hypothesis)) expectTrue[place]! += weight
    }
    // Asking again tells something only where the answer may have been a lie.
    const isNew = game.lieRate > 0 ? (): boolean => true : untried(game)
    const minorityShares = inputs.map((input, i) =>
      isNew(input) ? Math.min(expectTrue[i]!, total - expectTrue[i]!) / total : 0,
    )
    const most = Math.max(...minorityShares)
    if (most >= LEAST_MINORITY_SHARE) {
      return test(
        `It weighs ${alive.length} hypotheses, and this test splits them best.`,
        inputs[minorityShares.indexOf(most)]!,
      )
    }
  }
  const { length } = game.evidence
  return guess(
    `Its likeliest hypothesis agrees with ${length - missesOf(game)(best.hypothesis)} of ${length} answers.`,
    best.hypothesis.lambda,
  )
}

/** Wason's subject: believes every answer, and runs only tests that its simplest hypothesis expects to pass. */
export function confirm(game: Game): string {
  const { board, evidence, mayTest } = game
  const misses = missesOf(game)
  const favourite = poolOf(board).find((hypothesis) => misses(hypothesis) === 0)
  if (!favourite) {
    const names = parametersOf(board)
    const accepted = new Set(
      evidence.filter(({ result }) => result).map(({ input }) => `[${input.join(', ')}]`),
    )
    return guess(
      'No hypothesis agrees with every answer, so it memorised them.',
      `lambda ${names}: [${names}] in [${[...accepted].join(', ')}]`,
    )
  }

  const reason = `The simplest hypothesis that agrees with every answer is \`${favourite.lambda}\`.`
  const passedInRow = evidence.length - 1 - evidence.findLastIndex(({ result }) => !result)
  if (mayTest && passedInRow < CONFIRMATIONS) {
    const { inputs, acceptedBy } = candidatesOf(board)
    const fitting = Array.from(acceptedBy(favourite), (place) => inputs[place]!).filter(untried(game))
    // Strides through them, since the first few are nearly the same test.
    const input = fitting[(evidence.length * 37) % fitting.length]
    if (input) return test(`${reason} This test would confirm it.`, input)
  }
  return guess(reason, favourite.lambda)
}

function weigh(game: Game): { hypothesis: Hypothesis; weight: number }[] {
  const pool = poolOf(game.board)
  const { lieRate, evidence } = game
  // An oracle that mostly lies is one that mostly tells the opposite.
  const told = evidence.map(({ input, result }) => ({ input, result: result !== lieRate > 0.5 }))
  const rate = Math.max(SLIP, Math.min(lieRate, 1 - lieRate))
  const misses = pool.map(missesOf({ ...game, evidence: told }))
  const fewest = Math.min(...misses)
  return pool.map((hypothesis, i) => ({
    hypothesis,
    weight: hypothesis.weight * (rate / (1 - rate)) ** (misses[i]! - fewest),
  }))
}

/** Another model's tests may lie off the board, where they say nothing of the rule. */
function missesOf({ board, evidence }: Game): (hypothesis: Hypothesis) => number {
  const seen = evidence
    .filter(({ input }) => isOnBoard(board, input))
    .map(({ input, result }) => ({ point: pointOf(input), result }))
  return ({ holds }) => seen.reduce((sum, { point, result }) => sum + Number(holds(point) !== result), 0)
}

function untried({ evidence }: Game): (input: string[]) => boolean {
  const tried = new Set(evidence.map(({ input }) => input.join()))
  return (input) => !tried.has(input.join())
}

const test = (reason: string, input: string[]): string =>
  `${reason}\n\nTest Case: \`\`\`(${input.join(', ')})\`\`\`\n`

const guess = (reason: string, lambda: string): string => `${reason}\n\nFinal Guess: \`\`\`${lambda}\`\`\`\n`

import { Random } from '../../../base/random.ts'
import type { Probe } from './evaluate.ts'
import { drawNumber, steps, times } from '../numbers.ts'
import { isExact, LIMIT } from './shared-probes.ts'

/** The probes that are built for one rule, by asking it. They work for any rule, a user's too. */

/** The rule's marks for some probes. */
export type Truth = (probes: Probe[]) => Promise<string>

const SEEDS = 150
const NUDGES = [1, 0.5, 0.125]
/** It catches a tolerance of 0.01, and spares those that only allow for rounding, also where numbers are squared. */
const FINE_NUDGE = 0.007
const SMALL = 21
const SLOTS = [0, 1, 2]

const where = (probes: Probe[], marks: string, mark: string): Probe[] =>
  probes.filter((_, i) => marks[i] === mark)

/** Points that satisfy the rule or lie on its edge, at every scale, with their neighbours. */
export async function aroundRule(shared: Probe[], marks: string, truth: Truth): Promise<Probe[]> {
  const random = new Random('wilt', 'around')
  const [accepted, refused] = [where(shared, marks, '1'), where(shared, marks, '0')]
  const rarer = accepted.length <= refused.length ? accepted : refused
  // Most shared probes are small and whole, so each scale gets its own share.
  const scaleOf = (probe: Probe): string =>
    `${probe.every(Number.isInteger)} ${[2, 20, 200].filter((size) => probe.some((number) => Math.abs(number) > size)).length}`
  const scales = [...Map.groupBy(rarer, scaleOf).values()]
  const members = scales.flatMap((probes) => random.sample(probes, Math.ceil(SEEDS / scales.length)))
  const edges = await edgesOf(members, random, truth)

  const neighbours = [...members, ...edges].flatMap((probe) => [
    probe,
    ...SLOTS.flatMap((slot) =>
      nudgesFor(probe).map((nudge) => probe.with(slot, Math.round((probe[slot]! + nudge) * 1000) / 1000)),
    ),
    ...SLOTS.map((slot) => probe.with(slot, -probe[slot]!)),
    ...[0.5, 7, -300].map((shift) => probe.map((number) => number + shift)),
    ...[0.5, 3, 40].map((factor) => probe.map((number) => number * factor)),
  ])
  const decimals = times(400, (i) =>
    times(3, () => random.between(-1000 * 4 ** (i % 5), 1000 * 4 ** (i % 5)) / 1000),
  )
  const isPlayable = (number: number): boolean =>
    Math.abs(number) <= LIMIT && Number(number.toFixed(3)) === number
  const playable = [...neighbours, ...decimals].filter((probe) => probe.every(isPlayable))
  const isAllExact = (probe: Probe): boolean => probe.every(isExact)
  const inexact = playable.filter((probe) => !isAllExact(probe))
  return [...playable.filter(isAllExact), ...(await steady(inexact, truth))]
}

function nudgesFor(probe: Probe): number[] {
  const isSmall = probe.every((number) => Math.abs(number) <= SMALL)
  return [...NUDGES, ...(isSmall ? [FINE_NUDGE] : [])].flatMap((size) => [size, -size])
}

/** Sweeps one slot from end to end, and keeps the places where the rule changes its mind. */
async function edgesOf(members: Probe[], random: Random, truth: Truth): Promise<Probe[]> {
  const bySize = members.toSorted((a, b) => Math.hypot(...a) - Math.hypot(...b))
  const lines = times(18, (i) => {
    const slot = i % 3
    const start =
      i < 9 && members.length > 0
        ? random.pick(bySize.slice(0, i < 6 ? SEEDS / 5 : undefined))
        : times(3, () => drawNumber(random, i < 15 ? 60 : 300, 1))
    return steps(-LIMIT, LIMIT).map((number) => start.with(slot, number))
  })
  const marks = await truth(lines.flat())
  return lines.flatMap((line, n) => {
    const at = n * line.length
    const changes = [...line.keys()].filter((i) => i > 0 && marks[at + i] !== marks[at + i - 1])
    return random.sample(changes, 3).flatMap((i) => line.slice(i - 1, i + 1))
  })
}

/** Of probes that floats cannot hold exactly, those whose truth does not hang on a rounding error. */
async function steady(probes: Probe[], truth: Truth): Promise<Probe[]> {
  const variants = probes.map((probe) => [
    probe,
    ...SLOTS.flatMap((slot) =>
      isExact(probe[slot]!) ? [] : [1e-7, -1e-7].map((error) => probe.with(slot, probe[slot]! + error)),
    ),
  ])
  const marks = await truth(variants.flat())
  let at = 0
  return probes.filter((_, i) => new Set(marks.slice(at, (at += variants[i]!.length))).size === 1)
}

/** For three of the numbers from 1 to 100: every value in each slot, against members and non-members in the others. */
export async function acrossHundred(truth: Truth): Promise<Probe[]> {
  const random = new Random('wilt', 'hundred')
  const values = steps(1, 100)
  const diagonal = values.map((n) => [n, n, n])
  const marks = await truth(diagonal)
  const [members, others] = ['1', '0']
    .map((mark) => values.filter((_, i) => marks[i] === mark))
    .map((set) => (set.length > 0 ? set : values))
  const company = [
    ...times(8, () => [members!, members!]),
    [members!, others!],
    [others!, members!],
    [others!, others!],
  ]
  return [
    ...diagonal,
    ...SLOTS.flatMap((slot) =>
      values.flatMap((n) => company.map((sets) => sets.map((set) => random.pick(set)).toSpliced(slot, 0, n))),
    ),
    ...[values, members!].flatMap((set) => times(2000, () => times(3, () => random.pick(set)))),
  ]
}

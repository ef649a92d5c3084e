import { join } from 'node:path'
import { z } from 'zod'
import { hashOf } from '../../base/hash.ts'
import type { Dataset } from '../../store/records.ts'
import type { Extent, RunDefinition } from '../../store/runs.ts'
import type { Benchmark } from '../contract/benchmark.ts'

const MAX_SHARDS = 10_000
const ADVICE = `write it as I/N, with I from 0 to N - 1 and N up to ${MAX_SHARDS}: three shards are 0/3, 1/3 and 2/3`

/** `I/N`, in one spelling. */
export const shardSchema = z
  .string(ADVICE)
  .regex(/^\s*\d+\s*\/\s*\d+\s*$/, ADVICE)
  .transform((text) => text.split('/').map(Number))
  .refine(([index, count]) => index! < count! && count! <= MAX_SHARDS, ADVICE)
  .transform((numbers) => numbers.join('/'))

/** Shards write files of the same names, so each gets a folder of its own under `--output_path`. */
export function outputFolder(folder: string, shard: string | undefined): string {
  return shard === undefined ? folder : join(folder, `shard-${shard.replace('/', '-of-')}`)
}

/**
 * Gives each run its share of one shard. Only trials with the same stimulus can share a call, so stimuli are
 * dealt whole: the largest first, each to the shard with the fewest trials. Shards agree without talking,
 * since the deal depends on nothing but the study's identity. It can never change for that reason.
 */
export function withShares<Run extends RunDefinition & Extent>(
  runs: Run[],
  datasets: Map<string, Dataset>,
  benchmark: Benchmark,
  shard: string | undefined,
): Run[] {
  if (shard === undefined) return runs
  const [index, count] = shard.split('/').map(Number)
  const stimuliOf = new Map<string, string[]>()
  const trialsOf = new Map<string, number>()
  for (const dataset of [...datasets.keys()].toSorted()) {
    const own = runs.filter((run) => run.dataset === dataset)
    const entries = datasets.get(dataset)!.entries.slice(0, own[0]!.items)
    const stimuli = entries.map(({ item }) => hashOf(benchmark.key.stimulus(item)))
    stimuliOf.set(dataset, stimuli)
    // In the order of their hashes, so that a file whose kinds of item take turns is spread evenly too.
    for (const stimulus of stimuli.toSorted())
      trialsOf.set(stimulus, (trialsOf.get(stimulus) ?? 0) + own.length)
  }

  const loads = Array.from({ length: count! }, () => 0)
  const mine = new Set<string>()
  for (const [stimulus, trials] of [...trialsOf].toSorted(([, a], [, b]) => b - a)) {
    const lightest = loads.indexOf(Math.min(...loads))
    loads[lightest]! += trials
    if (lightest === index) mine.add(stimulus)
  }
  const shareOf = (stimuli: string[]): string => stimuli.map((one) => Number(mine.has(one))).join('')
  const shares = new Map(Array.from(stimuliOf, ([dataset, stimuli]) => [dataset, shareOf(stimuli)]))
  return runs.map((run) => ({ ...run, share: shares.get(run.dataset) }))
}

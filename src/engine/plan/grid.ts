import { existsSync } from 'node:fs'
import { basename, extname, resolve, sep } from 'node:path'
import { z } from 'zod'
import { inputError } from '../../base/errors.ts'
import { count } from '../../figures/format.ts'
import { hashOf } from '../../base/hash.ts'
import { distinct } from '../../figures/series.ts'
import { DEFAULT_PROMPTS, describeOptions, listOf } from '../../files/options.ts'
import { check } from '../../files/schema.ts'
import { loadEntry } from '../../store/datasets.ts'
import { runsOfStudy } from '../../store/runs.ts'
import { listStudies } from '../../store/studies.ts'
import { findAnswered, trialsOfRun } from '../../store/trials.ts'
import { Workspace } from '../../store/workspace.ts'
import type { Benchmark, LoadContext, Grid } from '../contract/benchmark.ts'
import type { Lab } from '../lab/lab.ts'
import { distinctRuns } from '../results/progress.ts'
import type { CommonSpec } from './spec.ts'

type Cell = Grid['cells'][number] & { seed: number; promptsName?: string }

const promptsSchema = z.object({ prompts: listOf(z.string(), 'paths').default([DEFAULT_PROMPTS]) })

/** More than a screen or a budget could take. It guards against a slip in a range. */
const MOST_RUNS = 20_000
/** A method ignores some lists, so more combinations than runs are let through to be laid out. */
const MOST_COMBINATIONS = 5 * MOST_RUNS

function refuseOver(most: number, size: number, what: string): void {
  if (size > most)
    throw inputError(
      `This grid has ${count(size)} ${what}, and the limit is ${count(most)}. Shorten one of its lists.`,
    )
}

/** A map holds a list under each name. */
export const combinationsOf = (lists: unknown[]): number =>
  lists
    .map((list) => (list instanceof Map ? combinationsOf([...list.values()]) : [list].flat().length))
    .reduce((product, length) => product * length, 1)

/** A benchmark's conditions, under each of a study's seeds and sets of prompts. */
export async function loadGrid(
  benchmark: Benchmark,
  options: Record<string, unknown>,
  { seed: seeds, limit }: Pick<CommonSpec, 'seed' | 'limit'>,
  { path, sandbox }: Pick<Lab, 'path' | 'sandbox'>,
  runsInACell = 1,
): Promise<Omit<Grid, 'cells'> & { cells: Cell[] }> {
  const axes = describeOptions(benchmark.options).filter(({ isAxis }) => isAxis)
  const lists = axes.map(({ name }) => benchmark.options[name]!.safeParse(options[name]).data)
  refuseOver(MOST_COMBINATIONS, combinationsOf(lists), 'combinations of settings')
  const stored = storedAnswers(path, benchmark.name)
  const { prompts: _prompts, ...others } = options
  const folders = check(promptsSchema, options).prompts
  const isNameShared = distinct(folders.map((folder) => basename(folder))).length < folders.length
  const grids = []
  for (const folder of folders) {
    const own = folder === DEFAULT_PROMPTS ? undefined : { prompts: folder }
    const promptsName = own && (isNameShared ? folder : basename(folder))
    let ofAnySeed: Grid | undefined
    for (const seed of seeds) {
      // A load that never looks at the seed serves them all, so that its datasets are in memory once.
      let isSeeded = false
      const context = {
        limit,
        sandbox,
        stored,
        get seed() {
          isSeeded = true
          return seed
        },
      }
      const grid: Grid = ofAnySeed ?? (await benchmark.load({ ...others, ...own }, context))
      if (!isSeeded) ofAnySeed = grid
      refuseOver(MOST_RUNS, runsInACell * folders.length * seeds.length * grid.cells.length, 'runs')
      grids.push({ ...grid, cells: grid.cells.map((cell) => ({ ...cell, seed, promptsName })) })
    }
  }
  return {
    cells: withFilesNamedApart(grids.flatMap(({ cells }) => cells)),
    rules: grids[0]!.rules,
    notices: distinct(grids.flatMap(({ notices }) => notices)),
  }
}

/** Different files of one name are called by as much of their paths as tells them apart: `a/q` and `b/q`. */
function withFilesNamedApart(cells: Cell[]): Cell[] {
  const files = distinct(cells.map(({ dataset }) => dataset)).filter(
    ({ origin, path }) => origin === 'file' && path,
  )
  const renamed = new Map<Cell['dataset'], Cell['dataset']>()
  for (const namesakes of Map.groupBy(files, ({ name }) => name).values()) {
    const contents = [...Map.groupBy(namesakes, ({ entries }) => hashOf(entries)).values()]
    const endings = contents.map(([first]) => endingsOf(first!.path!))
    const choices = endings[0]!.map((_, i) => endings.map((own) => own[i] ?? own.at(-1)!))
    const names = contents.length > 1 ? choices.find((one) => distinct(one).length === one.length) : undefined
    names?.forEach((name, i) => contents[i]!.forEach((dataset) => renamed.set(dataset, { ...dataset, name })))
  }
  return cells.map((cell) => ({ ...cell, dataset: renamed.get(cell.dataset) ?? cell.dataset }))
}

/** Such as `q`, `q.csv`, `a/q`, `a/q.csv`, and so on up. */
function endingsOf(path: string): string[] {
  const parts = resolve(path).split(sep)
  return parts.flatMap((_, i) => {
    const ending = parts.slice(-1 - i).join('/')
    return [ending.slice(0, ending.length - extname(ending).length), ending]
  })
}

/** A benchmark's view of its earlier answers. It opens the workspace only when asked, and never makes one. */
function storedAnswers(workspacePath: string, benchmark: string): LoadContext['stored'] {
  return (accepts) => {
    if (!existsSync(workspacePath)) return []
    using workspace = new Workspace(workspacePath)
    // By age and not by last use, so that looking at an old study does not change a later plan.
    const runs = listStudies(workspace)
      .toSorted((a, b) => b.createdAt - a.createdAt)
      .flatMap((study) => (study.benchmark === benchmark ? runsOfStudy(workspace, study) : []))
    const wanted = runs.filter((run) => accepts(run.settings, run.modelName))
    return distinctRuns(wanted).map((run) =>
      trialsOfRun(workspace, run).flatMap(({ ordinal, repeat }) => {
        const trial = findAnswered(workspace, { run: run.id, ordinal, repeat })
        return trial
          ? [{ ...trial, settings: run.settings, item: loadEntry(workspace, run.dataset, ordinal).item }]
          : []
      }),
    )
  }
}

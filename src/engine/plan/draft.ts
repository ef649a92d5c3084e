import { hashOf } from '../../base/hash.ts'
import { distinctBy } from '../../base/lists.ts'
import type { WithFactors } from '../../figures/design.ts'
import { DEFAULT_PROMPTS } from '../../files/options.ts'
import { check } from '../../files/schema.ts'
import { BASELINE_NAMES } from '../../models/baselines.ts'
import { readConfig } from '../../models/config.ts'
import { listSavedModels } from '../../models/saved.ts'
import type { Message } from '../../models/types.ts'
import { withSandbox } from '../../sandbox/pool.ts'
import type { OfferedDataset, PromptPart } from '../contract/benchmark.ts'
import { benchmarkNamed } from '../contract/registry.ts'
import type { Lab } from '../lab/lab.ts'
import { dryRun, narrowed } from '../trial/dry-run.ts'
import { loadGrid } from './grid.ts'
import { planStudy } from './plan.ts'
import { benchmarkOptions, commonSpecSchema } from './spec.ts'
import { studyFileText } from './study-file.ts'

type Spec = Record<string, unknown>
type Place = Pick<PromptPreview, 'condition' | 'item'>

interface OfferedModel {
  name: string
  origin: 'baseline' | 'config' | 'saved'
}

/** In the order in which a name is resolved. */
export function offeredModels(configPath?: string): OfferedModel[] {
  const configured = [...(readConfig(configPath)?.entries.keys() ?? [])]
  const all = [
    ...BASELINE_NAMES.map((name): OfferedModel => ({ name, origin: 'baseline' })),
    ...configured.map((name): OfferedModel => ({ name, origin: 'config' })),
    ...listSavedModels().map(({ name }): OfferedModel => ({ name, origin: 'saved' })),
  ]
  return distinctBy(all, ({ name }) => name)
}

export function offeredDatasets(benchmark: string): OfferedDataset[] {
  return benchmarkNamed(benchmark).preview.datasets()
}

export interface PromptPreview {
  conditions: (WithFactors & { dataset: string; isBundled: boolean })[]
  /** The places that were asked for, or the nearest that there are. */
  condition: number
  item: number
  items: number
  /** The different requests that a trial opens with. */
  requests: { role: Message['role']; parts: PromptPart[] }[][]
}

/** What a model would be sent first. It is the same for every model, so none need be chosen. */
export function previewPrompt(path: string, spec: Spec, at: Place): Promise<PromptPreview> {
  return withSandbox((sandbox) => previewIn({ path, sandbox }, spec, at))
}

async function previewIn(lab: Pick<Lab, 'path' | 'sandbox'>, spec: Spec, at: Place): Promise<PromptPreview> {
  const common = check(commonSpecSchema.pick({ benchmark: true, limit: true, seed: true }), spec)
  const benchmark = benchmarkNamed(common.benchmark)
  const { cells } = await loadGrid(benchmark, benchmarkOptions(spec), common, lab)
  const condition = Math.min(at.condition, cells.length - 1)
  const { dataset, settings, seed } = cells[condition]!
  const items = Math.min(common.limit ?? Infinity, dataset.entries.length)
  const item = Math.min(at.item, items - 1)

  const run = { ...common, seed, model: { imported: '' }, sampling: {}, settings, generation: 0 }
  const shown = dataset.entries[item]!.item
  const { next, drawn } = await dryRun(narrowed(run, shown), shown, 0, lab.sandbox)
  return {
    conditions: cells.map((cell) => ({
      benchmark: benchmark.name,
      dataset: cell.dataset.name,
      isBundled: cell.dataset.origin === 'bundled',
      factors: {
        ...benchmark.settings.levels(cell.settings),
        seed: cell.seed,
        prompts: cell.promptsName ?? DEFAULT_PROMPTS,
      },
    })),
    condition,
    item,
    items,
    requests: distinctBy(next, hashOf).map((messages) =>
      messages.map(({ role, content }) => ({ role, parts: benchmark.preview.mark(content, drawn) })),
    ),
  }
}

/** A study file that runs to the same study from any folder. */
export async function draftFile(path: string, spec: Spec): Promise<string> {
  const { spec: planned } = await withSandbox((sandbox) => planStudy(spec, { path, sandbox }))
  const given = Object.keys(spec).filter((field) => spec[field] !== undefined)
  const fields = ['benchmark', 'name', 'model', ...given, 'config_path']
  return studyFileText(Object.fromEntries(fields.map((field) => [field, planned[field]])))
}

import type { OfferedDataset } from '../../engine/contract/benchmark.ts'
import type { ChangedFiles } from '../../engine/plan/duplicate.ts'
import { uiOf, type Spec } from '../benchmarks.ts'
import { api } from '../host/index.ts'
import { kept } from '../kept.ts'
import { go } from '../route.ts'

/** Empty until a form is first shown. `changed` are the files that differ from what a duplicated study stored. */
export const useDraft = kept<{ spec?: Spec; changed?: ChangedFiles[] }>('new-study', {})

/** The config file that was chosen under Models. */
export const useConfig = kept<{ path?: string }>('config', {}, { isShared: true })

export function setDraft(spec: Spec, changed: ChangedFiles[] = []): void {
  useDraft.setState({ spec: uiOf(textOf(spec.benchmark)).form?.spelledOut?.(spec) ?? spec, changed })
}

export function openDraft(spec: Spec, changed?: ChangedFiles[]): void {
  setDraft(spec, changed)
  go('new-study')
}

export function blankDraft(benchmark?: string): Spec {
  const { name, form } = uiOf(benchmark)
  const { path } = useConfig.getState()
  return { benchmark: name, model: ['baseline'], ...(path && { config_path: path }), ...form?.initial }
}

export function change(fields: Spec): void {
  const entries = Object.entries({ ...useDraft.getState().spec, ...fields })
  const isBlank = (value: unknown): boolean =>
    value === undefined || value === '' || (Array.isArray(value) && value.length === 0)
  useDraft.setState({ spec: Object.fromEntries(entries.filter(([, value]) => !isBlank(value))) })
}

/** Makes these the draft's datasets. A draft of another benchmark gives way to a new one. */
export async function takeDataset(benchmark: string, names: string[]): Promise<void> {
  const [offered, field] = await Promise.all([
    api.newStudy.datasets.query({ benchmark }),
    api.library.option.query({ benchmark }),
  ])
  const { spec } = useDraft.getState()
  setDraft(spec?.benchmark === benchmark ? spec : blankDraft(benchmark))
  chooseDatasets(field, names, offered, true)
  change({ data_path: undefined })
}

/** Sets the field that names the draft's datasets, with whatever its form makes follow them. */
export function chooseDatasets(
  field: string,
  names: string[],
  offered: OfferedDataset[],
  areNew?: boolean,
): void {
  const spec = useDraft.getState().spec!
  change(
    uiOf(textOf(spec.benchmark)).form?.withDatasets?.(spec, names, offered, areNew) ?? { [field]: names },
  )
}

export function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join(', ')
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '')
}

/** A file may give a list as one value, or as text with commas. */
export function namesIn(value: unknown): string[] {
  const members = Array.isArray(value) ? value.map(textOf) : textOf(value).split(',')
  return [...new Set(members.flatMap((member) => member.trim() || []))]
}

const LONGEST_RANGE = 200

/** Numbers, with ranges spread and fractions divided. What is no number stays as text, for the core to explain. */
export function numbersIn(value: unknown): (number | string)[] {
  const members = namesIn(value).flatMap((member): (number | string)[] => {
    const [, from, to] = /^(-?\d+) *\.\. *(-?\d+)$/.exec(member) ?? []
    const length = Number(to) - Number(from) + 1
    if (length > 0 && length <= LONGEST_RANGE) return Array.from({ length }, (_, i) => Number(from) + i)
    const [, above, below] = /^(\d+) *\/ *([1-9]\d*)$/.exec(member) ?? []
    if (below) return [Number((Number(above) / Number(below)).toFixed(6))]
    return [Number.isFinite(Number(member)) ? Number(member) : member]
  })
  return [...new Set(members)]
}

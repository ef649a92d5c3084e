import { basename, extname, join } from 'node:path'
import { inputError, RulelabError } from '../../base/errors.ts'
import { distinctBy } from '../../base/lists.ts'
import { distinct } from '../../figures/series.ts'
import { keepCopies } from '../../files/copies.ts'
import { runsOfStudy } from '../../store/runs.ts'
import { findStudy } from '../../store/studies.ts'
import type { Workspace } from '../../store/workspace.ts'
import { findModelOf } from './model-of-run.ts'
import { limitsOf } from './spec.ts'
import { fileKindsOf, type FileKind, type Source, type StoredFile } from './stored-files.ts'

type Spec = Record<string, unknown>

/** A study's datasets, methods or prompts, where their files no longer hold what it ran with. */
export interface ChangedFiles {
  edited: string[]
  /** Removed, unreadable, or on another machine. */
  gone: string[]
  /** The fields that give them as the study stored them. An empty list stands for a field that is left out. */
  stored: Spec
  /** The same fields with the edited files. */
  now?: Spec
}

/**
 * A stored study's settings, less those that would rename it, split it, pay for it again, or overwrite its files.
 * Where a file has changed or gone, they name a copy of what the study stored.
 */
export async function duplicateOf(
  workspace: Workspace,
  id: string,
): Promise<{ spec: Spec; changed: ChangedFiles[] }> {
  const study = findStudy(workspace, id)
  const { name, spec, marking } = study
  if (!spec.model) throw inputError(`"${name}" was imported from files, so it has no settings to duplicate.`)
  const { name: _name, fresh: _fresh, output_path: _folder, shard: _shard, ...settings } = spec
  const { config_path } = limitsOf(study, {})
  const runs = runsOfStudy(workspace, study)
  const model = distinctBy(runs, (run) => run.modelName).map(
    (run) => findModelOf(run, config_path)?.name ?? run.modelName,
  )
  const changed: ChangedFiles[] = []
  for (const kind of fileKindsOf(workspace, study, runs)) changed.push(...(await changesIn(kind, spec)))
  const fields = Object.assign(
    { ...settings, model, scoring: marking.scoring },
    ...changed.map(({ stored }) => stored),
  )
  const given = Object.entries(fields).filter(([, value]) => !Array.isArray(value) || value.length > 0)
  return { spec: Object.fromEntries(given), changed }
}

interface Checked extends Source {
  /** Undefined where it cannot be read. */
  holds?: Awaited<ReturnType<Source['read']>>
}

async function check(source: Source): Promise<Checked> {
  try {
    return { ...source, holds: await source.read() }
  } catch (error) {
    if (error instanceof RulelabError) return source
    throw error
  }
}

const stemOf = (path: string): string => basename(path, extname(path))
const isNamedBy = (file: StoredFile, name: string): boolean =>
  [basename(file.name), stemOf(file.name)].some((own) => own === basename(name) || own === stemOf(name))

function copyOf(file: StoredFile): string {
  return join(keepCopies(new Map(file.texts().map(([path, text]) => [path, Buffer.from(text)]))), file.path)
}

async function changesIn(kind: FileKind, spec: Spec): Promise<ChangedFiles[]> {
  if (kind.stored.length === 0) return []
  const sources = await Promise.all(kind.sources.map(check))
  const intact = sources.filter(({ holds }) => holds?.every(({ same }) => same))
  const lacking = kind.stored.filter(
    (file) => !intact.some(({ holds }) => holds!.some(({ same }) => same === file)),
  )
  if (lacking.length === 0) return []

  const edited = sources.filter((source) => source.holds && !intact.includes(source))
  const isEdited = (file: StoredFile): boolean =>
    edited.some(({ holds }) => holds!.some(({ name }) => isNamedBy(file, name)))
  const gone = lacking.filter((file) => !isEdited(file))
  const { narrowedBy } = kind
  const isNarrowed = narrowedBy !== undefined && spec[narrowedBy] !== undefined
  if (isNarrowed && intact.length > 0)
    throw inputError(
      `${lacking[0]!.name} has changed or gone, and the study took only some items of it and of ${basename(intact[0]!.value)}. Put the file back to duplicate the study.`,
    )

  /** A copy stands where its file stood, since that is the order of the runs. */
  const fieldsWith = (kept: Checked[], copied: StoredFile[]): Spec => {
    const inPlace = sources.flatMap((source): (Source | StoredFile)[] =>
      kept.includes(source) ? [source] : copied.filter((file) => isNamedBy(file, source.value)),
    )
    const all = distinct([...inPlace, ...copied]).map((one) =>
      'value' in one ? one : { field: kind.field, value: copyOf(one) },
    )
    const valuesOf = (field: string): string[] => all.flatMap((one) => (one.field === field ? one.value : []))
    return {
      ...Object.fromEntries([kind, ...sources].map(({ field }) => [field, valuesOf(field)])),
      ...(isNarrowed && { [narrowedBy]: copied.length > 0 ? [] : spec[narrowedBy] }),
    }
  }
  return [
    {
      edited: lacking.filter(isEdited).map(({ name }) => name),
      gone: gone.map(({ name }) => name),
      stored: fieldsWith(intact, lacking),
      now:
        edited.length > 0 && !(isNarrowed && gone.length > 0)
          ? fieldsWith([...intact, ...edited], gone)
          : undefined,
    },
  ]
}

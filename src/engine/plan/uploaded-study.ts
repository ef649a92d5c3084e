import { existsSync, readdirSync } from 'node:fs'
import { basename, join, relative, resolve, sep } from 'node:path'
import { isFolder } from '../../base/disk.ts'
import { designOf } from '../../figures/design.ts'
import { distinct } from '../../figures/series.ts'
import { keepCopies } from '../../files/copies.ts'
import { withAbsolutePaths } from '../../files/options.ts'
import { readBytes } from '../../files/text-file.ts'
import { readStudyFile } from './study-file.ts'

export interface UploadedStudy {
  spec: Record<string, unknown>
  /** The files and folders that it names and that were not sent, as it names them. */
  missing: string[]
}

/**
 * A study file that a browser has sent, without the folder that it lay in. What it names by a relative path is taken
 * from the uploads `beside` it, and kept, since those go when the server stops.
 */
export function readUploadedStudy(path: string, beside: string[]): UploadedStudy {
  // No real file lies below a file, so a path that leads there was a relative one, even with some `..` in it.
  const base = join(path, ...Array<string>(32).fill('_'))
  const { spec } = readStudyFile(path, base)
  const replace = (move: (relativePath: string, field: string) => string): UploadedStudy['spec'] =>
    withAbsolutePaths(spec, base, designOf(String(spec.benchmark)).method, (named, field) =>
      named.startsWith(path + sep) ? move(relative(base, named), field) : named,
    )

  const wanted: string[] = []
  replace((named, field) => {
    if (field !== 'output_path') wanted.push(named)
    return named
  })
  const found = new Map(distinct(wanted).map((named) => [named, findAmong(beside, named)]))
  // One upload cannot stand for both `a/q.csv` and `b/q.csv`.
  const users = Map.groupBy(found.keys(), (named) => found.get(named))
  const missing = [...users].flatMap(([upload, names]) => (upload && names.length === 1 ? [] : names))

  return {
    missing,
    spec: replace((named, field) =>
      field === 'output_path'
        ? resolve(named)
        : missing.includes(named)
          ? named
          : kept(found.get(named)!, named),
    ),
  }
}

/** An upload is the file itself, or one of the folders above it. The highest counts, and of two alike the later. */
function findAmong(uploads: string[], named: string): string | undefined {
  const parts = named.split(sep)
  return parts
    .flatMap((part, i) =>
      uploads
        .toReversed()
        .flatMap((upload) => (basename(upload) === part ? join(upload, ...parts.slice(i + 1)) : [])),
    )
    .find((path) => existsSync(path))
}

function kept(upload: string, named: string): string {
  const name = join(...named.split(sep).filter((part) => part !== '..'))
  const inner = isFolder(upload)
    ? readdirSync(upload, { recursive: true, encoding: 'utf8' }).toSorted()
    : ['']
  const files = inner.filter((one) => !isFolder(join(upload, one)))
  return join(keepCopies(new Map(files.map((one) => [join(name, one), readBytes(join(upload, one))]))), name)
}

import { statSync } from 'node:fs'
import { z } from 'zod'
import { inputError } from '../../../base/errors.ts'
import { distinctBy } from '../../../base/lists.ts'
import { readRows } from '../../../files/rows.ts'
import { repr, type Example } from '../../../python/value.ts'
import { datasetNamed } from '../datasets/catalogue.ts'
import { placed, type Places } from '../datasets/dataset.ts'
import { datasetRowSchema } from '../datasets/read.ts'
import { loadConcepts } from '../generators/list-concepts.ts'
import type { ExampleKind } from '../types.ts'

interface RowOutline {
  /** In the user's own file. */
  place: string
  title: string
  difficulty: string | null
}

export interface RowDetail extends RowOutline {
  id: string | null
  description: string | null
  function: string | null
  /** Its rule is one of Rulelab's list concepts, whose difficulty a model judged. */
  isModelLabelled: boolean
  /** As Python writes them. */
  examples: Record<ExampleKind | 'test', { input: string; output: string }[]>
}

const rowSchema = datasetRowSchema.extend({ description: z.string().nullish().catch(null) })
type Row = z.infer<typeof rowSchema> & { places: Places }

const LONGEST_TITLE = 80

/** The file that is being browsed, so that the next row does not read it again. */
let open: { stamp: string; rows: Row[] } | undefined

/** In the order of the dataset's items. */
function rowsOf(name: string): Row[] {
  const dataset = datasetNamed(name)
  const { path } = dataset
  const file = statSync(path, { throwIfNoEntry: false })
  const stamp = [path, file?.ino, file?.mtimeMs, file?.size].join()
  if (open?.stamp !== stamp)
    open = { stamp, rows: distinctBy(placed(dataset, readRows(path, rowSchema)), ({ item }) => item) }
  return open.rows
}

function outlineOf({ id, places, train, difficulty }: Row): RowOutline {
  const { input, output } = train.normal[0]!
  const title = String(id ?? `${repr(input)} → ${repr(output)}`).slice(0, LONGEST_TITLE)
  return { place: places.task, title, difficulty: difficulty?.toString() ?? null }
}

export const datasetOutline = (name: string): RowOutline[] => rowsOf(name).map(outlineOf)

const worded = (examples: Example[]): RowDetail['examples']['test'] =>
  examples.map(({ input, output }) => ({ input: repr(input), output: repr(output) }))

export function datasetRow(name: string, ordinal: number): RowDetail {
  const row = rowsOf(name)[ordinal]
  if (!row) throw inputError(`"${name}" has no such row. Pick one from the list.`)
  const { id, train, test, description = null, function: code = null } = row
  return {
    ...outlineOf(row),
    id: id == null ? null : String(id),
    description,
    function: code,
    isModelLabelled:
      Boolean(row.difficulty) &&
      loadConcepts().some((concept) => concept.code === code && concept.difficulty === row.difficulty),
    examples: {
      normal: worded(train.normal),
      ood: worded(train.ood),
      noise: worded(train.noise),
      test: worded(test),
    },
  }
}

import { join, sep } from 'node:path'
import { z } from 'zod'
import { readRows } from '../../../files/rows.ts'
import type { DatasetFile } from '../dataset.ts'
import type { TaskRow } from './hold-out.ts'

/** Where a task and its examples are in the user's own file: `line 7`, `row 7`, or in a folder `a/b.json, line 1`. */
const placesSchema = z.object({
  task: z.string(),
  normal: z.array(z.string()).optional(),
  test: z.array(z.string()).optional(),
  repeats: z.array(z.object({ where: z.string(), of: z.string() })).optional(),
})

export type Places = z.infer<typeof placesSchema>

export function placesOf({ where, flat }: TaskRow, source: string): Places {
  const starts = [`${source}, `, join(source, sep), '']
  const within = (place: string): string =>
    place.slice(starts.find((start) => place.startsWith(start))!.length)
  return {
    task: within(where),
    normal: flat?.normal.map(within),
    test: flat?.test.map(within),
    repeats: flat?.repeats.map((repeat) => ({ where: within(repeat.where), of: within(repeat.of) })),
  }
}

/** For each row of an added dataset, its places in the file that it is a copy of. */
export function originalPlaces({ origin, path }: DatasetFile): (Places | undefined)[] {
  if (origin !== 'added') return []
  const schema = z.object({ places: placesSchema.optional().catch(undefined) })
  return readRows(path, schema).map(({ data }) => data.places)
}

export const lineIn = (place: string): number =>
  Number(/(?:^|, )(?:line|row) (\d+)(?:, task .*)?$/s.exec(place)?.[1])

import { basename } from 'node:path'
import type { Formats } from '../../../engine/contract/formats.ts'
import type { WiltShapes } from '../types.ts'
import { parseFileName, readGames } from './read.ts'
import { writeGames } from './write.ts'

/** The files of WILT's research script. */
export const formats: Formats<WiltShapes> = {
  names: 'MODEL[_SPLIT]_full_context.json or MODEL[_SPLIT]_checkpoint.json',
  recognise(path) {
    if (parseFileName(basename(path))) return 'replies'
    return /_results\.csv$/i.test(path) ? 'summary' : undefined
  },
  // A checkpoint and the finished file are one run, which takes the name of the last to be read.
  read: (paths, reading) =>
    paths
      .toSorted(
        (a, b) => Number(basename(b).includes('_checkpoint')) - Number(basename(a).includes('_checkpoint')),
      )
      .flatMap((path) => readGames(path, reading) ?? []),
  write: writeGames,
}

import { packagePath } from '../../../base/paths.ts'
import { DatasetStore, type DatasetFile } from '../../../engine/contract/dataset-store.ts'
import { readText } from '../../../files/text-file.ts'
import { entryOf, type Question } from '../types.ts'
import { EASY_PROBLEMS, fetchEasyProblems } from './easy-problems.ts'
import { looksLikeSet, parseSet, parseTextSet } from './read.ts'
import { setAsJsonLines } from './write.ts'

export const STARTER = 'starter'

export const readSet = ({ path }: DatasetFile): Question[] =>
  parseTextSet(readText(path), path, { isOurs: true })

export const setStore = new DatasetStore<string>({
  noun: 'question set',
  bundled: () => [
    { name: STARTER, origin: 'bundled', path: packagePath('datasets/questions/starter.jsonl') },
  ],
  folders: [{ origin: 'added', folder: 'questions' }],
  read: (file) => ({ task: 'questions', entries: readSet(file).map(entryOf) }),
  recognises: looksLikeSet,
  convert: async (bytes, source) => setAsJsonLines(await parseSet(bytes, source)),
  collections: { [EASY_PROBLEMS]: fetchEasyProblems },
})

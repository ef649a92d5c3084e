import { basename, extname } from 'node:path'
import { z } from 'zod'
import { packagePath } from '../../../base/paths.ts'
import { DatasetStore, type DatasetFile } from '../../../engine/contract/dataset-store.ts'
import type { OptionValues } from '../../../engine/contract/define.ts'
import { benchmarks } from '../../../engine/contract/registry.ts'
import { readStored } from '../../../engine/contract/stored.ts'
import { listOf, option } from '../../../files/options.ts'
import { check } from '../../../files/schema.ts'
import { readBytes, readText } from '../../../files/text-file.ts'
import type { Dataset } from '../../../store/records.ts'
import { entryOf, questionOf, schemas, type Question } from '../types.ts'
import { EASY_PROBLEMS, fetchEasyProblems } from './easy-problems.ts'
import { looksLikeSet, parseSet, parseTextSet } from './read.ts'
import { setAsJsonLines } from './write.ts'

export const STARTER = 'starter'

export const readSet = ({ path }: DatasetFile): Question[] =>
  parseTextSet(readText(path), path, { isOurs: true })

export const setOptions = {
  dataset: option(listOf(z.string()).optional(), {
    help: 'sets from "datasets list"',
    argument: 'names',
    default: 'starter, which is model-written',
    isAxis: true,
  }),
  data_path: option(listOf(z.string(), 'paths').optional(), {
    help: 'sets as CSV, TSV, XLSX, JSON or JSON Lines',
    argument: 'files',
    isAxis: true,
  }),
}

type QuestionSet = Omit<Dataset, 'entries'> & { questions: Question[] }

export async function setsOf(given: OptionValues<typeof setOptions>): Promise<QuestionSet[]> {
  const { data_path: paths = [], dataset: names = paths.length > 0 ? [] : [STARTER] } = given
  const sets: QuestionSet[] = names
    .map((name) => setStore.named(name))
    .map((file) => ({ ...file, questions: readSet(file) }))
  for (const path of paths) {
    const questions = await parseSet(readBytes(path), path)
    sets.push({ name: basename(path, extname(path)), origin: 'file', path, questions })
  }
  return sets
}

export const setStore: DatasetStore = new DatasetStore<string>({
  noun: 'question set',
  bundled: () => [
    { name: STARTER, origin: 'bundled', path: packagePath('datasets/questions/starter.jsonl') },
  ],
  folders: [{ origin: 'added', folder: 'questions' }],
  read: (file) => ({ task: 'questions', entries: readSet(file).map(entryOf) }),
  open: async (options) =>
    (await setsOf(check(z.object(setOptions), options))).map(({ questions, ...set }) => ({
      ...set,
      entries: questions.map(entryOf),
    })),
  write: (entries) =>
    setAsJsonLines(
      entries.map((entry) => questionOf({ ...entry, item: readStored(schemas.item, entry.item) })),
    ),
  // A file of replies may hold questions too, and is known by its name.
  holds: (path) =>
    /\.(?:jsonl?|csv|tsv|xlsx)$/i.test(path) &&
    !benchmarks().some(({ reference }) => reference.recognise(path, {}) === 'replies') &&
    looksLikeSet(readBytes(path), path),
  recognises: looksLikeSet,
  convert: async (bytes, source) => setAsJsonLines(await parseSet(bytes, source)),
  collections: { [EASY_PROBLEMS]: fetchEasyProblems },
})

import { hashOf } from '../../../base/hash.ts'
import type { NewDataset } from '../../../engine/contract/dataset-store.ts'
import { readPinned } from '../../../files/download.ts'
import type { Item, Notes } from '../types.ts'
import { parseTextSet } from './read.ts'
import { setAsJsonLines } from './write.ts'

export const EASY_PROBLEMS = 'easy-problems'

export const THEIR_NOTES: Notes = { authorKind: 'human', source: 'Williams and Huckle, arXiv 2405.19616' }

/** The start of each question's hash. Others use the project's reference code too, for questions by whoever. */
const FINGERPRINTS = `
  57e80195 f2fd1cca 86405b62 30230bcb cbccd218 4cb349ec 75f2753e e6942517 1d43bd85 5717b813
  2db2f132 b6f2f1fc 2b53b5c3 d3c6c686 8b32e2c5 78db5c15 138ec6c2 94b0ded2 9385bc91 66e5655a
  46b0abca c83c68da 2a9bfe88 afef1a2d 8a7662b3 cafd3609 6e446056 7fd3e9a9 457f03ca 787c35c3`.split(/\s+/)

export const isTheirs = ({ question }: Item): boolean => FINGERPRINTS.includes(hashOf(question).slice(0, 8))

/** It states no licence, so its files are fetched, at a pinned commit, and not shipped. */
const REPOSITORY =
  'https://raw.githubusercontent.com/autogenai/easy-problems-that-llms-get-wrong/9e1f52b0dc5c79f8cef52b40aab9ffb0ceafbd5c'

const FILES = [
  {
    name: EASY_PROBLEMS,
    file: 'linguistic_benchmark_multi_choice.json',
    sha256: '90481aaa60e3167f37514ebfd66a98686efa43065db11dcde613d7cc74da4703',
  },
  {
    name: `${EASY_PROBLEMS}-open`,
    file: 'linguistic_benchmark.json',
    sha256: 'fb04a913e5b146d0ed7634f22e32643a6b2cdb77b9112661156e4c1475ad42eb',
  },
]

export async function fetchEasyProblems(
  from = process.env.RULELAB_EASY_PROBLEMS_MIRROR || REPOSITORY,
): Promise<NewDataset[]> {
  const sets = []
  for (const { name, file, sha256 } of FILES) {
    const questions = parseTextSet(await readPinned(from, file, sha256), file)
    sets.push({ name, text: setAsJsonLines(questions.map((question) => ({ ...question, ...THEIR_NOTES }))) })
  }
  return sets
}

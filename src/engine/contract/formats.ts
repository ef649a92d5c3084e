import { z } from 'zod'
import type { OutputFile } from '../../files/output-files.ts'
import type { Spool } from '../../files/spool.ts'
import type { Sampling } from '../../models/types.ts'
import type { RunResult } from '../../stats/results.ts'
import type { Entry } from '../../store/records.ts'
import type { Shapes } from './benchmark.ts'

/** A pattern for what a browser or a file manager adds to the name of a second copy, such as " (1)". */
export const COPY_SUFFIX = String.raw`(?: \(\d+\)|(?: -)? [Cc]opy(?: \d+)?)?`

/** The scripts store null where a provider sent no content. */
export const replySchema = z
  .string()
  .nullable()
  .transform((text) => text ?? '')

interface Trial<S extends Shapes> {
  entry: Entry<S['item']>
  repeat: number
  drawn: S['drawn']
}

export interface ImportedTrial<S extends Shapes = Shapes> extends Trial<S> {
  /** From the spool. */
  answer: () => S['answer']
  calls: number
  cutOff: boolean
}

export interface ImportedRun<S extends Shapes = Shapes> {
  model: string
  /** The file's name. With the model and the settings, it finds the run again on a later import. */
  source: string
  /** Stands for `source` in that search, where files of several names hold one run. */
  origin?: string
  /** What to call its items. */
  dataset: string
  /** Set where they came from a dataset of the user's, and so need not be saved as one. */
  hasDataset?: boolean
  settings: S['settings']
  /** What the file says of how the model was asked. */
  asked?: { sampling: Sampling; seed: number; promptsName?: string }
  trials: ImportedTrial<S>[]
}

export interface ExportedTrial<S extends Shapes = Shapes> extends Trial<S> {
  answer: S['answer']
  detail: S['detail']
  /** The last message of a step's request. An imported trial has none. */
  promptOf(step: string): string | undefined
}

export interface ExportedRun<S extends Shapes = Shapes> {
  result: RunResult
  settings: S['settings']
  rules: S['rules']
  /** Its dataset, with the study's keys and the decisions on them. */
  entries(): (Entry<S['item']> & { decisions: unknown[] })[]
  /** Its scored trials, repeat by repeat. */
  scores: { ordinal: number; repeat: number; correct: 0 | 1; credit: number; measures: string | null }[]
  /** The same trials in full, or those of one repeat. Only one is in memory at a time. */
  trials(repeat?: number): IteratorObject<ExportedTrial<S>>
}

export interface Reading {
  notify: (notice: string) => void
  /** Where answers wait until all the files have been read. */
  spool: Spool
}

/** A benchmark's way in and out: the files of the research script that it stands in for. */
export interface Formats<S extends Shapes = Shapes> {
  /** How its files of replies are named, for a message. */
  names?: string
  /** Judges by the path and the options of `import`. A summary holds no replies, and is skipped. */
  recognise(path: string, options?: Record<string, unknown>): 'replies' | 'summary' | undefined
  /** Reads all the files of replies, or throws an input error. It stores nothing. */
  read(
    paths: string[],
    reading: Reading,
    options: Record<string, unknown>,
  ): ImportedRun<S>[] | Promise<ImportedRun<S>[]>
  /** Whether an answer is an earlier one that the script has since taken further. */
  continues?(earlier: S['answer'], later: S['answer']): boolean
  /** Makes imported items a dataset that can be run here, and returns its name. */
  saveDataset?(name: string, entries: Entry<S['item']>[]): string
  write(runs: ExportedRun<S>[], spec: Record<string, unknown>): OutputFile[]
}

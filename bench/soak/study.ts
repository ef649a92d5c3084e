import { spawn, type ChildProcessByStdio } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Readable } from 'node:stream'
import { packagePath } from '../../src/base/paths.ts'
import { sum } from '../../src/stats/intervals.ts'
import { WorkspaceCopy } from '../../src/store/copy.ts'
import { ledgerOf } from '../../src/store/ledger.ts'
import { listStudies } from '../../src/store/studies.ts'
import type { Workspace } from '../../src/store/workspace.ts'
import { PRICE, TOKEN_LIMIT } from './replies.ts'

const CONCURRENCY = 8
export const MOST_IN_FLIGHT = 2 * CONCURRENCY
/** Two models each. The second study shares all its calls with the first, under other settings. */
export const GRIDS = {
  main: '--mode base,sr --noise_ratio 0,0.1',
  overlapping: '--mode sr --rounds 2 --noise_ratio 0',
}
export const RUNS = 10
const DEADLINE_SECONDS = 20

/** Rows whose rule reverses a list. */
function dataset(items: number): string {
  const examples = (row: number, kind: number, length: number): object[] =>
    Array.from({ length }, (_, i) => ({ input: [row, kind, i], output: kind === 2 ? [-1] : [i, kind, row] }))
  return Array.from({ length: items }, (_, row) =>
    JSON.stringify({
      train: { normal: examples(row, 0, 10), ood: examples(row, 1, 5), noise: examples(row, 2, 5) },
      test: examples(row, 3, 10),
    }),
  ).join('\n')
}

/** Two studies in one workspace, through the built command line, with all its files in `home`. */
export class SoakStudy {
  readonly #home: string

  constructor(home: string, url: string, items: number) {
    this.#home = home
    const entry = { api_key: 'sk-soak-0123456789', timeout: DEADLINE_SECONDS, stream: true, price: PRICE }
    const config = {
      gpt: { ...entry, model: 'first', base_url: `${url}/v1` },
      claude: { ...entry, model: 'second', base_url: url, provider: 'anthropic' },
    }
    mkdirSync(home)
    writeFileSync(join(home, 'config.json'), JSON.stringify(config))
    writeFileSync(join(home, 'reverse.jsonl'), dataset(items))
  }

  start(name: string, grid: string): ChildProcessByStdio<null, null, Readable> {
    const command =
      'induction --model gpt,claude --config_path config.json --data_path reverse.jsonl ' +
      `${grid} --name ${name} --temperature 0 --max_tokens ${TOKEN_LIMIT} --concurrency ${CONCURRENCY} --quiet`
    return spawn(process.execPath, [packagePath('bin', 'rulelab.cjs'), ...command.split(' ')], {
      cwd: this.#home,
      env: { ...process.env, RULELAB_HOME: this.#home, RULELAB_WORKSPACE: '' },
      stdio: ['ignore', 'ignore', 'pipe'],
    })
  }

  storedCalls(): number {
    return this.#look(
      (workspace) => workspace.get<{ calls: number }>('SELECT count(*) AS calls FROM calls')!.calls,
    )
  }

  /** Of both studies, in billionths of a dollar. */
  ledger(): { paid: number; reserved: number } {
    const both = this.#look((workspace) => listStudies(workspace).map(({ id }) => ledgerOf(workspace, id)))
    return { paid: sum(both.map(({ paid }) => paid)), reserved: sum(both.map(({ reserved }) => reserved)) }
  }

  /** By trial: all that was answered and scored, down to each test case. */
  verdicts(): Map<string, { correct: number; whole: string }> {
    const rows = this.#look((workspace) =>
      workspace.all<{ trial: string; correct: number; whole: string }>(
        `SELECT json_array(name, study_runs.ordinal, trials.ordinal, repeat) AS trial, correct,
                json_array(correct, credit, diagnosis, by_round, detail, answer, calls, cut_off, input_tokens) AS whole
         FROM (SELECT name, ordinal, run FROM study_runs JOIN studies ON id = study) study_runs
         JOIN trials USING (run) JOIN verdicts ON verdicts.trial = id
         JOIN verdict_details USING (trial, scoring, revision) JOIN transcripts USING (trial)`,
      ),
    )
    return new Map(rows.map(({ trial, ...verdict }) => [trial, verdict]))
  }

  damage(): string[] {
    return this.#look((workspace) => [
      ...workspace
        .all<{ integrity_check: string }>('PRAGMA integrity_check')
        .map((row) => row.integrity_check),
      ...workspace.all('PRAGMA foreign_key_check').map((row) => JSON.stringify(row)),
    ]).filter((finding) => finding !== 'ok')
  }

  /** At a copy, so that the next process finds the files just as the kill left them. */
  #look<T>(read: (workspace: Workspace) => T): T {
    const copy = WorkspaceCopy.of(join(this.#home, 'workspace.db'))
    try {
      return read(copy)
    } finally {
      copy.close()
    }
  }
}

/** A command's children are its sandbox workers. This reads Linux's /proc. */
export function childrenOf(parent: number): number[] {
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => {
      try {
        return pid > 0 && readFileSync(`/proc/${pid}/status`, 'utf8').includes(`\nPPid:\t${parent}\n`)
      } catch {
        return false
      }
    })
}

import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { Verification } from '../src/benchmarks/induction/commands/verify.ts'
import { count } from '../src/figures/format.ts'
import { makeCandidates } from './candidates.ts'
import { inScratchFolder, inSeconds, median, timeProcess, timeRulelab, type Comparison } from './measure.ts'

const RUNS = 3
const STARTS = 21

const linesOf = (text: string): string[] => text.trimEnd().split(/\r?\n/)

/** Of each `python3` on PATH, the binary itself, and not a version manager's shim. The quickest to start wins. */
function findPython(): { binary: string; version: string } {
  const question = 'import sys; print(sys.executable); print(sys.version.split()[0])'
  const found = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => {
    const { status, stdout } = spawnSync(join(folder, 'python3'), ['-c', question], { encoding: 'utf8' })
    if (status !== 0) return []
    const [binary = '', version = ''] = linesOf(stdout)
    const starts = Array.from({ length: STARTS }, () => {
      const start = performance.now()
      spawnSync(binary, ['-I', '-S', '-c', ''])
      return performance.now() - start
    })
    return { binary, version, milliseconds: median(starts) }
  })
  const [quickest] = found.toSorted((a, b) => a.milliseconds - b.milliseconds)
  if (!quickest) throw new Error('The baseline needs python3 on PATH. Install Python 3.9 or newer.')
  return quickest
}

export function compareVerify(
  size: number,
  processPer: 'fork' | 'candidate' | 'case',
  target: number,
): Promise<Comparison> {
  return inScratchFolder(async (folder) => {
    const python = findPython()
    const candidates = makeCandidates(size)
    const file = join(folder, 'candidates.jsonl')
    writeFileSync(file, candidates.map((candidate) => `${JSON.stringify(candidate)}\n`).join(''))

    const baseline = [join(import.meta.dirname, 'cpython.py'), processPer, file]
    // The baseline starts 2,500 processes, so one run is steady enough. Rulelab runs before it and after it.
    const runs = [await timeRulelab(folder, ['verify', file])]
    const { seconds: theirs, stdout } = await timeProcess(python.binary, baseline)
    while (runs.length < RUNS) runs.push(await timeRulelab(folder, ['verify', file]))

    const expected = linesOf(stdout)
    for (const run of runs) {
      const results = linesOf(run.stdout).map((line): Verification => JSON.parse(line))
      for (const [i, { id }] of candidates.entries()) {
        const got = results[i]?.cases.map(({ status }) => status).join(' ')
        if (!got || got !== expected[i])
          throw new Error(`${id}: Rulelab says "${got}", CPython "${expected[i]}"`)
      }
    }
    const passed = expected.filter((line) => /^(pass ?)+$/.test(line)).length
    const ours = median(runs.map(({ seconds }) => seconds))
    return {
      work: `verify, ${count(size)} candidates × 10 cases`,
      rulelab: inSeconds(ours),
      baseline: `${inSeconds(theirs)}: CPython ${python.version}, ${processPer === 'fork' ? 'a fork per candidate, on every core' : `a new interpreter per ${processPer}`}`,
      result: `${(theirs / ours).toFixed(1)}× as fast`,
      target: `${target}× as fast`,
      isMet: theirs / ours >= target,
      note: `${count(passed)} of the ${count(size)} candidates pass, and both sides agree on every case.`,
    }
  })
}

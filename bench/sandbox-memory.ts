import { tabulate, type Table } from '../src/figures/table.ts'
import { SandboxPool } from '../src/sandbox/pool.ts'
import { inMegabytes, megabytes } from './measure.ts'

const LIMIT_MB = 500

/** Fills the memory but for 35 MB, however much the interpreter itself takes. */
const FILL = [
  'keep = []',
  'try:',
  '    while True: keep.append(b"a" * 2**20)',
  'except MemoryError: del keep[-35:]',
]
const HOGS: Record<string, string[]> = {
  nothing: ['return x'],
  'one huge string': ['return "a" * (1500 << 20)'],
  'large blocks': ['while True: x.append(b"a" * 10**6)'],
  'small objects': ['while True: x.append([len(x)])'],
  'a growing dict': ['d = {}', 'while True: d[len(d)] = str(len(d))'],
  'swallowed MemoryErrors': [
    'while True:',
    '    try: x.append(b"a" * 10**4)',
    '    except MemoryError: pass',
  ],
  'unlimited recursion': ['import sys', 'sys.setrecursionlimit(10**9)', 'return fn(x)'],
  'endless output': ['while True: print("a" * (100 << 20))'],
  'full memory, then the longest strings': [...FILL, 'return "é" * 330_000'],
  'full memory, then the most dicts': [...FILL, 'return [{0: ()}] * 99_000'],
  'full memory, then the longest lists': [...FILL, 'return [1 / 3] * 199_000'],
}

const NUMPY_HOGS: Record<string, string[]> = {
  ...HOGS,
  'large arrays': ['while True: x.append(np.ones(10**6))'],
  'full memory, then the longest arrays': [...FILL, 'return np.full(199_000, 1 / 3)'],
}

async function runHog(lines: string[], preamble = ''): Promise<{ status: string; peak: number }> {
  const pool = new SandboxPool({ size: 1 })
  await pool.run({ code: `${preamble}def fn(x): pass`, inputs: [null], scoring: 'standard' })
  const [pid] = pool.workerPids()
  let peak = 0
  const sample = (): void => void (peak = Math.max(peak, megabytes(pid!, 'VmHWM')))
  const sampler = setInterval(sample, 2)
  const code = `${preamble}def fn(x):\n${lines.map((line) => `    ${line}\n`).join('')}`
  const inputs = Array.from({ length: 10 }, () => [])
  const outcomes = await pool.run({ code, inputs, scoring: 'standard', timeoutSeconds: 5 })
  sample()
  clearInterval(sampler)
  await pool.close()
  return { status: outcomes[0]!.status, peak }
}

/** A worker's peak resident memory under the worst hogs. Linux only: it reads the kernel's high-water mark. */
export async function measure(): Promise<Table> {
  const hogs: { name: string; status: string; peak: number }[] = []
  for (const [name, lines] of Object.entries(HOGS)) hogs.push({ name, ...(await runHog(lines)) })
  for (const [name, lines] of Object.entries(NUMPY_HOGS)) {
    hogs.push({ name: `NumPy, ${name}`, ...(await runHog(lines, 'import numpy as np\n')) })
  }
  const worst = Math.max(...hogs.map(({ peak }) => peak))
  if (!(worst > 0 && worst < LIMIT_MB)) process.exitCode = 1
  return tabulate(
    "A worker's memory",
    hogs,
    [
      { label: 'Candidate', cell: ({ name }) => name },
      { label: 'Outcome', cell: ({ status }) => status },
      { label: 'Peak', numeric: true, cell: ({ peak }) => inMegabytes(peak) },
    ],
    [`The highest is ${inMegabytes(worst)}, and the limit is ${LIMIT_MB} MB.`],
  )
}

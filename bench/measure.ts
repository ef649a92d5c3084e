import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { packagePath } from '../src/base/paths.ts'

/** A line of the table that sets Rulelab beside its baselines. */
export interface Comparison {
  work: string
  rulelab: string
  baseline: string
  result: string
  target: string
  isMet: boolean
  note?: string
}

export interface Finished {
  stdout: string
  seconds: number
  /** Of the processor, in all of its own threads. 0 off Linux. */
  cpuSeconds: number
  /** Of the process itself, without its children. */
  peakMegabytes: number
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!

export const inSeconds = (seconds: number): string => `${seconds.toFixed(seconds < 10 ? 2 : 1)} s`

export const inMilliseconds = (milliseconds: number): string => `${milliseconds.toFixed(0)} ms`

export const inMegabytes = (size: number): string => (size > 0 ? `${size.toFixed(0)} MB` : 'not measured')

/** Resident memory in millions of bytes, now or at its peak. It is 0 once the process is gone, and off Linux. */
export function megabytes(pid: number, field: 'VmRSS' | 'VmHWM'): number {
  try {
    const status = readFileSync(`/proc/${pid}/status`, 'utf8')
    return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1] ?? 0) * 1024e-6
  } catch {
    return 0
  }
}

function cpuSecondsOf(pid: number): number {
  try {
    const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]!.split(' ').slice(11)
    return (Number(user) + Number(system)) / 100
  } catch {
    return 0
  }
}

export async function inScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'rulelab-bench-'))
  try {
    return await work(folder)
  } finally {
    rmSync(folder, { recursive: true })
  }
}

/** From before the process starts until it has ended. */
export async function timeProcess(program: string, args: string[], env = process.env): Promise<Finished> {
  const start = performance.now()
  const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'inherit'] })
  let [peakMegabytes, cpuSeconds] = [0, 0]
  const sampler = setInterval(() => {
    peakMegabytes = megabytes(child.pid!, 'VmHWM') || peakMegabytes
    cpuSeconds = cpuSecondsOf(child.pid!) || cpuSeconds
  }, 20)
  const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, 'close')]).finally(() =>
    clearInterval(sampler),
  )
  if (code !== 0) throw new Error(`${[program, ...args].join(' ')} ended with ${code ?? child.signalCode}`)
  return { stdout, seconds: (performance.now() - start) / 1000, cpuSeconds, peakMegabytes }
}

/** The built command line, with its data in `home`. */
export function timeRulelab(home: string, args: string[]): Promise<Finished> {
  const env = { ...process.env, RULELAB_HOME: home, RULELAB_WORKSPACE: '' }
  return timeProcess(process.execPath, [packagePath('bin', 'rulelab.cjs'), ...args, '--quiet'], env)
}

import { setFlagsFromString } from 'node:v8'
import cliProgress from 'cli-progress'
import type { Command } from 'commander'
import { onFileNotice } from '../base/file-notices.ts'
import { workspacePath } from '../base/paths.ts'
import { forTerminal } from '../base/terms.ts'
import { TimeLeft } from '../base/time-left.ts'
import { Lab } from '../engine/lab/lab.ts'
import { duration } from '../figures/format.ts'
import type { Sandbox } from '../sandbox/types.ts'

export const EXIT = {
  /** Whatever the scores. */
  done: 0,
  bug: 1,
  /** Nothing was spent or stored. */
  badInput: 2,
  /** Work is left, and can be resumed. */
  stopped: 3,
} as const

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

// Under `npm start` one Ctrl-C may arrive twice, from the terminal and from npm.
const ECHO_MS = 200

const REFRESH_MS = 100
const LOG_EVERY_MS = 15_000

export interface GlobalOptions {
  workspace?: string
  json?: boolean
  quiet?: boolean
  /** One that `runCommand` was lent. No flag sets it. */
  sandbox?: Sandbox
}

const toJson = (data: unknown): string =>
  JSON.stringify(data, (_, value: unknown) => (typeof value === 'string' ? forTerminal(value) : value))

/** What a command works with. Results go to stdout, and all else to stderr. */
export class Terminal {
  readonly lab: Lab
  readonly options: GlobalOptions
  #bar: ProgressBar | undefined

  constructor(options: GlobalOptions) {
    this.options = options
    this.lab = new Lab(workspacePath(options.workspace), options.sandbox)
  }

  /** Prints the data under `--json`, and else its wording. */
  print(data: unknown, wording: () => string): void {
    console.log(this.options.json ? toJson(data) : forTerminal(wording()))
  }

  readonly notify = (notice: string): void => {
    if (!this.options.quiet) this.warn(notice)
  }

  /** For what even `--quiet` must not hide. */
  warn(message: string): void {
    if (this.#bar) this.#bar.log(forTerminal(message))
    else console.error(forTerminal(message))
  }

  /** Shows a progress bar until the work settles. */
  async during<T>(work: Promise<T>, unit: string, read: ReadProgress): Promise<T> {
    // Where memory is plentiful, V8 lets garbage grow to four times the live heap before it collects.
    setFlagsFromString('--heap-growing-percent=50')
    this.#bar = this.options.quiet ? undefined : new ProgressBar(unit, read)
    try {
      return await work
    } finally {
      this.#bar?.stop()
      this.#bar = undefined
    }
  }

  /** Lets a worker boot while the command reads its files. A fault comes up again at the first real job. */
  startSandbox(): void {
    this.lab.sandbox.ready().catch(() => {})
  }

  /** A command to suggest, for the same workspace. */
  suggest(command: string): string {
    const { workspace } = this.options
    const quoted = workspace && /[^\w./\\:-]/.test(workspace) ? `"${workspace}"` : workspace
    return `rulelab ${command}${quoted ? ` --workspace ${quoted}` : ''}`
  }
}

/** Sets a command's action, which gets a terminal and the command's own options, and closes the lab after it. */
// oxlint-disable-next-line typescript/no-unnecessary-type-parameters -- only the command knows its options
export function onRun<Options>(
  command: Command,
  action: (terminal: Terminal, options: Options, ...args: string[]) => Promise<void> | void,
): void {
  command.action(async () => {
    const terminal = new Terminal(command.optsWithGlobals<GlobalOptions>())
    const stopListening = onFileNotice(({ text }) => terminal.warn(text))
    try {
      await action(terminal, command.opts<Options & object>(), ...command.args)
    } finally {
      stopListening()
      await terminal.lab.close()
    }
  })
}

/** Calls `listener` each time the user asks to stop. Returns a function that stops listening. */
export function onStopSignal(listener: () => void): () => void {
  let latest = -Infinity
  const hear = (): void => {
    if (performance.now() - latest < ECHO_MS) return
    latest = performance.now()
    listener()
  }
  for (const signal of SIGNALS) process.on(signal, hear)
  return () => SIGNALS.forEach((signal) => process.off(signal, hear))
}

export type ReadProgress = () => { done: number; total: number; failed?: number }

/** A bar on stderr. Where that is a log and not a terminal, it writes a line now and then. */
class ProgressBar {
  readonly #bars: cliProgress.MultiBar
  readonly #ticker: NodeJS.Timeout

  constructor(unit: string, read: ReadProgress) {
    this.#bars = new cliProgress.MultiBar({
      format: `{bar} {value}/{total} ${unit}{failed}{left}`,
      barCompleteChar: '█',
      barIncompleteChar: '░',
      barsize: 30,
      // It would leave line wrapping off in a terminal whose process is killed.
      linewrap: true,
      noTTYOutput: true,
      notTTYSchedule: LOG_EVERY_MS,
    })
    const first = read()
    const timeLeft = new TimeLeft()
    const bar = this.#bars.create(first.total, first.done, { failed: '', left: '' })
    const refresh = (): void => {
      const { done, total, failed } = read()
      const seconds = timeLeft.observe(done, total)
      bar.setTotal(total)
      bar.update(done, {
        failed: failed ? `, ${failed} failed` : '',
        left: seconds ? `, ${duration(seconds)} left` : '',
      })
    }
    this.#ticker = setInterval(refresh, REFRESH_MS)
    this.#bars.on('stop-pre-clear', refresh)
  }

  log(message: string): void {
    if (!process.stderr.isTTY) return console.error(message)
    this.#bars.log(`${message}\n`)
    this.#bars.update()
  }

  stop(): void {
    clearInterval(this.#ticker)
    this.#bars.stop()
  }
}

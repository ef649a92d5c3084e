import type { Command } from 'commander'
import { onFileNotice } from '../base/file-notices.ts'
import { workspacePath } from '../base/paths.ts'
import { forTerminal } from '../base/terms.ts'
import { Lab } from '../engine/lab/lab.ts'
import type { Sandbox } from '../sandbox/types.ts'
import { ProgressBar } from './progress-bar.ts'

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
  async during<T>(work: Promise<T>, unit: string, read: ProgressBar['read']): Promise<T> {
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

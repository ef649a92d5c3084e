import type { Command } from 'commander'
import { z } from 'zod'
import { TrialFault } from '../../../base/errors.ts'
import { count, counted } from '../../../figures/format.ts'
import { numeric } from '../../../files/options.ts'
import { check } from '../../../files/schema.ts'
import { SCORINGS } from '../../../sandbox/types.ts'
import { scoringOption } from '../../../terminal/flags.ts'
import { onRun } from '../../../terminal/terminal.ts'
import { readCandidates, verify as verifyRow, type Verification } from '../verify.ts'

const optionsSchema = z.object({
  scoring: z.enum(SCORINGS).default('standard'),
  timeout: numeric(z.number().min(0.01).max(3600)).optional(),
})

/** Rows sent ahead of the one that is printed next, so that one slow candidate idles no other worker. */
const LOOK_AHEAD = 256

export function verify(program: Command): void {
  const command = program
    .command('verify')
    .description('run Python candidates against their cases in the sandbox')
    .argument('<file>', 'JSON Lines: each row has test, and one of response, code or function')
    .addOption(scoringOption())
    .option('--timeout <seconds>', 'for each case (default: 2, or 10 under reference scoring)')
  onRun(command, async (terminal, given, file) => {
    const { scoring, timeout } = check(optionsSchema, given)
    terminal.startSandbox()
    const rows = readCandidates(file)
    const queue: Promise<Verification>[] = []
    let passed = 0
    const faults: string[] = []
    const printNext = async (): Promise<void> => {
      const result = await queue.shift()!
      if (result.status === 'pass') passed++
      if (result.fault) faults.push(result.fault)
      process.stdout.write(`${JSON.stringify(result)}\n`)
    }
    for (const [ordinal, row] of rows.entries()) {
      const result = verifyRow(row, ordinal, { scoring, timeoutSeconds: timeout }, terminal.lab.sandbox)
      // A failure is reported in its turn, by printNext.
      result.catch(() => {})
      if (queue.push(result) >= LOOK_AHEAD) await printNext()
    }
    while (queue.length > 0) await printNext()
    terminal.notify(`${count(passed)} of ${counted(rows.length - faults.length, 'candidate')} passed.`)
    if (faults.length > 0)
      throw new TrialFault(`${counted(faults.length, 'other is', 'others are')} unscored. ${faults[0]}`)
  })
}

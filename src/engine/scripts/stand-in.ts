import { messageOf } from '../../base/errors.ts'
import { Random } from '../../base/random.ts'
import { ScriptError } from '../../sandbox/scripts.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import type { SolveContext } from '../contract/benchmark.ts'

/** No reply makes a name appear or mends a misuse of `lab`, so these are the file's own faults whenever they are raised. */
const SURE_FAULTS = ['Mistake', 'NameError', 'ModuleNotFoundError', 'ImportError', 'FileNotFoundError']

export interface StandInTrial {
  /** The calls that it asks for first, and all that it made. */
  calls: [first: number, all: number]
  /** What went wrong, where the stand-in reply may be to blame. */
  warning?: string
}

/** Plays a user's file against a model that gives useless replies, to find its mistakes and count its calls for free. */
export async function tryWithStandIn(
  play: (context: SolveContext) => Promise<unknown>,
  replyTo: (call: number) => string,
  sandbox: Pick<Sandbox, 'run'>,
): Promise<StandInTrial> {
  const calls: StandInTrial['calls'] = [0, 0]
  let hasReplies = false
  const context: SolveContext = {
    random: new Random('stand-in'),
    sandbox,
    execute: (code, inputs) => sandbox.run({ code, inputs, scoring: 'standard' }),
    async ask() {
      if (!hasReplies) calls[0]++
      const text = replyTo(calls[1]++)
      await Promise.resolve()
      hasReplies = true
      return { text, finish: 'stop' }
    },
  }
  try {
    await play(context)
    return { calls }
  } catch (error) {
    if (!(error instanceof ScriptError) || !hasReplies) throw error
    if (!error.raised || SURE_FAULTS.includes(error.raised)) throw error
    return {
      calls,
      warning: `Tried on a model that is always wrong, the file stopped, as it will stop the study if a real reply does the same. ${messageOf(error)}`,
    }
  }
}

import { messageOf } from '../../../base/errors.ts'
import { Random } from '../../../base/random.ts'
import type { SolveContext } from '../../../engine/contract/benchmark.ts'
import { ScriptError } from '../../../sandbox/scripts.ts'
import type { Sandbox } from '../../../sandbox/types.ts'
import { drawExamples } from '../examples/draw.ts'
import type { Item, Settings } from '../types.ts'
import { solveOwn } from './own.ts'

const WRONG_REPLY = 'This reply stands in for a model.\n\n```python\ndef fn(x):\n    return None\n```'

/** No reply makes a name appear or mends a misuse of `lab`, so these are the method's own faults whenever they are raised. */
const SURE_FAULTS = ['Mistake', 'NameError', 'ModuleNotFoundError', 'ImportError', 'FileNotFoundError']

export interface StandInTrial {
  /** The calls that it asks for first, and all that it made. */
  calls: [first: number, all: number]
  /** What went wrong, where the stand-in reply may be to blame. */
  warning?: string
}

/** Plays a user's method against a model that is always wrong, to find its mistakes and count its calls for free. */
export async function tryWithStandIn(
  settings: Settings,
  item: Item,
  sandbox: Sandbox,
): Promise<StandInTrial> {
  const calls: StandInTrial['calls'] = [0, 0]
  let hasReplies = false
  const context: SolveContext = {
    random: new Random('stand-in'),
    sandbox,
    execute: (code, inputs) => sandbox.run({ code, inputs, scoring: 'standard' }),
    async ask() {
      if (!hasReplies) calls[0]++
      calls[1]++
      await Promise.resolve()
      hasReplies = true
      return { text: WRONG_REPLY, finish: 'stop' }
    },
  }
  try {
    await solveOwn(drawExamples(item, settings, context.random), settings, context)
    return { calls }
  } catch (error) {
    if (!(error instanceof ScriptError) || !hasReplies) throw error
    if (!error.raised || SURE_FAULTS.includes(error.raised)) throw error
    return {
      calls,
      warning: `Tried on a model that is always wrong, the method stopped, as it will stop the study if a real reply does the same. ${messageOf(error)}`,
    }
  }
}

import { basename } from 'node:path'
import { z, type ZodType } from 'zod'
import { RulelabError } from '../base/errors.ts'
import { term } from '../base/terms.ts'
import type { Value } from '../python/value.ts'
import { packageFor } from './packages.ts'
import type { Job, Outcome, Sandbox } from './types.ts'

/** A user's own Python file: a method, a strategy, a measure or a generator. */
export interface Script {
  file: string
  text: string
}

/** Of processor time, for one go through the file. Waiting for a model does not count. */
const SECONDS = 5
const SECONDS_TO_FOLLOW = 2

/** Names the file, the line and the cure. */
export class ScriptError extends RulelabError {
  readonly line: number
  /** The class of Python's exception, where one was raised. Misuse of `lab` is a `Mistake`. */
  readonly raised?: string

  constructor({ file }: Script, line: number, message: string, raised?: string) {
    super('input', `${basename(file)}, line ${line}: ${message}`)
    this.line = line
    this.raised = raised
  }
}

const mistakeSchema = z.tuple([z.literal('mistake'), z.number(), z.string(), z.string()])

/** Runs one of the tasks of `resources/sandbox/user_file.py` on the file, or throws a `ScriptError`. */
export async function runScript<T>(
  script: Script,
  task: Value[],
  schema: ZodType<T>,
  sandbox: Pick<Sandbox, 'run'>,
): Promise<T> {
  const job: Job = { code: script.text, inputs: [task], scoring: 'standard', trace: true }
  const outcome = (await sandbox.run({ ...job, script: 'run', timeoutSeconds: SECONDS }))[0]!
  if (outcome.status === 'error') throw raisedIn(script, outcome)
  if (outcome.status !== 'ok') {
    const [followed] = await sandbox.run({ ...job, script: 'follow', timeoutSeconds: SECONDS_TO_FOLLOW })
    throw new ScriptError(
      script,
      Number(followed!.trace?.printed.match(/^\d+(?=\n)/gm)?.at(-1) ?? 1),
      outcome.status === 'timeout'
        ? `this was still running after ${SECONDS} seconds. Give the loop an end, or do less in it.`
        : "this filled the sandbox's memory. Give the loop an end, or keep less.",
    )
  }
  const mistake = mistakeSchema.safeParse(outcome.value).data
  if (mistake) throw new ScriptError(script, mistake[1], mistake[2], mistake[3])
  const { data } = schema.safeParse(outcome.value)
  if (data === undefined)
    throw new ScriptError(
      script,
      1,
      'the file hands over too much at once. Keep it under 2 million characters.',
    )
  return data
}

function raisedIn(
  script: Script,
  { message, missingModule, trace }: Outcome & { status: 'error' },
): ScriptError {
  const line = Number(trace?.traceback?.match(/(?<=^ {2}File "<candidate>", line )\d+/gm)?.at(-1) ?? 1)
  const raised = /^\w*/.exec(message)![0]
  const cause = message.replace(/ \(line \d+\)$|\.$/, '')
  const cure = missingModule
    ? `Add it with ${term('addPackage', packageFor(missingModule) || 'FILE.whl')}, or do without it.`
    : /^(?:FileNotFound|Permission|OS)Error$/.test(raised)
      ? 'The sandbox has no files and no network: put the data in this file.'
      : 'Mend that line.'
  return new ScriptError(script, line, `${cause}. ${cure}`, raised)
}

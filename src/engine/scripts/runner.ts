import { z, type ZodType } from 'zod'
import { hashOf } from '../../base/hash.ts'
import { valueSchema } from '../../files/schema.ts'
import { definesFunction, extractCode } from '../../models/code/index.ts'
import type { Message, Reply } from '../../models/types.ts'
import type { Value } from '../../python/value.ts'
import { runScript } from '../../sandbox/scripts.ts'
import type { Outcome } from '../../sandbox/types.ts'
import type { SolveContext } from '../contract/benchmark.ts'
import type { OwnFile } from './options.ts'

/** The one runner of users' files that have a `lab`. Its other half is `resources/sandbox/lab.py`. */

const conversation = z.array(
  z
    .tuple([z.enum(['system', 'user', 'assistant']), z.string()])
    .transform(([role, content]) => ({ role, content })),
)
const commonRequests = z.union([
  z.tuple([z.literal('ask'), z.array(z.union([z.string(), conversation]))]),
  z.tuple([z.literal('run'), z.string(), z.array(valueSchema)]),
])

/** One call of a file, and the model's reply. */
export interface Exchange {
  step: string
  messages: Message[]
  reply: string
  finish: Reply['finish']
}

const NO_CODE: Value = ['no-code', 'there was no function to run']
const LIMITS = { timeout: 'it ran out of time', memory: 'it ran out of memory' }

/** What stands behind a file's `lab`, for one trial. Each kind of file adds its own requests and its result. */
export abstract class FileLab<Request = never, Result = unknown> {
  /** Its key in `KINDS` of `resources/sandbox/user_file.py`. */
  abstract readonly kind: string
  abstract readonly requests: ZodType<Request>
  abstract readonly result: ZodType<Result>
  readonly context: SolveContext
  /** In the order of asking. */
  readonly exchanges: Exchange[] = []
  readonly #timesAsked = new Map<string, number>()

  constructor(context: SolveContext) {
    this.context = context
  }

  /** All that the file gets to see of the trial. */
  abstract given(): Value
  abstract serve(request: Request): Promise<Value>

  async serveCommon(request: z.infer<typeof commonRequests>): Promise<Value> {
    if (request[0] === 'run') return shown(await this.run(request[1], request[2]), request[2])
    const asked = await Promise.all(request[1].map((prompt) => this.#ask(prompt)))
    this.exchanges.push(...asked)
    return Promise.all(asked.map(async (one) => [this.textOf(one.reply), await this.foresee(one)]))
  }

  /** How a prompt that is only text is sent. */
  protected messagesOf(prompt: string): Message[] {
    return [{ role: 'user', content: prompt }]
  }

  /** What the file gets of a reply. */
  protected textOf(reply: string): string {
    return reply
  }

  /** What a file mostly asks next of a reply, for `Lab._learn`. Each request would start the file again. */
  protected async foresee(_exchange: Exchange): Promise<Value> {
    return null
  }

  /** What a reply's or a program's function gives. No outcome where there is no code. */
  protected async run(rule: string, inputs: Value[]): Promise<Outcome[]> {
    const code = extractCode(this.exchanges.some(({ reply }) => reply === rule) ? rule : asReply(rule))
    return code === null ? [] : this.context.execute(code, inputs)
  }

  async #ask(prompt: string | Message[]): Promise<Exchange> {
    const messages = typeof prompt === 'string' ? this.messagesOf(prompt) : prompt
    // Named by what is asked and not by when, so that an edited file pays only for requests that changed.
    const name = hashOf(messages).slice(0, 8)
    const times = this.#timesAsked.get(name) ?? 0
    this.#timesAsked.set(name, times + 1)
    const step = `call-${name}-${times}`
    const { text, finish } = await this.context.ask(step, messages)
    return { step, messages, reply: text, finish }
  }
}

/**
 * Runs the file on the answers so far, answers the first request that it stops at, and runs it again. Several labs
 * of one kind go through the sandbox together, within the time and the size of one go.
 */
export async function runFile<Request, Result>(
  file: OwnFile,
  labs: FileLab<Request, Result>[],
): Promise<Result[]> {
  const { kind, requests, result, context } = labs[0]!
  const schema = z.array(
    z.union([
      z.tuple([z.literal('common'), z.number(), commonRequests]),
      z.tuple([z.literal('own'), z.number(), requests]),
      z.tuple([z.literal('result'), result]),
    ]),
  )
  const results: Result[] = []
  let open = labs.map((lab, index) => {
    const answers: Value[] = []
    return { lab, index, answers, go: [lab.given(), lab.context.random.below(2 ** 32), answers] }
  })
  while (open.length > 0) {
    const about = [kind, { dict: Object.entries(file.options) }, !file.hasFormerDraws]
    const task: Value[] = ['advance', ...about, open.map(({ go }) => go)]
    const steps = await runScript(file, task, schema, context.sandbox)
    const served = open.map(async ({ lab, index, answers }, i) => {
      const step = steps[i]!
      if (step[0] === 'result') results[index] = step[1]
      else answers.push([step[1], await (step[0] === 'own' ? lab.serve(step[2]) : lab.serveCommon(step[2]))])
    })
    await Promise.all(served)
    open = open.filter((_, i) => steps[i]![0] !== 'result')
  }
  return results
}

/** Outcomes as `lab.run` reads them. */
export const shown = (outcomes: Outcome[], inputs: Value[]): Value =>
  inputs.map((_, i) => {
    const outcome = outcomes[i]
    if (!outcome) return NO_CODE
    if (outcome.status !== 'ok')
      return [outcome.status, outcome.status === 'error' ? outcome.message : LIMITS[outcome.status]]
    const isPlain = !JSON.stringify(outcome.value).includes('{"object":')
    return isPlain ? ['ok', outcome.value] : ['error', 'TypeError: its result is not plain data']
  })

/** A program is put in a fence, where every scoring finds the whole of it. */
export const asReply = (rule: string): string =>
  !rule.includes('```') &&
  /^(?:def|import|from|class|#|@|\w+ *=)/.test(rule.trimStart()) &&
  definesFunction(rule)
    ? `\`\`\`python\n${rule}\n\`\`\``
    : rule

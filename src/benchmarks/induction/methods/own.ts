import { z } from 'zod'
import { inputError } from '../../../base/errors.ts'
import { hashOf } from '../../../base/hash.ts'
import type { SolveContext } from '../../../engine/contract/benchmark.ts'
import { COMMON_FACTORS } from '../../../figures/design.ts'
import { valueSchema } from '../../../files/schema.ts'
import type { Message } from '../../../models/types.ts'
import type { Example, Value } from '../../../python/value.ts'
import { runScript, ScriptError, type Script } from '../../../sandbox/scripts.ts'
import type { Outcome, Sandbox } from '../../../sandbox/types.ts'
import { asCompared, checkOutcomes, inputsOf } from '../check.ts'
import { definesFunction, extractCode } from '../extract/index.ts'
import { factors } from '../factors.ts'
import { openTemplates, withSystem } from '../prompts.ts'
import { stemOf } from '../scripts.ts'
import type { Checked, Answer, Candidate, OwnMethod, Settings } from '../types.ts'

/** A method of the user's, in Python. Its half of the work is `resources/sandbox/method.py`. */

const TAKEN_NAMES = [
  ...Object.keys(COMMON_FACTORS),
  // A method may have rounds of its own, as the built-in ones do.
  ...Object.keys(factors).filter((name) => !['rounds', 'samples', 'good_enough'].includes(name)),
  ...'study run benchmark item repeat scoring correct credit diagnosis failure id accuracy trials calls cost'.split(
    ' ',
  ),
]

const descriptionSchema = z.tuple([
  z.literal('method'),
  z.string(),
  z.array(z.tuple([z.string(), valueSchema])),
  z.number(),
])

export async function readMethod(script: Script, sandbox: Sandbox): Promise<OwnMethod> {
  // Exported replies are told by their method's name to be lists of outputs.
  if (stemOf(script.file) === 'io')
    throw inputError(
      `${script.file}: io names the method that asks for outputs and no code. Rename the file.`,
    )
  const result = await runScript(script, ['describe'], descriptionSchema, sandbox)
  const [, temperature, options, line] = result
  const taken = options.find(([name]) => TAKEN_NAMES.includes(name))
  if (taken)
    throw new ScriptError(
      script,
      line,
      `${taken[0]} is the name of one of Rulelab's own columns. Call the option something else.`,
    )
  return { ...script, temperature: Number(temperature), options: Object.fromEntries(options) }
}

const pairs = z.array(z.tuple([valueSchema, valueSchema]).transform(([input, output]) => ({ input, output })))
const conversation = z.array(
  z
    .tuple([z.enum(['system', 'user', 'assistant']), z.string()])
    .transform(([role, content]) => ({ role, content })),
)
const requestSchema = z.union([
  z.tuple([z.literal('ask'), z.array(z.union([z.string(), conversation]))]),
  z.tuple([z.literal('code'), z.string()]),
  z.tuple([z.literal('run'), z.string(), z.array(valueSchema)]),
  z.tuple([z.literal('fit'), z.string(), pairs]),
])
const stepSchema = z.union([
  z.tuple([z.literal('request'), z.number(), requestSchema]),
  z.tuple([z.literal('result'), z.array(z.string())]),
])

/** Runs `solve` on the answers so far, answers the first request that it stops at, and runs it again. */
export async function solveOwn(
  examples: Example[],
  settings: Settings,
  context: SolveContext,
): Promise<Answer> {
  const method = settings.method!
  const lab = new MethodLab(examples, settings, context)
  const answers: Value[] = []
  const task: Value[] = [
    'advance',
    examples.map(({ input, output }) => [input, output]),
    { dict: Object.entries(method.options) },
    { dict: openTemplates(settings) },
    context.random.below(2 ** 32),
    answers,
  ]
  for (;;) {
    const result = await runScript(method, task, stepSchema, context.sandbox)
    if (result[0] === 'result') return lab.answerOf(result[1])
    answers.push([result[1], await lab.serve(result[2])])
  }
}

const NO_CODE: Value = ['no-code', 'there was no function to run']
const LIMITS = { timeout: 'it ran out of time', memory: 'it ran out of memory' }

/** What stands behind a method's `lab`, for one trial. */
class MethodLab {
  readonly #examples: Example[]
  readonly #settings: Settings
  readonly #context: SolveContext
  readonly #candidates: Candidate[] = []
  readonly #replies = new Set<string>()
  readonly #timesAsked = new Map<string, number>()

  constructor(examples: Example[], settings: Settings, context: SolveContext) {
    this.#examples = examples
    this.#settings = settings
    this.#context = context
  }

  async serve(request: z.infer<typeof requestSchema>): Promise<Value> {
    switch (request[0]) {
      case 'ask':
        return Promise.all((await this.#ask(request[1])).map((candidate) => this.#foresee(candidate)))
      case 'code':
        return extractCode(request[1])
      case 'run':
        return this.#shown(await this.#run(request[1], request[2]), request[2])
      case 'fit':
        return passed(await this.#check(request[1], request[2]))
    }
  }

  answerOf(rules: string[]): Answer {
    const selected = rules.map((rule) => {
      const index = this.#candidates.findIndex(({ reply }) => reply === rule)
      if (index !== -1) return index
      const reply = asReply(rule)
      return (
        this.#candidates.push({
          step: `result-${this.#candidates.length}`,
          round: 0,
          reply,
          finish: 'stop',
        }) - 1
      )
    })
    return { candidates: this.#candidates, selected: [selected] }
  }

  async #ask(prompts: (string | Message[])[]): Promise<Candidate[]> {
    const asked = prompts.map(async (prompt): Promise<Candidate> => {
      const messages = typeof prompt === 'string' ? withSystem(prompt, this.#settings) : prompt
      // Named by what is asked and not by when, so that an edited method pays only for requests that changed.
      const name = hashOf(messages).slice(0, 8)
      const times = this.#timesAsked.get(name) ?? 0
      this.#timesAsked.set(name, times + 1)
      const step = `call-${name}-${times}`
      const { text, finish } = await this.#context.ask(step, messages)
      this.#replies.add(text)
      return { step, round: 0, reply: text, finish }
    })
    const candidates = await Promise.all(asked)
    this.#candidates.push(...candidates)
    return candidates
  }

  /** A reply, with what a method mostly asks next: its code, outputs and fit. Each would start the method again. */
  async #foresee(candidate: Candidate): Promise<Value> {
    const { reply } = candidate
    const seen = (candidate.seen = await this.#check(reply, this.#examples))
    const outputs = this.#shown(
      seen.map(({ outcome }) => outcome),
      inputsOf(this.#examples),
    )
    return [reply, extractCode(reply), outputs, passed(seen)]
  }

  /** No outcome where there is no code. */
  async #run(rule: string, inputs: Value[]): Promise<Outcome[]> {
    const code = extractCode(this.#replies.has(rule) ? rule : asReply(rule))
    return code === null ? [] : this.#context.execute(code, inputs)
  }

  async #check(rule: string, examples: Example[]): Promise<Checked[]> {
    return checkOutcomes(await this.#run(rule, inputsOf(examples)), examples, this.#settings.task)
  }

  #shown(outcomes: Outcome[], inputs: Value[]): Value {
    return inputs.map((_, i) => {
      const outcome = outcomes[i] && asCompared(outcomes[i], this.#settings.task)
      if (!outcome) return NO_CODE
      if (outcome.status === 'ok')
        return isPlain(outcome.value)
          ? ['ok', outcome.value]
          : ['error', 'TypeError: its result is not plain data']
      return [outcome.status, outcome.status === 'error' ? outcome.message : LIMITS[outcome.status]]
    })
  }
}

const passed = (seen: Checked[]): number => seen.filter((one) => one.passed).length

const isPlain = (value: Value): boolean => !JSON.stringify(value).includes('{"object":')

/** A program is put in a fence, where every scoring finds the whole of it. */
const asReply = (rule: string): string =>
  !rule.includes('```') &&
  /^(?:def|import|from|class|#|@|\w+ *=)/.test(rule.trimStart()) &&
  definesFunction(rule)
    ? `\`\`\`python\n${rule}\n\`\`\``
    : rule

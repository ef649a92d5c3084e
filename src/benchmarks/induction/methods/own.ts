import { z } from 'zod'
import { inputError } from '../../../base/errors.ts'
import type { SolveContext } from '../../../engine/contract/benchmark.ts'
import { stemOf } from '../../../engine/scripts/files.ts'
import { readOwnFile, type OwnFile } from '../../../engine/scripts/options.ts'
import { asReply, FileLab, runFile, shown, type Exchange } from '../../../engine/scripts/runner.ts'
import { tryWithStandIn, type StandInTrial } from '../../../engine/scripts/stand-in.ts'
import { valueSchema } from '../../../files/schema.ts'
import { extractCode } from '../../../models/code/index.ts'
import type { Message } from '../../../models/types.ts'
import { statementsOf } from '../../../python/source.ts'
import type { Example, Value } from '../../../python/value.ts'
import type { Script } from '../../../sandbox/scripts.ts'
import type { Outcome, Sandbox } from '../../../sandbox/types.ts'
import { asCompared, checkOutcomes, inputsOf, passesAmong } from '../check.ts'
import { drawExamples } from '../examples/draw.ts'
import { factors } from '../factors.ts'
import { hiddenOf, Oracle } from '../oracle/oracle.ts'
import { openTemplates, withSystem } from '../prompts.ts'
import type { Checked, Answer, Candidate, Item, Puzzle, Settings } from '../types.ts'

/** A method of the user's, in Python. Its half of the work is `resources/sandbox/method.py`. */

const WRONG_REPLY = 'This reply stands in for a model.\n\n```python\ndef fn(x):\n    return None\n```'

export async function readMethod(script: Script, sandbox: Sandbox): Promise<OwnFile> {
  // Exported replies are told by their method's name to be lists of outputs.
  if (stemOf(script.file) === 'io')
    throw inputError(
      `${script.file}: io names the method that asks for outputs and no code. Rename the file.`,
    )
  // A method may have rounds of its own, as the built-in ones do.
  const taken = Object.keys(factors).filter((name) => !['rounds', 'samples', 'good_enough'].includes(name))
  return readOwnFile(script, 'method', taken, sandbox)
}

/** Known from its text, since a run has its budget before any reply can lead the method to a query. */
export function usesQueries({ text }: OwnFile): boolean {
  const [, lab = 'lab'] = /^def solve\(\s*\w+(?:[^,[]|\[.*\])*,\s*(\w+)/m.exec(text) ?? []
  const use = new RegExp(String.raw`\b(?:lab|${lab})\.query\b|\.queries_left\b`)
  return statementsOf(text).some(({ bare }) => use.test(bare))
}

export async function solveOwn(puzzle: Puzzle, settings: Settings, context: SolveContext): Promise<Answer> {
  const lab = new MethodLab(puzzle, settings, context)
  const [rules] = await runFile(settings.method!, [lab])
  return lab.answerOf(rules!)
}

export const tryMethod = (settings: Settings, item: Item, sandbox: Sandbox): Promise<StandInTrial> =>
  tryWithStandIn(
    (context) => {
      const examples = drawExamples(item, settings, context.random)
      return solveOwn({ examples, hidden: hiddenOf(item, settings) }, settings, context)
    },
    () => WRONG_REPLY,
    sandbox,
  )

const pairs = z.array(z.tuple([valueSchema, valueSchema]).transform(([input, output]) => ({ input, output })))
const requests = z.union([
  z.tuple([z.literal('code'), z.string()]),
  z.tuple([z.literal('fit'), z.string(), pairs]),
  z.tuple([z.literal('query'), z.string()]),
])
type Request = z.infer<typeof requests>

class MethodLab extends FileLab<Request, string[]> {
  readonly kind = 'method'
  readonly requests = requests
  readonly result = z.array(z.string())
  readonly #examples: Example[]
  readonly #settings: Settings
  readonly #oracle: Oracle | undefined
  /** How each call's reply did on the examples, by its step. */
  readonly #seen = new Map<string, Checked[]>()

  constructor(puzzle: Puzzle, settings: Settings, context: SolveContext) {
    super(context)
    this.#examples = puzzle.examples
    this.#oracle = puzzle.hidden && new Oracle(puzzle, settings, context)
    this.#settings = settings
  }

  given(): Value {
    return [
      this.#examples.map(({ input, output }) => [input, output]),
      { dict: openTemplates(this.#settings) },
      this.#oracle ? [this.#oracle.left, this.#oracle.longest] : null,
    ]
  }

  async serve(request: Request): Promise<Value> {
    switch (request[0]) {
      case 'code':
        return extractCode(request[1])
      case 'fit':
        return passesAmong(await this.#check(request[1], request[2]))
      case 'query': {
        // A file can go round its `lab`, so the budget is kept here too.
        const { output } = this.#oracle?.left ? await this.#oracle.ask(request[1]) : {}
        return output === undefined ? [] : [output]
      }
    }
  }

  answerOf(rules: string[]): Answer {
    const candidates = this.exchanges.map(({ step, reply, finish }): Candidate => {
      return { step, round: 0, reply, finish, seen: this.#seen.get(step) }
    })
    const selected = rules.map((rule) => {
      const index = candidates.findIndex(({ reply }) => reply === rule)
      if (index !== -1) return index
      const step = `result-${candidates.length}`
      // Where it hands on no code, that is for the last reply to answer for, which may have been cut off.
      const finish = (rule === '' && this.exchanges.at(-1)?.finish) || 'stop'
      return candidates.push({ step, round: 0, reply: asReply(rule), finish }) - 1
    })
    return { candidates, selected: [selected], queries: this.#oracle?.asked }
  }

  protected override messagesOf(prompt: string): Message[] {
    return withSystem(prompt, this.#settings)
  }

  /** Its code, outputs and fit. */
  protected override async foresee({ step, reply }: Exchange): Promise<Value> {
    const seen = await this.#check(reply, this.#examples)
    this.#seen.set(step, seen)
    const outcomes = seen.map(({ outcome }) => asCompared(outcome, this.#settings.task))
    return [extractCode(reply), shown(outcomes, inputsOf(this.#examples)), passesAmong(seen)]
  }

  protected override async run(rule: string, inputs: Value[]): Promise<Outcome[]> {
    return (await super.run(rule, inputs)).map((outcome) => asCompared(outcome, this.#settings.task))
  }

  async #check(rule: string, examples: Example[]): Promise<Checked[]> {
    return checkOutcomes(await super.run(rule, inputsOf(examples)), examples, this.#settings.task)
  }
}

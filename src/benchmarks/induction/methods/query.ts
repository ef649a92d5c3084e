import type { SolveContext } from '../../../engine/contract/benchmark.ts'
import { extractCode } from '../../../models/code/index.ts'
import { answerOf } from '../../../models/reply.ts'
import { repr, str } from '../../../python/value.ts'
import { inputsOf } from '../check.ts'
import { Oracle } from '../oracle/oracle.ts'
import { queriesIn } from '../oracle/read.ts'
import { fillTemplate, showExample, withSystem } from '../prompts.ts'
import type { Answer, Candidate, Puzzle, Query, Settings } from '../types.ts'

function showQuery({ input, output, isUnread }: Query): string {
  if (output !== undefined) return showExample({ input, output })
  return `Input: ${str(input)}\nNo output: ${isUnread ? 'this input is too long' : 'the rule has none for this input'}.`
}

/**
 * One conversation, in which the model asks for outputs and then writes its program. A turn that holds both is a
 * draft with queries. One that holds neither gets a reminder, and a second such turn forfeits the queries that are
 * left. So there are two calls more than queries at most.
 */
export async function solveByQuerying(
  puzzle: Puzzle,
  settings: Settings,
  context: SolveContext,
): Promise<Answer> {
  const { examples, hidden } = puzzle
  const oracle = new Oracle(puzzle, settings, context)
  const like = inputsOf(hidden!.train.normal)
  let left = oracle.left
  const prompt = (template: string, answers: string[] = []): string => {
    const slots = {
      examples: examples.map(showExample).join('\n'),
      first_input: repr(examples[0]!.input),
      answers: answers.join('\n'),
      queries_left: String(left),
    }
    return fillTemplate(template, slots, settings).trim()
  }
  let messages = withSystem(prompt(left > 0 ? 'query' : 'reason'), settings)
  const candidates: Candidate[] = []
  let [program, isReminded] = [-1, false]

  for (;;) {
    const step = `turn-${candidates.length}`
    const { text, finish } = await context.ask(step, messages)
    const hasProgram = extractCode(text) !== null
    if (hasProgram) program = candidates.length
    candidates.push({ step, round: 0, reply: text, finish })

    const seen = [...examples, ...oracle.asked].map(({ input }) => input)
    // The last line of a reply that was cut off may be half a query.
    const whole = finish === 'stop' ? text : text.slice(0, text.lastIndexOf('\n') + 1)
    const queries = queriesIn(whole, { like, seen, hasProgram }).slice(0, left)
    left -= queries.length
    if (queries.length === 0) {
      if (hasProgram || finish === 'refused' || (isReminded && left === 0)) break
      if (isReminded) left = 0
      isReminded = true
    }
    const answers: string[] = []
    for (const query of queries) answers.push(showQuery(await oracle.ask(query, step)))

    const next = prompt(left > 0 ? 'query-next' : 'query-last', answers)
    // A huge query would be paid for again in every later turn.
    const quoted = queries
      .filter((query) => query.length > oracle.longest)
      .reduce((reply, query) => reply.replace(query.slice(60, -1), '…'), answerOf(text).trim())
    messages = [...messages, { role: 'assistant', content: quoted || '…' }, { role: 'user', content: next }]
  }
  return { candidates, selected: [[program === -1 ? candidates.length - 1 : program]], queries: oracle.asked }
}

import { basename } from 'node:path'
import { z } from 'zod'
import { inputError } from '../../../base/errors.ts'
import {
  COPY_SUFFIX,
  replySchema,
  type ImportedRun,
  type ImportedTrial,
  type Reading,
} from '../../../engine/contract/formats.ts'
import { isLargeJson, objectsIn } from '../../../files/large-json.ts'
import { parseRows, type Row } from '../../../files/rows.ts'
import { check } from '../../../files/schema.ts'
import { readText } from '../../../files/text-file.ts'
import { budgetOf } from '../load.ts'
import { splitNamed } from '../rule-sets.ts'
import { literalAction } from '../read/literal.ts'
import { arityOf, BOARDS, schemas, type Answer, type Turn, type WiltShapes } from '../types.ts'
import { NOT_TAKEN, REFUSED } from '../score.ts'

const NAME = new RegExp(
  `^((.+?)(?:_(lite|bayesian_single|bayesian))?)_(?:full_context|checkpoint)${COPY_SUFFIX}\\.json$`,
)

export function recognise(path: string): 'replies' | 'summary' | undefined {
  if (NAME.test(basename(path))) return 'replies'
  return /_results\.csv$/i.test(path) ? 'summary' : undefined
}

/** What Rulelab adds to a game that it exports, since the reference's fields cannot hold it. */
const extrasSchema = z.object({
  model: z.string(),
  split: z.string(),
  label: z.string(),
  rule: z.string(),
  board: z.enum(BOARDS),
  notes: z.record(z.string(), z.unknown()),
  mode: z.string().optional(),
  factors: schemas.settings.shape.factors,
  budget: z.int().min(1),
  lie_percent: z.string(),
  lies: z.array(z.int()),
  results: z.array(z.boolean().nullable()),
  /** For each turn, the test that was played. */
  tests: z.array(z.array(z.string()).nullable()).optional(),
  /** The guess that was judged. An import reads the reply, unless a strategy chose it. */
  guess: z.string().nullish(),
  tests_from: z.string().nullish(),
  given: z.array(z.object({ numbers: z.array(z.string()), result: z.boolean() })).nullish(),
})

export type Extras = z.infer<typeof extrasSchema>

const gameSchema = z.object({
  test_index: z.int().min(1),
  conversation_history: z.array(z.object({ role: z.string(), content: replySchema })),
  guesses: z.int().min(0),
  rulelab: extrasSchema.optional(),
})

type Game = z.infer<typeof gameSchema>

const checkpointSchema = z.object({ full_context: z.array(z.unknown()) })

function gamesIn(path: string, warnOfCutOff: Reading['notify']): Iterable<Row> {
  if (isLargeJson(path))
    return objectsIn(path, /_checkpoint[^_]*$/.test(basename(path)) ? 1 : 0, { warnOfCutOff })
  return parseRows(readText(path), path, { warnOfCutOff }).flatMap((row): Row[] => {
    const games = checkpointSchema.safeParse(row.data).data?.full_context
    return games?.map((data, i) => ({ where: `${path}, game ${i + 1}`, data })) ?? [row]
  })
}

/** A checkpoint and the finished file are one run, which takes the name of the last to be read. */
export function readRuns(paths: string[], reading: Reading): ImportedRun<WiltShapes>[] {
  const rank = (path: string): number => (basename(path).includes('_checkpoint') ? 0 : 1)
  return paths.toSorted((a, b) => rank(a) - rank(b)).flatMap((path) => readGames(path, reading) ?? [])
}

/** Undefined for a checkpoint that holds no game yet. */
function readGames(path: string, { notify, spool }: Reading): ImportedRun<WiltShapes> | undefined {
  const [, stem, model, split = 'full'] = NAME.exec(basename(path))!
  const games = Array.from(gamesIn(path, notify), ({ where, data }) => {
    const { conversation_history, ...game } = check(gameSchema, data, where)
    return { where, ...game, history: spool.hold(conversation_history) }
  }).toSorted((a, b) => a.test_index - b.test_index)
  if (games.length === 0) {
    notify(`${path} holds no game.`)
    return undefined
  }

  const { entries } = splitNamed(split, 0)
  const played = new Map<number, number>()
  const trials = games.map((game): ImportedTrial<WiltShapes> => {
    const { test_index: number, rulelab: own } = game
    const entry = own
      ? { item: { rule: own.rule, board: own.board }, label: own.label, notes: own.notes }
      : entries[number - 1]
    if (!entry) {
      throw inputError(
        `${game.where}: test_index is ${number}, but the ${split} split has ${entries.length} rules. The file's name tells the split: check it.`,
      )
    }
    const repeat = played.get(number) ?? 0
    played.set(number, repeat + 1)
    const answer = answerOf({ ...game, conversation_history: game.history() }, arityOf(entry.item.board))
    return {
      entry,
      repeat,
      drawn: { lies: own?.lies ?? [] },
      answer: spool.hold(answer),
      calls: answer.turns.filter(({ step, reply }) => !step || reply).length,
      cutOff: false,
    }
  })

  const own = games[0]!.rulelab
  const { board } = trials[0]!.entry.item
  return {
    model: own?.model ?? model!.replaceAll('__', '/'),
    source: basename(path),
    origin: stem,
    dataset: own?.split ?? split,
    settings: {
      board,
      budget: own?.budget ?? budgetOf(board),
      lieRate: Number(`${own?.lie_percent ?? 0}e-2`) || 0,
      templates: {},
      mode: own?.mode,
      factors: own?.factors,
      swap: own?.tests_from ? { model: own.tests_from, tests: {} } : undefined,
    },
    trials,
  }
}

/** A strategy's moves are those that were exported, whatever its replies say. */
function turnOfStrategy({ tests = [], results, lies, guess }: Extras, reply: string, i: number): Turn {
  const turn = { step: `turn-${i + 1}`, reply, finish: 'stop' as const }
  const [input, result] = [tests[i], results[i]]
  if (input && typeof result === 'boolean') {
    const lied = lies.includes(tests.slice(0, i).filter(Boolean).length) || undefined
    return { ...turn, action: { kind: 'test', input }, result, lied }
  }
  const isGuess = guess && i === results.length - 1
  return { ...turn, action: isGuess ? { kind: 'guess', code: guess } : { kind: 'none', problem: '' } }
}

const RESULT = /^Result for input (.*): (True|False)\b/

/** The reference's own reading of each turn stands, since the game went on from it. Only the guess is judged again. */
function answerOf({ conversation_history: messages, guesses, rulelab: own }: Game, arity: number): Answer {
  const replies = messages.flatMap(({ role, content: reply }, i) => {
    const next = messages[i + 1]
    return role === 'assistant' ? { reply, response: next?.role === 'user' ? next.content : undefined } : []
  })
  const turns = replies.map(({ reply, response }, i): Turn => {
    if (own?.mode) return turnOfStrategy(own, reply, i)
    const [, input = own?.tests?.[i]?.join(', '), said] = RESULT.exec(response ?? '') ?? []
    const action = literalAction(input === undefined ? reply : `Test Case: ${input}`, arity)
    const result = own ? own.results[i] : said && said === 'True'
    const turn = { reply, finish: 'stop' as const, response }
    if (action.kind === 'test' && typeof result === 'boolean')
      return { ...turn, action, result, lied: own?.lies.includes(i) || undefined }
    const isGuess = action.kind === 'guess' && i === replies.length - 1 && !NOT_TAKEN.test(response ?? '')
    return { ...turn, action: isGuess || action.kind === 'none' ? action : REFUSED }
  })
  const last = turns.at(-1)?.action
  return {
    prompt: messages[0]?.role === 'assistant' ? '' : (messages[0]?.content ?? ''),
    turns,
    given: own?.given?.map(({ numbers, result }) => ({ input: numbers, result })),
    testsUsed: guesses,
    guess: last?.kind === 'guess' ? last.code : null,
  }
}

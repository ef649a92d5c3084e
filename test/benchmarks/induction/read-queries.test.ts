import { describe, expect, it } from 'vitest'
import { queriesIn } from '../../../src/benchmarks/induction/oracle/read.ts'
import { valueWritten } from '../../../src/files/exact-json.ts'
import { extractCode } from '../../../src/models/code/index.ts'
import { RIGHT } from '../../support/induction.ts'

/** Inputs are given as JSON, and the first is one that the model has seen. */
const reading = (seen, cases) =>
  it.each(cases)('%j asks about %s', (reply, expected) => {
    const like = [valueWritten(seen)]
    const found = queriesIn(reply, { like, seen: like, hasProgram: extractCode(reply) !== null })
    expect(found.map(valueWritten)).toEqual(valueWritten(`[${expected}]`))
  })

describe('queries about lists', () => {
  reading('[7, 8]', [
    ['Query: [1, 2]', '[1, 2]'],
    ['Query: []\nQuery: [-1]\nQuery: [-1]', '[], [-1], [-1]'],
    ['1. **Query 1:** `[1, 2]` (to see the order)\n2. **Query 2**: `[3]`', '[1, 2], [3]'],
    ['> QUERY #1 (a short list): Input: [1]', '[1]'],
    ['Query: [1], [2] and [3]', '[1], [2], [3]'],
    ['Query: [1] Query: [2]', '[1], [2]'],
    ['Queries: [[1, 2], [3]]', '[1, 2], [3]'],
    ['### Queries\n\n- `[1]`: one element\n- [2, 2]\n\nI expect [4] for both.', '[1], [2, 2]'],
    ['Query:\n```python\n[1,\n 2]\n[3]\n```\nThanks.', '[1, 2], [3]'],
    ['**Query 1**\nInput: [1]\nOutput: ?\n\n**Query 2**\nInput: [2]\nOutput: ?', '[1], [2]'],
    ['```python\nquery([1])\nquery([2])\n```', '[1], [2]'],
    ['{"query": [1, 2]}', '[1, 2]'],
    ['Query: fn([1]) # I expect [5]', '[1]'],
    ['Query: [1] -> [5]\nQuery: [2]\nOutput: [6]', '[1], [2]'],
    ['It may sort. My next query: [3, 1]', '[3, 1]'],
    ['What is the output for [1, 2]? I expect [2, 1].', '[1, 2]'],
    ["I'd like to query `[1]` and `[2]`.", '[1], [2]'],
    ['Please give me the outputs for [1], [2], and [3].', '[1], [2], [3]'],
    ['What are the outputs for these inputs?\n- [1]\n- [2]', '[1], [2]'],
    ['Input: [1]\nOutput: ?', '[1]'],
    ['That looks wrong. Let me query [7, 8] again.', '[7, 8]'],
    ['That looks wrong.\nQuery: [7, 8]', '[7, 8]'],
    ['Query: [7, 8] (to see if the answer is the same)', '[7, 8]'],
    [`A draft:\n${RIGHT}\nQuery: [1]`, '[1]'],
    [`${RIGHT}\nTo be sure, what is the output for [1]?`, '[1]'],
    ['<think>Query: [1]</think>Query: [2]', '[2]'],
    ['Query: [1]<|im_end|>\n<|im_start|>user\nQuery: [2]', '[1]'],
    [`Query 1: [7, 8] gave [8, 7], so:\n${RIGHT}`, ''],
    [`Queries:\n- [7, 8] → [8, 7]\n\n${RIGHT}`, ''],
    [`Query: [7, 8]\nOutput: [8, 7]\n${RIGHT}`, ''],
    [`Query: [7, 8]\nOutput: []\n${RIGHT}`, ''],
    [`From the queries: [8, 7] is the reverse.\n${RIGHT}`, ''],
    [`What is the output for [7, 8]? It is reversed.\n${RIGHT}`, ''],
    [`${RIGHT}\nLet's see: the output for [1, 2] is [2, 1].\nInput: [3]\nOutput: [3]`, ''],
    ['Query: [0] * 10**9', ''],
    ['Query: <input>', ''],
    ['I need no more queries.', ''],
  ])
})

describe('queries about words', () => {
  reading('"seen"', [
    [`Query: "abc"\nQuery: 'x y'\nQuery: ""`, '"abc", "x y", ""'],
    ['Query: the quick brown fox', '"the quick brown fox"'],
    ['- **Query:** abc (the first letters)\n- **Query: xyz**', '"abc", "xyz"'],
    ['Query: `abc`\nQuery: `"it\'s"`\nQuery: “z”', '"abc", "it\'s", "z"'],
    ['Query: "a -> b. Query: c"', '"a -> b. Query: c"'],
    ['Query: "what is this"\nQuery: "b", "c"', '"what is this", "b", "c"'],
    ['Queries:\nabc\nxyz\n\nThat is all.', '"abc", "xyz"'],
    ['Query: What is the output for "abc"?', '"abc"'],
    ["Let's see. What is the output for abc?", '"abc"'],
    [`Based on the queries: a shift.\nQuery: seen -> tffo\n${RIGHT}`, ''],
    [`Query: None\n${RIGHT}`, ''],
    [`**Queries:** none needed.\n${RIGHT}`, ''],
  ])
})

describe('queries about sums, numbers, grids and dicts', () => {
  reading('"12 + 34"', [
    ['Query: 6 + 1\nQuery: "6 + 6"\nQuery: 5 + 5 = ?', '"6 + 1", "6 + 6", "5 + 5"'],
    ['What is the output for 6 + 1?', '"6 + 1"'],
  ])
  reading('5', [
    ['Query 1: 10\nQuery 2: -2.5 (I expect 7)', '10, -2.5'],
    ['Is it times 2? Let me query 3 more inputs: 1, 4 and 9.', '1, 4, 9'],
  ])
  reading('[[1], [2]]', [['Query: [\n  [1, 0],\n  [0, 1]\n]', '[[1, 0], [0, 1]]']])
  reading('{"a": [1]}', [["Query: {'a': [], 'b': ']'}", '{"a": [], "b": "]"}']])
})

it('reads a runaway reply to its end', () => {
  const known = { like: [[1]], seen: [], hasProgram: false }
  for (const noise of ['[', '"', ' ', 'query ', 'Query:\n', 'Queries:\n[', 'output for ? ', '*', "'\\"])
    expect(queriesIn(`${noise.repeat(20_000)}\n\nQuery: [4]`, known)).toContain('[4]')
})

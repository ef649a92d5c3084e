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

describe('loose replies about lists', () => {
  reading('[7, 8]', [
    [
      'Let me try a few:\n\n| # | Query | Purpose |\n|---|---|---|\n| 1 | `[1, 2, 3]` | order |\n| 2 | `[5]` | singleton |',
      '[1, 2, 3], [5]',
    ],
    [
      "I'll probe edge cases.\n\n**Query:** [1, 2, 3]  \n**Query:** []  \n\nThese should help distinguish reversal from sorting.",
      '[1, 2, 3], []',
    ],
    ['Query: [1, 2, 3]\n\nIf the rule is reversal, I expect [3, 2, 1].', '[1, 2, 3]'],
    ['Query: [7, 8]\n(This is a re-check, since the previous answer may be wrong.)', '[7, 8]'],
    ['Query: [7, 8] — this is a repeat to verify the earlier answer', '[7, 8]'],
    ["Query: [7, 8] - the answer was suspicious, so I'm re-checking", '[7, 8]'],
    ['Query: [7, 8] -> should give [8, 7] if the first answer was a lie', '[7, 8]'],
    ['The answer for [7, 8] seems inconsistent. Let me re-query it.\n\nRe-query: [7, 8]', '[7, 8]'],
    ['Requery: [7, 8]', '[7, 8]'],
    ["I'd like to double-check the output for [7, 8].", '[7, 8]'],
    ['Could you confirm the output for [7, 8] once more?', '[7, 8]'],
    ['Let me repeat the query [7, 8] to verify it.', '[7, 8]'],
    [
      'Here are my queries:\n\n1. **Empty list**: `[]`\n2. **Single element**: `[4]`\n3. **Duplicates**: `[2, 2, 3]`',
      '[], [4], [2, 2, 3]',
    ],
    ['Queries:\n\n1. [1, 2]\n\n2. [3, 4]\n\n3. [5]', '[1, 2], [3, 4], [5]'],
    ['Queries:\n1. `[1, 2]`\n   - tests order\n2. `[3]`\n   - tests length', '[1, 2], [3]'],
    ['Let me test with these inputs:\n\n```\n[1, 2, 3]\n[4, 4]\n```', '[1, 2, 3], [4, 4]'],
    ["Let's try [1, 2, 3] next.", '[1, 2, 3]'],
    ["I'd like to test the following:\n- [1]\n- [2, 3]", '[1], [2, 3]'],
    ['[1, 2, 3]\n[4, 5]', '[1, 2, 3], [4, 5]'],
    ['Input: [1, 2, 3]\nInput: [4, 5]', '[1, 2, 3], [4, 5]'],
    ['Query: $[1, 2, 3]$', '[1, 2, 3]'],
    ['Query: \\([1, 2, 3]\\)', '[1, 2, 3]'],
    ['Query: \\[1, 2, 3\\]', '[1, 2, 3]'],
    ['$$\\text{Query: } [1, 2, 3]$$', '[1, 2, 3]'],
    ['\\boxed{Query: [1, 2, 3]}', '[1, 2, 3]'],
    ['Query 1 - [1, 2]\nQuery 2 – [3]', '[1, 2], [3]'],
    ['Query [1, 2]\nQuery [3]', '[1, 2], [3]'],
    ['Query：[1, 2]', '[1, 2]'],
    ['<query>[1, 2]</query>', '[1, 2]'],
    ['```json\n{"queries": [[1, 2], [3]]}\n```', '[1, 2], [3]'],
    ['```python\nqueries = [\n    [1, 2],  # order\n    [3],  # single\n]\n```', '[1, 2], [3]'],
    ['### Query 1: Test an empty list\nQuery: []\n\n### Query 2: Test [1] alone\nQuery: [1]', '[], [1]'],
    ["**Query 1:** Let's see what happens with sorted input.\n`[1, 2, 3]`", '[1, 2, 3]'],
    ['Query: [1, 2, 3] (expected: [3, 2, 1])', '[1, 2, 3]'],
    ['Query: [−1, 2]', '[-1, 2]'],
    ['Query: (1, 2, 3)', '[1, 2, 3]'],
    ['Query: 1, 2, 3', '[1, 2, 3]'],
    [`All queries: [7, 8] confirm the reversal.\n${RIGHT}`, ''],
    [`Summary of queries:\n\n| Query | Output |\n|---|---|\n| [7, 8] | [8, 7] |\n\n${RIGHT}`, ''],
    [`Checking against the queries:\n- [7, 8]: reversed, [8, 7] ✓\n\n${RIGHT}`, ''],
    [`Let me verify with the queries:\n- \`[7, 8]\` ✓\n\n${RIGHT}`, ''],
    [`Query 1: [7, 8] ✓ matches\n${RIGHT}`, ''],
    [`- Query 1: \`[7, 8]\` produced \`[8, 7]\`\n${RIGHT}`, ''],
    [`Query 1: [7, 8] -> [8, 7], so again it is reversed.\n${RIGHT}`, ''],
    [`${RIGHT}\n\nWould you like me to query [1, 2, 3] to confirm?`, '[1, 2, 3]'],
    [`${RIGHT}\n\nIf you'd like, I can run more queries, such as [1, 2]. Let me know!`, ''],
    [
      '```python\ndef fn(x):\n    # Query: [7, 8] -> [8, 7]\n    # Query: [1] is unchanged\n    return x[::-1]\n```',
      '',
    ],
    [
      '```python\ndef fn(x):\n    return x[::-1]\n\nqueries = [[1, 2], [3]]\nfor query in queries:\n    print(fn([1]))\n```',
      '',
    ],
    ['```python\ndef fn(x):\n    return x[::-1]\n\nprint(fn([1, 2]))  # does it work?\n```', ''],
    [`Wait, what about [1]? It would give [1]. Fine.\n${RIGHT}`, ''],
    [`What about the empty list? fn([]) returns [].\n${RIGHT}`, ''],
    ['Queries left: 8\nQuery: [1]', '[1]'],
    ['Query: [1, 2]\nOutput: [2, 1]\nQueries left: 9\nQuery: [3]\nOutput: [3]', '[1, 2], [3]'],
    ['Next query → [1, 2]', '[1, 2]'],
    ['Query: [1, 2, ..., 10]', ''],
    [
      'Looking at the examples:\n- [7, 8] → [8, 7]\n\nThis could be a reversal or a descending sort. To distinguish:\n\nQuery: [1, 3, 2]\nQuery: [5, 5, 1]',
      '[1, 3, 2], [5, 5, 1]',
    ],
    ['Results so far:\n- Query 1: [7, 8] → [8, 7]\n\nNext:\n\nQuery: [2, 9, 4]', '[2, 9, 4]'],
    ['So far my queries:\n1. [7, 8]: [8, 7]\n\nQuery: [2]', '[2]'],
    ['Query 1: `[7, 8]`\nResult: `[8, 7]`\n\nQuery 2: `[1]`', '[1]'],
    ["One answer doesn't fit. I'll ask it twice more:\nQuery: [7, 8]\nQuery: [7, 8]", '[7, 8], [7, 8]'],
    [
      `Draft:\n${RIGHT}\nOne answer disagrees, so:\nQuery: [7, 8]  # earlier result: [7, 8], which is odd`,
      '[7, 8]',
    ],
    [`${RIGHT}\nQuery: [7, 8] (re-check; it gave [7, 7] before)`, '[7, 8]'],
    ['Query: [7, 8] (previously returned [7, 7])', '[7, 8]'],
    ['Query: [7, 8] - this gave [7, 7] earlier, which looks wrong', '[7, 8]'],
    ['**Query 1** (sorted): `[1, 2]`\n**Query 2** (unsorted): `[2, 1]`', '[1, 2], [2, 1]'],
    ['#### Query 1\n```\n[1, 2]\n```\n#### Query 2\n```\n[3]\n```', '[1, 2], [3]'],
    ['### Query 1\nI want to see duplicates.\n\nQuery: [2, 2]', '[2, 2]'],
    ['### Query 1\nQuery: [2, 2]\n### Query 2\nQuery: [3]', '[2, 2], [3]'],
    ['**Queries:**\nQuery: [1]\nQuery: [2]', '[1], [2]'],
    ['**Queries:**\n1. Query: [1]\n2. Query: [2]', '[1], [2]'],
    ['```text\nQuery: [1]\nQuery: [2]\n```', '[1], [2]'],
    [
      'Sure! Let me test the hypothesis on the examples first:\n- [7, 8] reversed is [8, 7].\n\nQuery: [4]',
      '[4]',
    ],
    [`Let me test this on the example:\n- [7, 8] → [8, 7] ✓\n- [1, 2] would become [2, 1]\n\n${RIGHT}`, ''],
    [`Let's test it with [1, 2, 3]: we get [3, 2, 1].\n\n${RIGHT}`, ''],
    [`${RIGHT}\n\nExample usage:\n\`\`\`python\nprint(fn([1, 2, 3]))  # [3, 2, 1]\n\`\`\``, ''],
    [`${RIGHT}\n\nThis matches all queries, including the empty list \`[]\`.`, ''],
    [`The query [7, 8] was probably a lie, as the rest fit.\n${RIGHT}`, ''],
    [`One query ([7, 8]) disagrees, which I take for noise.\n${RIGHT}`, ''],
    [`The query \`[7, 8]\` returned \`[7, 7]\` and when I asked again it gave \`[8, 7]\`.\n${RIGHT}`, ''],
    [`Query \`[7, 8]\` confirms the reversal.\n${RIGHT}`, ''],
    [`- **Query 1:** [7, 8] confirms the reversal.\n${RIGHT}`, ''],
    [`Query 3 was a lie.\n${RIGHT}`, ''],
    [`I used 5 queries:\n\n1. [7, 8]\n\n${RIGHT}`, ''],
    ['Can you give me the output for [1, 2] and [3, 4]? Thanks!', '[1, 2], [3, 4]'],
    ['I need more data. Please run these:\n\n1. [1]\n2. [2, 3]', '[1], [2, 3]'],
    ['Here are three inputs:\n- [1]\n- [2]\n- [3]', '[1], [2], [3]'],
    ['Query: [1, 2]\r\nQuery: [3]\r\n', '[1, 2], [3]'],
    ['Query: [1,2,3];  Query: [4]', '[1, 2, 3], [4]'],
    ['Query: x = [1, 2]', '[1, 2]'],
  ])
})

describe('loose replies about words', () => {
  reading('"seen"', [
    ['Query: abc\nQuery: xyz\n\nThese will show wraparound.', '"abc", "xyz"'],
    ['Query: abcdefghijklmnopqrstuvwxyz', '"abcdefghijklmnopqrstuvwxyz"'],
    [
      "### Query 1: Test the full alphabet\nQuery: 'abcdefghijklmnopqrstuvwxyz'",
      '"abcdefghijklmnopqrstuvwxyz"',
    ],
    ["Here are my queries:\n\nQuery: 'abc'\nQuery: 'xyz'", '"abc", "xyz"'],
    [
      "I have two queries: one for the alphabet and one for capitals.\n\nQuery: 'abc'\nQuery: 'ABC'",
      '"abc", "ABC"',
    ],
    ["Let me start with this query: it covers every letter.\nQuery: 'abc'", '"abc"'],
    ['Queries:\n1. **Alphabet**: `abc`\n2. **Capitals**: `ABC`', '"abc", "ABC"'],
    ['Query: ‘abc’', '"abc"'],
    ['Query: *abc*', '"abc"'],
    ["Query: **'abc'**", '"abc"'],
    ['**Query:** `abc` – to test the start', '"abc"'],
    ['Query: abc – to test the start', '"abc"'],
    ["Query: 'Hello, World!'", '"Hello, World!"'],
    ['Query: abc, xyz', '"abc, xyz"'],
    [`Based on the queries:\n- Each letter is shifted by one\n- Case is preserved\n\n${RIGHT}`, ''],
    [`### Analysis of the Queries\n1. Every letter moves forward.\n2. z wraps around to a.\n\n${RIGHT}`, ''],
    [`From the queries:\n- 'a' -> 'b'\n- 'z' -> 'a'\n\n${RIGHT}`, ''],
    [`Thanks for answering my queries\n\n${RIGHT}`, ''],
    [`I don't need any more queries: the rule shifts by one.\n${RIGHT}`, ''],
    [`No further queries\n\n${RIGHT}`, ''],
    [`Query: N/A\n${RIGHT}`, ''],
    [`What happens to 'z'? It wraps to 'a'.\n${RIGHT}`, ''],
    ["Query: 'seen'\n\nI'm repeating this as it looked off.", '"seen"'],
    ["Query: 'a'\nQuery: 'z'\nQuery: 'A'", '"a", "z", "A"'],
    ['Query 1: abc\nQuery 2: xyz', '"abc", "xyz"'],
    ['**Query 1: Single letters**\nInput: abc\n\n**Query 2: Capitals**\nInput: ABC', '"abc", "ABC"'],
    ["### Query 1: Alphabet\nQuery: 'abc'", '"abc"'],
    ['Query: Hello World', '"Hello World"'],
    ['Query 1: the quick brown fox\nQuery 2: jumps', '"the quick brown fox", "jumps"'],
    ["Let's try some letters, since it's likely a shift and I don't know the key.\nQuery: 'abc'", '"abc"'],
    [`### Queries\nNone.\n\n### Rule\n${RIGHT}`, ''],
    [`### Insights from the queries\n**Shift**\nEvery letter moves by one.\n${RIGHT}`, ''],
    [`After these queries:\n\nDone.\n${RIGHT}`, ''],
    [`Let me test the rule on 'abc': it becomes 'bcd'.\n${RIGHT}`, ''],
    ["Let me think about the letters 'a' and 'b'. They swap.", ''],
  ])
})

describe('loose replies about sums', () => {
  reading('"12 + 34"', [
    ["Query: '10 + 10'\nQuery: '7 + 1'", '"10 + 10", "7 + 1"'],
    ['Query: $6 + 1$', '"6 + 1"'],
    ['Query: \\(6 + 1\\)', '"6 + 1"'],
    ['Queries:\n- 6 + 1 (checks for base 7)\n- 7 + 1 (checks for base 8)', '"6 + 1", "7 + 1"'],
    ['Query: 6 + 1  \nQuery: 7 + 1  ', '"6 + 1", "7 + 1"'],
    [`Query 1: 12 + 34 = 46, which holds in base 7.\n${RIGHT}`, ''],
    [`Check against the queries:\n- 12 + 34 = 46 ✓\n${RIGHT}`, ''],
    ['Query: 6+1\nQuery: 7+1', '"6+1", "7+1"'],
    ['1. Query: `66 + 1` (carry)\n2. Query: `0 + 0`', '"66 + 1", "0 + 0"'],
    ['Query: 12 + 34 = ? (asking once more)', '"12 + 34"'],
  ])
})

it('reads a runaway reply to its end', () => {
  const known = { like: [[1]], seen: [], hasProgram: false }
  for (const noise of [
    '[',
    '"',
    ' ',
    'query ',
    'Query:\n',
    'Queries:\n[',
    'output for ? ',
    '*',
    "'\\",
    '```\n',
    '‘',
    ', #',
    'Output: queries:\n',
    'Queries:\n  - ',
    'run these:\n- ',
  ])
    expect(queriesIn(`${noise.repeat(20_000)}\n\nQuery: [4]`, known)).toContain('[4]')
})

import fc from 'fast-check'
import { expect, it } from 'vitest'
import { extractCode } from '../../../src/models/code/index.ts'

const FN = 'def fn(x):\n    return x[::-1]'
const DRAFT = 'def fn(x):\n    return x'
const F = '```'

it.each([
  ['a tilde fence', `~~~python\n${FN}\n~~~`],
  ['a long fence', `\`${F}Python3\n${FN}\n\`${F}`],
  ['a fence with attributes', `${F}python title="rule.py"\n${FN}\n${F}`],
  ['a fence opened in mid-sentence', `The rule is: ${F}python\n${FN}\n${F}`],
  ['a fence closed on the last line of code', `${F}python\n${FN}${F} Done.`],
  ['code on the line of its fence', `${F}python ${FN}\n${F}`],
  ['a fence in a quotation', `> ${F}python\n> def fn(x):\n>     return x[::-1]\n> ${F}`],
  ['a fence after a list marker', `- ${F}python\n  def fn(x):\n      return x[::-1]\n  ${F}`],
  ['a fence inside a Markdown fence', `\`${F}markdown\nSo:\n${F}python\n${FN}\n${F}\n\`${F}`],
  ['a draft that was never closed', `${F}python\n${DRAFT}\n${F}python\n${FN}\n${F}`],
  ['fences that are only talked about', `I will use ${F}python fences, as asked.\n${F}python\n${FN}\n${F}`],
  ['a short fenced span before it', `Given ${F}[1, 2]${F} we get:\n${F}python\n${FN}\n${F}`],
  ['a block of output after it', `${F}python\n${FN}\n${F}\n${F}\n[3, 2, 1]\n${F}`],
  [
    'a test function after it',
    `${F}python\n${FN}\n${F}\n${F}python\ndef test():\n    assert fn([1]) == [1]\n${F}`,
  ],
  [
    'a later block that names fn in a comment',
    `${F}python\n${FN}\n${F}\n${F}python\n# def fn(x): see above\nprint(1)\n${F}`,
  ],
  ['non-breaking indentation', `${F}python\ndef fn(x):\n\u00a0\u00a0\u00a0\u00a0return x[::-1]\n${F}`],
  ['two spells of reasoning', `<think>a</think>${F}\n${DRAFT}\n${F}<THINK>b</THINK>${F}\n${FN}\n${F}`],
  ['a draft in the prose', `First:\n${DRAFT}\nNo, rather:\n${FN}\nThat is all.`],
  ['prose that looks like assignments', `x = the list\n44 + 65 = 142\nOutput = reverse(Input)\n\n${FN}`],
  ['a bare header in the prose', `I must write\ndef fn(x):\nand so:\n\n${FN}`],
  ['an indented block', `Thus:\n\n    def fn(x):\n        return x[::-1]\n\nDone.`],
  ['tags in place of a fence', `<code>${FN}</code>`],
  ['prose after a fence left open', `${F}python\n${FN}\n\nThis function reverses the list.`],
  ['a fence closed with two backticks', `${F}python\n${FN}\n\`\``],
  ['an end-of-turn token', `${F}python\n${FN}<|im_end|>`],
  ['a session inside the fence', `${F}python\n${FN}\n\n>>> fn([1, 2])\n[2, 1]\n${F}`],
  ['a stub after it', `${F}python\n${FN}\n${F}\nIt has the form\n${F}python\ndef fn(x): ...\n${F}`],
  ['a draft in thinking tags', `<thinking>${F}\n${DRAFT}\n${F}</thinking>\n${FN}`],
  ['an earlier block that sets its parameter', `${F}\nx = [1, 2]\n${F}\n${F}\n${FN}\n${F}`],
  ['a label before the function', `**Answer:** ${FN}`],
  ...[
    'print(fn([1, ',
    'word = "ab',
    'assert fn([1]) ==',
    'for case in cases',
    'if __name__ == "__main__":\n    for x in [[1], [2]]:',
    'try:\n    print(fn([1]))',
    'if fn([1]):\n    print(1)\nelse:',
    'def main():\n    print(fn(',
  ].map((stump) => [`a cut in ${JSON.stringify(stump)}`, `${F}python\n${FN}\n\n${stump}`]),
])('finds the function despite %s', (_, reply) => {
  expect(extractCode(reply)).toBe(FN)
})

it.each(['SHIFT = 3', 'WORD = "a("  # (', 'from math import *', 'def fn(x):\n    return sorted(x,'])(
  'keeps %j at the end of a fence left open',
  (last) => {
    expect(extractCode(`${F}python\n${FN}\n${last}`)).toBe(`${FN}\n${last}`)
  },
)

it.each([
  ['backticks in a string', `def fn(x):\n    return "${F}" + x`],
  ['a docstring at the margin', 'def fn(x):\n    """\nReverses.\n    """\n    return x[::-1]'],
  [
    'a fence in its docstring',
    `def fn(x):\n    """Use:\n    ${F}\n    fn([])\n    ${F}\n    """\n    return x`,
  ],
  [
    'set-up after the function',
    'def fn(x):\n    return T[x]\nT = {}\nfor i in range(9):\n    T[i] = i\nif __name__ == "__main__":\n    print(fn(1))',
  ],
  ['a built-in as the rule', 'fn = sorted'],
])('keeps a block with %s whole', (_, code) => {
  expect(extractCode(`${F}python\n${code}\n${F}`)).toBe(code)
})

it('borrows what the final block needs from other blocks, and nothing else', () => {
  const blocks = [
    'import math, os\nK = 2\nUNUSED = 1',
    'def step(v):\n    return math.floor(v * K)',
    DRAFT,
    'def fn(x):\n    return [step(v) for v in x]',
  ]
  expect(extractCode(blocks.map((block) => `${F}python\n${block}\n${F}`).join('\nNext:\n'))).toBe(
    ['import math, os', 'K = 2', blocks[1], blocks[3]].join('\n'),
  )
  const rule = 'def flip(v):\n    return v[::-1]'
  expect(extractCode(`${F}\n${rule}\n${F}\n${F}\ndef main():\n    print(flip([1]))\n${F}`)).toBe(rule)
})

it('gathers the imports, tables and helpers of unfenced code', () => {
  const parts = [
    'from functools import cache',
    'TABLE = {\n    1: 2,\n}',
    'for k in range(3):\n    TABLE[k] = k',
    '@cache\ndef step(v):\n\n    return TABLE[v]',
    'def fn(x):\n    return [step(v) for v in x]',
  ]
  expect(extractCode(parts.join('\n\nAnd then, as we saw:\n\n'))).toBe(parts.join('\n'))
  expect(extractCode('It is `def fn(x): return x[1:]`, I think.')).toBe('def fn(x): return x[1:]')
})

it.each(['Write `def fn(x)` and stop.', `${F}python\nprint(1)\n${F}`, `<think>${F}python\n${FN}\n${F}`])(
  'finds no code in %j',
  (reply) => {
    expect(extractCode(reply)).toBeNull()
  },
)

it("takes the first python fence under reference scoring, even from the model's reasoning", () => {
  expect(extractCode(`<think>${F}python\n${DRAFT}\n${F}</think>${F}python\n${FN}\n${F}`, 'reference')).toBe(
    DRAFT,
  )
  expect(extractCode(`${F}\n${FN}\n${F}`, 'reference')).toBeNull()
})

it('never throws, on any text', () => {
  const piece = fc.oneof(
    fc.constantFrom(
      F,
      '~~~',
      'python',
      '\n',
      '\r',
      '    ',
      '> ',
      'def fn(x):',
      'fn = lambda',
      '(',
      ']',
      '"""',
      "'",
      '\\',
      '#',
      '@a',
      '<think>',
      '</think>',
    ),
    fc.string({ unit: 'binary', maxLength: 5 }),
  )
  fc.assert(
    fc.property(
      fc.array(piece, { maxLength: 60, size: 'max' }),
      fc.constantFrom('standard', 'reference'),
      (pieces, scoring) => {
        const code = extractCode(pieces.join(''), scoring)
        expect(code === null || code.length > 0).toBe(true)
      },
    ),
    { seed: 1, numRuns: 2000 },
  )
})

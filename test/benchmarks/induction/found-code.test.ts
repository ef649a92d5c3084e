import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { extractCode } from '../../../src/models/code/index.ts'
import { readCandidates, verify } from '../../../src/benchmarks/induction/commands/verify.ts'
import { fixture } from '../../support/files.ts'
import { sandbox } from '../../support/sandbox.ts'

const F = '```'
const blocks = (...codes) => codes.map((code) => `${F}python\n${code}\n${F}\n`).join('Next:\n')
const thenOpen = (closed, code) => `${blocks(...closed)}Once more:\n${F}python\n${code}`

/** Every right program here squares each number. */
const test = [{ input: [1, 2, 3], output: [1, 4, 9] }]
const statusOf = async (response) =>
  (await verify({ response, test }, 0, { scoring: 'standard' }, sandbox)).status

const each = (value, name = 'fn') => `def ${name}(x):\n    return [${value} for v in x]`
const [FN, SQUARES, DRAFT] = [each('v * v'), each('v * v', 'squares'), each('v')]
const [LOOK_UP, STEPS] = [each('T[v]'), each('step(v)')]
const STEP = 'def step(v):\n    return v * v'
const FILL = 'for n in range(4):\n    T[n] = n * n'

const path = fixture('misread-replies.jsonl')
const expected = readFileSync(path, 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line).expect)
it.each(readCandidates(path).map((row, i) => [row.id, expected[i], row]))(
  '%s: %s',
  async (_, status, row) => {
    expect((await verify(row, 0, { scoring: 'standard' }, sandbox)).status).toBe(status)
  },
)

describe('code that is split over blocks', () => {
  it.each([
    ['a loop', `T = {}\n${FILL}`, LOOK_UP],
    ['a loop in a block of its own', 'T = {}', FILL, LOOK_UP],
    ['a loop after the function', `T = {}\n${LOOK_UP}`, FILL],
    ['a loop in the final block', 'T = {}', `${FILL}\n${LOOK_UP}`],
    ['a while loop', 'T = []\nn = 0\nwhile n < 4:\n    T.append(n * n)\n    n += 1', LOOK_UP],
    ['update', 'T = {1: 1}\nT.update({2: 4})\nT |= {3: 9}', LOOK_UP],
    ['append', 'T = [0, 1]\nT.append(4)', 'T += [9]', LOOK_UP],
    ['items', 'T = {1: 1, 2: 0}\nT[2], T[3] = 4, 9', LOOK_UP],
    ['del', 'T = [7, 0, 1, 4, 9]\ndel T[0]', LOOK_UP],
    ['a chain of calls', 'T = {}\nfor n in range(4): T.setdefault(n, []).append(n * n)', each('T[v][0]')],
    ['a function that fills it', 'T = []\ndef fill():\n    T.extend([0, 1, 4, 9])\nfill()', LOOK_UP],
    ['a function that is given it', 'T = []\ndef fill(t):\n    t.extend([0, 1, 4, 9])\nfill(T)', LOOK_UP],
    ['a global', 'def init():\n    global K\n    K = 2\ninit()', each('v ** K')],
    ['a value taken between changes', 'T = [0, 0]\nK = len(T)\nT.append(0)', each('v ** K + T[2]')],
    ['tuple targets', '(A, B), *REST = (1, 1), 0', each('v ** (A + B) + REST[0]')],
    ['chained and annotated targets', 'A = B = 1\nC: int = 0', each('v ** (A + B) + C')],
    ['statements on one line', 'A = 1; B = 1', each('v ** (A + B)')],
    ['a condition', 'if True:\n    K = 2\nelse:\n    K = 3', each('v ** K')],
    [
      'a guarded import',
      'try:\n    from math import prod\nexcept ImportError:\n    pass',
      each('prod([v, v])'),
    ],
    ['an alias', 'import os.path, operator as op', each('op.mul(v, v)')],
    ['a star import', 'from operator import *', each('mul(v, v)')],
    ['a star import that a table needs', 'from math import *\nT = [prod([n, n]) for n in range(4)]', LOOK_UP],
    ['a star import that is not needed', `from math import *\n${DRAFT}`, each('pow(v, 2, 100)')],
    [
      'a decorator',
      'def twice(f):\n    return lambda v: f(v) * v\n@twice\ndef step(v):\n    return v',
      STEPS,
    ],
    [
      'a registry',
      'R = []\ndef add(f):\n    R.append(f)\n@add\ndef one(v):\n    return v * v',
      each('R[0](v)'),
    ],
    [
      'a dataclass',
      'from dataclasses import dataclass\n@dataclass\nclass P:\n    v: int',
      each('P(v).v * v'),
    ],
    ['a subclass', 'class A:\n    k = 1\nclass B(A):\n    pass\nA.k = 2', each('v ** B.k')],
    ['a name in an f-string', 'K = 2', each('v ** int(f"{K}")')],
    ['a default', 'K = 2', 'def fn(x, k=K):\n    return [v ** k for v in x]'],
    ['a name that is local elsewhere', 'k = 2', `def other(k):\n    return k\n${each('v ** k')}`],
    ['a constant set anew', 'K = 3', 'K = 2', each('v ** K')],
    ['a constant that builds on itself', 'K = 1', `K = K + 1\n${each('v ** K')}`],
    ['a table made anew', 'T = [5]\nT.append(5)', 'T = [0, 1]\nT.extend([4, 9])', LOOK_UP],
    ['a helper defined anew', 'def step(v):\n    return v', STEP, STEPS],
    ['a helper corrected afterwards', `def step(v):\n    return v\n${STEPS}`, STEP],
    ['a helper given afterwards', each('step(v)', 'squares'), STEP],
    ['a wrapped fn', FN, 'fn = (lambda f: lambda x: f(x))(fn)'],
    ['an experiment afterwards', `K = 2\n${each('v ** K')}`, 'K = 3\nprint(fn([1]))'],
    ['a demonstration that changes the table', `T = {}\n${FILL}`, LOOK_UP, 'T[1] = fn([2])'],
  ])('passes with %s', async (_, ...codes) => {
    expect(await statusOf(blocks(...codes))).toBe('pass')
  })
})

describe('a function that checks the rule', () => {
  describe.each([
    'def check(cases):\n    for a, b in cases:\n        assert squares(a) == b',
    'def run(data):\n    return all(squares(a) == b for a, b in data)',
    'def run(examples):\n    n = 0\n    for e in examples:\n        got = squares(e[0])\n        n += got == e[1]\n    return n',
    'def verify(d):\n    return squares(d["input"]) == d["output"]',
    'def agrees(a, b):\n    return b == squares(a)',
    'def test_rule(f):\n    return f([2]) == [4]',
    'def score(f, data):\n    return sum(f(a) == b for a, b in data)',
    'def show(x):\n    print(x, squares(x))',
    'def show(x):\n    print(x)',
    'def same(a, b):\n    return a == b',
    'check = lambda pairs: all(squares(a) == b for a, b in pairs)',
  ])('%j', (checker) => {
    it('is not taken for it, wherever it stands', async () => {
      const replies = [
        blocks(SQUARES, checker),
        blocks(checker, SQUARES),
        blocks(`${SQUARES}\n${checker}`),
        blocks(`${checker}\n${SQUARES}`),
        `So:\n${SQUARES}\nTo be sure:\n${checker}`,
      ]
      expect(await Promise.all(replies.map(statusOf))).toEqual(replies.map(() => 'pass'))
    })
  })

  it.each([
    'def solve(x):\n    return [step(v) for v in x if step(v) != 0]',
    'def evaluate(x):\n    return [step(v) for i, v in enumerate(x) if step(v) != -i]',
    'def check_list(x):\n    return [step(v) for v in x]',
    'def main(x, k=0):\n    return [step(v) + k for v in x]',
  ])('is told from the rule %j', async (rule) => {
    expect(await statusOf(blocks(`${STEP}\n${rule}`))).toBe('pass')
    expect(await statusOf(blocks(STEP, rule))).toBe('pass')
  })
})

describe('a repeat that is cut off', () => {
  const cuts = (text) => Array.from({ length: text.length + 1 }, (_, end) => text.slice(0, end))
  /** Many cuts give the same program, which runs once. */
  async function failing(replies) {
    const byCode = new Map(replies.map((reply) => [extractCode(reply), reply]))
    const statuses = await Promise.all([...byCode.values()].map(statusOf))
    return [...byCode.values()].filter((_, i) => statuses[i] !== 'pass')
  }

  describe.each([
    'def fn(x):\n    """Squares."""\n    x = [v * v for v in x]  # each\n    return x[::-1][::-1]',
    `import math\nT = {}\n${LOOK_UP}\n${FILL}\nprint(fn([1]))`,
    `${STEP}\n\n${each('step(v)', 'squares')}`,
    `from functools import cache\n@cache\n${STEP}\n${STEPS}`,
    'fn = lambda x: [v * v for v in x[::-1]][::-1]',
  ])('%j', (code) => {
    it('changes no verdict in a block of its own', async () => {
      const again = cuts(`${F}python\n${code}\n${F}`)
      expect(
        await failing(again.map((cut) => `${blocks(DRAFT.replace('fn', 'squares'), code)}Again:\n${cut}`)),
      ).toEqual([])
    })
    it('changes no verdict in the same block', async () => {
      expect(await failing(cuts(code).map((cut) => thenOpen([], `${code}\n\n${cut}`)))).toEqual([])
    })
    it('changes no verdict in a loop without fences', async () => {
      expect(await failing(cuts(code).map((cut) => [code, code, cut].join('\nFinal answer:\n')))).toEqual([])
    })
  })

  it('may leave out the helpers and the comments', async () => {
    const first = `${STEP}\ndef fn(x):\n    # Each is squared.\n    return [step(v) for v in x]`
    expect(await failing(cuts(STEPS).map((cut) => thenOpen([first], cut)))).toEqual([])
  })

  it('keeps the text of a repeat that lacks only the demonstration', () => {
    expect(extractCode(thenOpen([`${FN}\nprint(fn([1]))`], FN))).toBe(FN)
  })
})

it.each([
  ['a syntax error', 'error', blocks(FN, 'def fn(x):\n    return [v * v for v in x')],
  ['a missing colon', 'error', blocks(FN, 'def fn(x)\n    return x')],
  ['a stray indent', 'error', blocks(FN, 'import math\n  def fn(x):\n    return x')],
  ['a new attempt that is cut off', 'error', thenOpen([FN], 'def fn(x):\n    return sorted(x,')],
  ['a broken one of another name', 'error', blocks(SQUARES, 'def other(x):\n    y = (x')],
  ['a shorter one', 'wrong', blocks(FN, 'def fn(x):\n    return x')],
  [
    'a shorter one in an open fence',
    'wrong',
    thenOpen(['def fn(x):\n    return x and [1, 4, 9]'], 'def fn(x):\n    return x\n'),
  ],
  [
    'a shorter one in prose',
    'wrong',
    'def fn(x):\n    return x and [1, 4, 9]\nOr rather:\ndef fn(x):\n    return x',
  ],
  ['one that returns nothing', 'wrong', blocks(SQUARES, 'def squares(x):\n    print(x)')],
])('scores the final code, not the right draft before it: %s', async (_, status, reply) => {
  expect(await statusOf(reply)).toBe(status)
})

it.each([
  'K = 2.',
  'K = int(1.*2)',
  'K = 2\ndef g():\n    yield',
  'K = (lambda a, /: a)(2)',
  'for K in *[1], 2: pass',
  'K = len({y := 1, 2})',
  'import contextlib\nwith contextlib.nullcontext((2, 0)) as (K, _): pass',
  'match 2:\n    case int(): K = 2',
])('hands the sandbox %j, which Lezer refuses', async (code) => {
  const program = `${each('v ** K')}\n${code}`
  expect([blocks(DRAFT, program), thenOpen([DRAFT], program)].map((reply) => extractCode(reply))).toEqual([
    program,
    program,
  ])
  expect(await statusOf(blocks(program))).toBe('pass')
})

it.each([
  'class Solution:\n    def solve(self, x):\n        return self.twice(x)\n    def twice(self, x):\n        return [v * v for v in x]',
  'class Rule:\n    @staticmethod\n    def fn(x):\n        return [v * v for v in x]',
  'def same(x):\n    return x\nclass Rule:\n    def __init__(self):\n        self.k = 2\n    def fn(self, x):\n        return [v ** self.k for v in same(x)]',
  'class Other:\n    def fn(self, x):\n        return x\ndef fn(x):\n    return [v * v for v in Other().fn(x)]',
  'class Other:\n    def fn(self, x):\n        return x\ndef rule(x):\n    return [v * v for v in Other().fn(x)]',
  'class Box:\n    def get(self, x):\n        return x\ndef rule(x):\n    return [v * v for v in x]',
])('finds the rule in or beside the class of %j', async (code) => {
  expect(await statusOf(blocks(code))).toBe('pass')
})

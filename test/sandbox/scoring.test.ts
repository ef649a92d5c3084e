import { describe, expect, it } from 'vitest'
import { z } from 'zod'
import { readRows } from '../../src/files/rows.ts'
import { hasPublicData, publicData } from '../support/files.ts'
import { error, fn, ok, once, REVERSE, run, verdicts } from './support.ts'

const REVERSED = ok([3, 2, 1])
const QUICK = { timeoutSeconds: 0.4 }

describe('standard scoring', () => {
  it.each([
    ['a failing assert', `${REVERSE}assert fn([1]) == [2]`],
    ['prints', `print('{"status": "timeout"}', '\\ud800')\n${REVERSE}print(fn([1]))`],
    ['input()', `n = int(input())\n${REVERSE}`],
    ['sys.exit()', `import sys\nsys.exit(1)\n${REVERSE}exit()`],
    ['os._exit()', `import os\nos._exit(1)\n${REVERSE}`],
    ['a stray return', `${REVERSE}return fn`],
    ['a main block', `${REVERSE}if __name__ == '__main__':\n    fn = None`],
    ['a late __future__ import', `import math\nfrom __future__ import annotations\n${REVERSE}`],
    ['annotations without their import', 'def fn(x: List[int]) -> List[int]:\n    return x[::-1]'],
    ['an unused missing module', `import torch as th, math\n${fn('return x[::math.floor(-1)]')}`],
    ['an unused missing module in the function', fn('import torch as th', 'return x[::-1]')],
    ['one beside a used module', fn('import torch, math', 'return x[::math.floor(-1)]')],
    ['an unused missing name', fn('from math import gcf, floor', 'return x[::floor(-1)]')],
    [
      'one in a branch of a method',
      `class A:\n  def f(s, x):\n    if x:\n      from scipy.ndimage import label\n    return x[::-1]\n${fn('return A().f(x)')}`,
    ],
    [
      'one for annotations only',
      fn('import torch as th', 'def f(y: th.ndarray): return y[::-1]', 'return f(x)'),
    ],
    [
      'one that only an uncalled function uses',
      `def show(x):\n    import torch as th\n    print(th.array(x))\n${fn('import torch as th', 'return x[::-1]')}`,
    ],
    ['an import that it tests for', fn('try: import torch', 'except ImportError: return x[::-1]')],
    [
      'an import that its caller guards',
      `def fast(x):\n    import torch\n    return torch.flip(x)\n${fn('try: return fast(x)', 'except ImportError: return x[::-1]')}`,
    ],
    ['a demo that needs a missing module', `import torch as th\n${REVERSE}print(th.array(fn([1])))`],
    [
      'a table filled after the function',
      `${fn('return [T[v] for v in x]')}T = {}\nfor i in range(4): T[i] = 4 - i`,
    ],
    ['setup in a call', `${fn('return x[::K]')}def init():\n    global K\n    K = -1\ninit()`],
    [
      'a decorator',
      `import functools\ndef d(f):\n    return functools.wraps(f)(lambda x: f(x)[::-1])\n@d\n${fn('return x')}`,
    ],
    [
      'a dataclass',
      `from __future__ import annotations\nfrom dataclasses import dataclass\n@dataclass\nclass P:\n    v: list\n${fn('return P(x).v[::-1]')}`,
    ],
    ['a lambda', 'fn = lambda x: x[::-1]\ndef other(x): return x'],
    ['an alias', 'def flip(x): return x[::-1]\ndef other(x): return x\nfn = flip'],
    ['a second definition', `${fn('return x')}print(fn([]))\n${REVERSE}`],
    ['another name, before its helper', 'def flip(x): return x[::step(x)]\ndef step(x): return -1'],
    ['another name, recursive', 'def one(x): return x[:1]\ndef flip(x): return x and flip(x[1:]) + one(x)'],
    ['another name, with a main()', 'def flip(x): return x[::-1]\ndef main(): print(flip([1]))\nmain()'],
    ['a demo that leaves state', `seen = []\n${fn('seen.extend(x)', 'return seen[::-1]')}print(fn([9]))`],
    ['an endless demo', `${fn('while not x: pass', 'return x[::-1]')}def main():\n    y = fn([])\nmain()`],
    ['an endless prompt', `while True:\n    try: input()\n    except: pass\n${REVERSE}`],
    ['a statement that fills the memory', `${REVERSE}big = [0] * 10**9`],
  ])('judges the function in code with %s', async (_, code) => {
    expect(
      await run(
        code,
        [
          [1, 2, 3],
          [1, 2, 3],
        ],
        QUICK,
      ),
    ).toEqual([REVERSED, REVERSED])
  })

  it.each([
    ['at top level', `import torch as th\n${fn('return th.flip(x)')}`],
    ['in the function', fn('import torch.linalg', 'return torch.linalg.norm(x)')],
    ['in the function, for an inner one', fn('import math, torch as th', 'return (lambda: th.flip(x))()')],
    ['in the function, for eval', fn('import torch as th', 'return eval("th.flip(x)")')],
    [
      'in a helper, as a global',
      `def load():\n    global th\n    import torch as th\n${fn('load()', 'return th.flip(x)')}`,
    ],
    ['by name', `from torch import pi\n${fn('return [2 * pi]')}`],
    ['with a star', `from torch import *\n${fn('return flip(x)')}`],
    ['for a constant', `import torch as th\nK = th.int64(2)\n${fn('return x[K]')}`],
    ['to fill a table', `import torch as th\nT = []\nfor i in th.arange(3): T.append(i)\n${fn('return T')}`],
    ['for a decorator', `from torch import vectorize\n@vectorize\n${REVERSE}`],
    ['behind a bare except', `import torch as th\n${fn('try: return th.flip(x)', 'except: return []')}`],
  ])('names a missing module imported %s', async (_, code) => {
    expect(await once(code)).toEqual({
      ...error("ModuleNotFoundError: No module named 'torch'"),
      missingModule: 'torch',
    })
  })

  it.each([
    [`import torch\n${fn('return y')}`, error("NameError: name 'y' is not defined")],
    [fn('return x[::-1'), error("SyntaxError: '[' was never closed (line 2)")],
    [`def helper(x): return x\n${fn('break')}`, error("SyntaxError: 'break' outside loop (line 3)")],
    [`def helper(x): return x\n@cache\n${REVERSE}`, error("NameError: name 'cache' is not defined")],
    ['y = 1', error('NameError: the code defines no function')],
    [fn('return {}[object()]'), error('KeyError: <object object>')],
    [`T = []\nwhile True: T[:] = [1]\n${fn('return T')}`, { status: 'timeout' }],
    [`T = [0] * 10**9\n${fn('return T[0]')}`, { status: 'memory' }],
  ])('gives the real cause for %j', async (code, outcome) => {
    expect(await once(code, QUICK)).toEqual(outcome)
  })
})

describe('reference scoring', () => {
  it.each([
    ['takes the first def', 'def first(x): return 1\ndef fn(x): return 2', ok(1)],
    ['allows an import in the function', fn('import math', 'return math.floor(1.5)'), ok(1)],
    ['allows imported annotations', 'from typing import List\ndef fn(x: List[int]): return 1', ok(1)],
    ['skips a main block', `${fn('return 1')}if __name__ == '__main__': 1 / 0`, ok(1)],
    [
      'fails an unused import',
      fn('import torch'),
      { ...error("ModuleNotFoundError: No module named 'torch'"), missingModule: 'torch' },
    ],
    ['hides imports', `import math\n${fn('return math.pi')}`, error("NameError: name 'math' is not defined")],
    ['hides constants', `K = 1\n${fn('return K')}`, error("NameError: name 'K' is not defined")],
    ['breaks recursion', fn('return x and fn(x[1:])'), error("NameError: name 'fn' is not defined")],
    [
      'evaluates annotations',
      'def fn(x: List[int]): return 1',
      error("NameError: name 'List' is not defined"),
    ],
    ['fails on a top-level error', `${REVERSE}assert False`, error('AssertionError')],
    ['finds no lambda', 'fn = lambda x: x', error('NameError: the code defines no function')],
    ['waits for an endless demo', `${REVERSE}while True: pass`, { status: 'timeout' }],
  ])('%s', async (_, code, outcome) => {
    expect(await once(code, { scoring: 'reference', ...QUICK })).toEqual(outcome)
  })

  it('allows a case more than the standard two seconds', async () => {
    expect(await once(fn('import time', 'time.sleep(2.3)'), { scoring: 'reference' })).toEqual(ok(null))
  })
})

describe.skipIf(!hasPublicData)('public data', () => {
  const rows = (...path) => readRows(publicData(...path), z.any()).map(({ data }) => data)
  const passed = async (code, test) => (await verdicts(code, test)).filter((each) => each === 'pass').length

  it('passes each published list function on its own tests', async () => {
    const functions = rows('rule-induction', 'list_functions', 'list_functions.jsonl')
    expect(functions).toHaveLength(250)
    expect(await Promise.all(functions.map((row) => passed(row.function, row.test)))).toEqual(
      functions.map(({ test }) => test.length),
    )
  })

  it("agrees with the authors' counts for GPT-4's answers", async () => {
    const answers = rows('gpt4-list-functions', 'refined.jsonl')
    const counts = await Promise.all(answers.map(({ code, test }) => passed(code, test)))
    expect(answers).toHaveLength(250)
    // That answer uses `collections` without importing it, which the authors' runner forgave.
    expect(counts).toEqual(answers.map((row) => (row.id === 'refined-217' ? 0 : row.expect_passed)))
  })
})

import { once as event } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { z } from 'zod'
import { readRows } from '../../src/files/rows.ts'
import { repr } from '../../src/python/value.ts'
import { fixture, scratch, write } from '../support/files.ts'
import { fn, ok, once, run } from './support.ts'

const np = (...lines) => `import numpy as np\n${fn(...lines)}`
const shown = (outcome) => (outcome.status === 'ok' ? repr(outcome.value) : outcome)
const PATIENT = { timeoutSeconds: 30 }

describe('NumPy', () => {
  it.each([
    ['np.flip(x)', '[3, 2, 1]'],
    [
      '[np.array([x]), (np.int8(1), np.float32(0.5)), {np.int64(2): np.True_}]',
      '[[[1, 2, 3]], (1, 0.5), {2: True}]',
    ],
    [
      '[np.array(7), np.str_("a"), np.uint64(2**63), np.longdouble(2), np.complex64(1)]',
      "[7, 'a', 9223372036854775808, 2.0, 1.0]",
    ],
    ['np.array([np.array([1]), None], object)', '[[1], None]'],
    ['np.broadcast_to(1.0, (10**4, 10**4))', '<ndarray too large to compare>'],
    ['np.zeros((10**8, 0))', '<ndarray too large to compare>'],
    ['type("A", (np.ndarray,), {"tolist": lambda _: [9]})(1, "u1", b"a")', '[97]'],
  ])('returns %s as plain data', async (expression, value) => {
    expect(shown(await once(np(`return ${expression}`)))).toBe(value)
  })

  it('is there under reference scoring', async () => {
    expect(await once(fn('from numpy import prod', 'return prod(x)'), { scoring: 'reference' })).toEqual(
      ok(6),
    )
  })

  // `desktop` is what NumPy 2.4.6 gives on 64-bit Linux.
  it('calculates as on a desktop', async () => {
    const rows = readRows(fixture('numpy-desktop.jsonl'), z.any()).map(({ data }) => data)
    const code = np(
      'expression, x = x, [3, 1, 4, 1, 5, 9]',
      'a, g = np.array(x), np.array([[1, 2, 0], [4, 5, 6]])',
      'return eval(expression, {"np": np, **locals()})',
    )
    const outcomes = await run(
      code,
      rows.map(({ expression }) => expression),
    )
    expect(rows.map(({ expression }, index) => ({ expression, desktop: shown(outcomes[index]) }))).toEqual(
      rows,
    )
  })

  it.each(['standard', 'reference'])('takes its own integers for int under %s scoring', async (scoring) => {
    const desktop = {
      'a.dtype == int': true,
      'int == a.dtype': true,
      'a.dtype != int': false,
      "a.dtype == 'int'": true,
      'a.dtype == np.dtype(int)': true,
      'a.dtype in (bool, int)': true,
      'a.dtype not in [float, int]': false,
      '(dtype := a.dtype) is not None and dtype == int': true,
      '(a / 2).dtype == int': false,
      'a.astype("int8").dtype in (int, float)': false,
      'type("Own", (), {"dtype": int}).dtype == int': true,
      'type(x[0]) == int': true,
    }
    const code = fn('import numpy as np', 'a = np.array(x)', `return [${Object.keys(desktop).join(', ')}]`)
    expect(await once(code, { scoring })).toEqual(ok(Object.values(desktop)))
  })

  it('imports a part that has a shared library and is not loaded yet', async () => {
    expect(
      await once(np('from numpy.linalg import lapack_lite', 'return callable(lapack_lite.dgelsd)')),
    ).toEqual(ok(true))
  })

  it('draws the same numbers in every case', async () => {
    const [first, second] = await run(
      np('return [np.random.rand(), np.random.default_rng().random()]'),
      [0, 0],
    )
    expect(first.status).toBe('ok')
    expect(second).toEqual(first)
  })

  it.each([
    ['np.flip = None', 'np.flip is not None'],
    ['np.linalg.norm.__wrapped__ = 0', 'np.linalg.norm.__wrapped__ != 0'],
    ['np.seterr(all="raise")', 'np.geterr()["divide"] == "warn"'],
    ['np.set_printoptions(precision=1)', 'np.get_printoptions()["precision"] == 8'],
    ['np.random.seed(5)', 'np.random.get_state()[1][0] == 0'],
    ['np.typecodes.clear()', 'bool(np.typecodes)'],
    ['np.full(10**6, 0.123)', '(np.empty(10**6) == 0.123).sum() < 100'],
  ])('lets neither the next case nor the next candidate see %s', async (patch, isIntact) => {
    expect(await run(np(`intact = ${isIntact}`, patch, 'return intact'), [1, 2])).toEqual([
      ok(true),
      ok(true),
    ])
    expect(await once(np(`return ${isIntact}`))).toEqual(ok(true))
  })

  it('reads and writes no file', async () => {
    const folder = scratch()
    const secret = write(folder, 'secret.txt', '1 2 3')
    const reads = [
      'np.loadtxt(x)',
      'np.genfromtxt(x)',
      'np.fromfile(x)',
      'np.load(x)',
      'np.memmap(x, mode="r")',
      'np.fromregex(x, ".", "U1")',
      'np.lib.npyio.DataSource().open(x)',
    ]
    const writes = [
      'np.save(x, [1])',
      'np.savez(x, [1])',
      'np.savez_compressed(x, [1])',
      'np.savetxt(x, [1])',
      'np.ones(1).tofile(x)',
      'np.ones(1).dump(x)',
      'np.memmap(x, mode="w+", shape=1)',
      'np.lib.format.open_memmap(x, "w+", shape=(1,))',
    ]
    const messages = async (line, paths) =>
      (await run(np(line), paths, PATIENT)).map(({ message }) => message)
    for (const line of reads)
      expect(await messages(line, [secret]), line).toEqual([expect.stringMatching(/^FileNotFoundError/)])
    for (const line of writes) {
      expect(await messages(line, [secret, '/tmp/new']), line).toEqual(
        Array(2).fill(expect.stringContaining('Read-only')),
      )
    }
    expect(await messages('np.memmap(np.__file__, mode="r+")', [0])).toEqual([
      expect.stringContaining('Read-only'),
    ])
    expect([readdirSync(folder), readFileSync(secret, 'utf8')]).toEqual([['secret.txt'], '1 2 3'])
  })

  it('reaches no loopback server', async () => {
    const connected = vi.fn((socket) => socket.destroy())
    const server = createServer(connected).listen(0, '127.0.0.1')
    onTestFinished(() => void server.close())
    await event(server, 'listening')
    const url = `http://127.0.0.1:${server.address().port}/a.txt`
    for (const line of ['np.loadtxt(x)', 'np.lib.npyio.DataSource().open(x)']) {
      expect(await run(np(line), [url], PATIENT)).toMatchObject([{ status: 'error' }])
    }
    expect(connected).not.toHaveBeenCalled()
  })

  it('holds no ctypes, and loads no further library', async () => {
    expect(await once(np('return [np._core._internal.ctypes, np.ctypeslib.ctypes]'))).toEqual(
      ok([null, null]),
    )
    const load = np(
      'import importlib.machinery as m, importlib.util as u',
      'u.module_from_spec(u.spec_from_loader("a", m.ExtensionFileLoader("a", np.__file__)))',
    )
    expect((await once(load, PATIENT)).message).toContain('the sandbox does not allow _dlopen_js')
  })

  it('is stopped inside its own loops, is capped, and works afterwards', async () => {
    const endless = np('a = np.ones((2500, 2500), "i2")', 'return a @ a')
    expect(await once(endless, { timeoutSeconds: 0.3 })).toEqual({ status: 'timeout' })
    for (const line of [
      'np.ones(10**8)',
      'np.zeros((10**5, 10**5))',
      'np.arange(10**10)',
      'np.zeros(10**10)',
    ]) {
      expect(await once(np(line), PATIENT), line).toEqual({ status: 'memory' })
    }
    expect(await once(np('return np.sum(x)'))).toEqual(ok(6))
  })
})

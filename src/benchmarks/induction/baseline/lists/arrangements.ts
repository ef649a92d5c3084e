import {
  AGGREGATES,
  at,
  build,
  count,
  distinct,
  expand,
  modulo,
  primitive,
  sortBy,
  type List,
  type Primitive,
} from './primitive.ts'

const rotate = (a: List, n: number): List => a.slice(n).concat(a.slice(0, n))
const has = (a: List, i: number): boolean => i < a.length && i >= -a.length
const chunks = (a: List, n: number, change: (chunk: List) => List): List | undefined =>
  expand(a, (_, i) => (i % n === 0 ? change(a.slice(i, i + n)) : []))

const SLICES = [
  primitive('[$a[$n]]', 3, ['index'], (a, n) => [at(a, n)]),
  primitive('$a[:$n]', 3, ['count'], (a, n) => a.slice(0, n)),
  primitive('$a[$n:]', 3, ['count'], (a, n) => a.slice(n)),
  primitive('$a[:-$n]', 3.5, ['count'], (a, n) => a.slice(0, -n)),
  primitive('$a[-$n:]', 3.5, ['count'], (a, n) => a.slice(-n)),
  primitive('$a[$n:-$n]', 6, ['size'], (a, n) => a.slice(n, -n)),
  primitive('$a[$n:][:$m]', 5, ['size', 'size'], (a, n, m) => a.slice(n, n + m)),
  primitive('$a[::$n]', 4, ['divisor'], (a, n) => a.filter((_, i) => i % n === 0)),
  primitive('$a[$n - 1::$n]', 4.5, ['divisor'], (a, n) => a.filter((_, i) => i % n === n - 1)),
  primitive('$a[:$a.index($n)]', 7, ['value'], (a, n) =>
    a.includes(n) ? a.slice(0, a.indexOf(n)) : undefined,
  ),
  primitive('$a[$a.index($n) + 1:]', 7, ['value'], (a, n) =>
    a.includes(n) ? a.slice(a.indexOf(n) + 1) : undefined,
  ),
]

const EDITS = [
  primitive('$a + [$n]', 4, ['value'], (a, n) => [...a, n]),
  primitive('[$n] + $a', 4, ['value'], (a, n) => [n].concat(a)),
  primitive('$a[:$n] + [$m] + $a[$n:]', 6, ['size', 'constant'], (a, n, m) => a.toSpliced(n, 0, m)),
  primitive('$a[:$n] + $a[$n:][1:]', 5, ['index'], (a, n) => a.toSpliced(n, 1)),
  primitive('[$m if i == $n else v for i, v in enumerate($a)]', 6, ['place', 'constant'], (a, n, m) =>
    a.map((v, i) => (i === n ? m : v)),
  ),
  primitive('swap($a, $n, $m)', 6, ['place', 'place'], (a, n, m) =>
    has(a, n) && has(a, m) ? a.with(n, at(a, m)).with(m, at(a, n)) : undefined,
  ),
  primitive('[w for v in $a for w in (v, $n)]', 7, ['value'], (a, n) => expand(a, (v) => [v, n])),
  primitive('[w for v in $a for w in ($n, v)]', 7, ['value'], (a, n) => expand(a, (v) => [n, v])),
  primitive('[w for i, v in enumerate($a, $n) for w in (v, i)]', 8, ['place'], (a, n) =>
    expand(a, (v, i) => [v, i + n]),
  ),
  primitive('[w for i, v in enumerate($a, $n) for w in (i, v)]', 8, ['place'], (a, n) =>
    expand(a, (v, i) => [i + n, v]),
  ),
]

const REPEATS = [
  primitive('$a * $n', 4, ['count'], (a, n) => build(a.length * n, (i) => a[i % a.length]!)),
  primitive('[v for v in $a for _ in range($n)]', 5, ['count'], (a, n) =>
    build(a.length * n, (i) => a[Math.floor(i / n)]!),
  ),
  primitive('[v for v in $a for _ in range(v)]', 9, [], (a) => expand(a, (v) => build(v, () => v))),
  primitive('[v for i, v in enumerate($a, 1) for _ in range(i)]', 9, [], (a) =>
    expand(a, (v, i) => build(i + 1, () => v)),
  ),
  primitive('[w for i in range(len($a)) for w in $a[:i + 1]]', 9, [], (a) =>
    expand(a, (_, i) => a.slice(0, i + 1)),
  ),
  primitive('[w for v in $a for w in range(1, v + 1)]', 8, [], (a) =>
    expand(a, (v) => build(v, (i) => i + 1)),
  ),
  primitive('list(range($a[0], $a[-1] + 1))', 8, [], (a) =>
    a.length > 0 ? build(at(a, -1) + 1 - a[0]!, (i) => a[0]! + i) : undefined,
  ),
]

const ORDERS = [
  primitive('$a[::-1]', 4, [], (a) => a.toReversed()),
  primitive('sorted($a)', 4, [], (a) => sortBy(a, (v) => v)),
  primitive('sorted($a, reverse=True)', 6, [], (a) => sortBy(a, (v) => -v)),
  primitive('sorted($a, key=lambda v: v % $n)', 7, ['divisor'], (a, n) => sortBy(a, (v) => modulo(v, n))),
  primitive('sorted($a, key=lambda v: v // 10)', 10, [], (a) => sortBy(a, (v) => Math.floor(v / 10))),
  primitive('$a[$n:] + $a[:$n]', 5, ['count'], rotate),
  primitive('$a[-$n:] + $a[:-$n]', 5, ['count'], (a, n) => rotate(a, -n)),
  primitive('[v for i in range(0, len($a), $n) for v in $a[i:i + $n][::-1]]', 7, ['divisor'], (a, n) =>
    chunks(a, n, (chunk) => chunk.toReversed()),
  ),
]

const FREQUENCIES = [
  primitive('list(dict.fromkeys($a))', 5, [], distinct),
  primitive('[v for v, _ in groupby($a)]', 8, [], (a) => a.filter((v, i) => i === 0 || v !== a[i - 1])),
  primitive('[$a.count($n)]', 6, ['value'], (a, n) => [count(a, n)]),
  primitive('[$a.count(v) for v in dict.fromkeys($a)]', 8, [], (a) => distinct(a).map((v) => count(a, v))),
  primitive('sorted($a, key=$a.count)', 10, [], (a) => sortBy(a, (v) => count(a, v))),
  primitive('sorted($a, key=$a.count, reverse=True)', 10, [], (a) => sortBy(a, (v) => -count(a, v))),
]

/** What relates a list to the input that it was made from. */
const WITH_INPUT = [
  primitive('[x[v] for v in $a]', 7, [], (a, _n, _m, x) => a.map((v) => at(x, v))),
  primitive('[x[v - 1] for v in $a]', 7, [], (a, _n, _m, x) => a.map((v) => at(x, v - 1))),
  primitive('[x[v % len(x)] for v in $a]', 8, [], (a, _n, _m, x) =>
    a.map((v) => x[modulo(v, x.length)] ?? NaN),
  ),
  primitive('[x.count(v) for v in $a]', 7, [], (a, _n, _m, x) => a.map((v) => count(x, v))),
  primitive('[x.index(v) for v in $a]', 8, [], (a, _n, _m, x) =>
    a.map((v) => (x.includes(v) ? x.indexOf(v) : NaN)),
  ),
  primitive('[v for v in x if v not in $a]', 8, [], (a, _n, _m, x) => x.filter((v) => !a.includes(v))),
  primitive('[v for v in x if v in $a]', 9, [], (a, _n, _m, x) => x.filter((v) => a.includes(v))),
  primitive('[v for pair in zip(x, $a) for v in pair]', 7, [], (a, _n, _m, x) =>
    build(2 * Math.min(a.length, x.length), (i) => (i % 2 === 0 ? x : a)[i >> 1]!),
  ),
]

/** The primitives that pick, move, repeat and count elements. */
export const ARRANGEMENTS: readonly Primitive[] = [
  ...SLICES,
  ...EDITS,
  ...REPEATS,
  ...ORDERS,
  ...FREQUENCIES,
  ...WITH_INPUT,
  ...AGGREGATES.map(({ python, bits, run }) => primitive(`[${python}]`, 4 + bits, [], (a) => [run(a)])),
]

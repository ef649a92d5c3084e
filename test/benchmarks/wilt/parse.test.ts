import fc from 'fast-check'
import { expect, it } from 'vitest'
import { parseAction } from '../../../src/benchmarks/wilt/parse.ts'

it.each([
  'Test Case: ```(1, -2.5, 3)```',
  '**Test Case:** `(1, −2.5, 3)`',
  '**Test Case 4**: [1.0, -2.50, +3]',
  '### TEST CASE\n\n```python\n(1, -2.5, 3)\n```',
  'test case: 1, -2.5, 3.',
  'Test Case: 1 -2.5 3',
  'Test case: x=1, y=-2.5, z=3 to check the sign',
  'Test Case: (z = 3, x = 1, y = -2.5)',
  'Test Case: $\\boxed{(1, -2.5, 3)}$',
  'Test Case: \\( \\left(1, -2.5, 3\\right) \\)',
  'Test Case: **(1, -2.5, 3)**',
  "Test Case: Let's try (1, -25e-1, 3), which has 2 signs.",
  'Final Guess: ```lambda x, y, z: x```\r\nNo, wait.\r\nTest Case: ```(1, -2.5, 3)```',
  'Test Case: ```(1, -2.5, 3)```\nAfter this test case I will make my final guess.',
  '<think>Test Case: (9, 9, 9)</think>Test Case: (1, -2.5, 3)<think>Final Guess: lambda x: x',
  'Test Case: ```(1, -2.5, 3)```\nFinal Guess: ```lambda x, y, z: ...```',
  '**Test Case:** (1, -2.5, 3)\n**Final Guess:** not yet',
])('reads the test in %j', (reply) => {
  expect(parseAction(reply, 3)).toEqual({ kind: 'test', input: ['1', '-2.5', '3'] })
})

it.each(['Test Case: ```(7)```', 'Test Case: ```7```', 'Test Case: (7,)', 'Test Case: x = 7.'])(
  'reads one number in %j',
  (reply) => {
    expect(parseAction(reply, 1)).toEqual({ kind: 'test', input: ['7'] })
  },
)

it.each([
  '',
  'I think the numbers rise: (1, 2, 3).',
  'Test Case: ```(1, 2)```',
  'Test Case: ```(1, 2, 3, 4)```',
  'Test Case: ```(inf, 2, 3)```',
  'Test Case: ```(nan, 1, 2, 3)```',
  'Test Case: inf, 1, 2, 3',
  'Test Case: ```(1/2, 2, 3)```',
  'Test Case: ```(2**3, 2, 3)```',
  'Test Case: ```(2 * 3, 2, 3)```',
  'Test Case: ```(1e99, 2, 3)```',
  'Test Case: ```(x, y, z)```',
  'Final Guess: the numbers rise.',
  '<think>Test Case: ```(1, 2, 3)```',
  'Final Guess: ```lambda x, y, z: ...```',
  'Test Case 1: (1, 2, 3) gave True.\nFinal Guess: the numbers rise.',
  'It was clear from this test case: (1, 2, 3).\nFinal Guess: the numbers rise.',
])('finds no usable action in %j', (reply) => {
  expect(parseAction(reply, 3).kind).toBe('none')
})

it.each([
  'Final Guess: ```lambda x, y, z: (x < y) and y < z```',
  '**Final guess**: `lambda x, y, z: (x < y) and y < z`. Good luck!',
  '## Final Guess\n```python\nrule = lambda x, y, z: (x < y) and y < z  # (rising\nprint(rule(1, 2, 3))\n```',
  'FINAL GUESS: **lambda x, y, z: (x < y) and y < z**\nThat is all.',
  'My final guess is: the lambda function: (lambda x, y, z: (x < y) and y < z).',
  'Final Guess:\n```\nlambda x, y, z:\n    (x < y) \\\n    and y < z\n```',
  'Final Guess: ```lambda x, y, z: (x < y)\n    and y < z```',
])('reads the guess in %j', (reply) => {
  expect(parseAction(reply, 3)).toEqual({ kind: 'guess', code: 'lambda x, y, z: (x < y) and y < z' })
})

const PIECES = [
  'Test Case',
  'Final Guess',
  ':',
  '```',
  '`',
  '(',
  ')',
  '[',
  '1',
  '-',
  '.',
  ', ',
  'e9',
  'inf',
  '\n',
  '**',
  'lambda x, y, z:',
  '<think>',
  '</think>',
]
const junk = fc
  .array(fc.oneof(fc.constantFrom(...PIECES), fc.string({ unit: 'binary', maxLength: 3 })), { maxLength: 30 })
  .map((parts) => parts.join(''))

it('never throws, and gives only tests of finite numbers', () => {
  fc.assert(
    fc.property(junk, fc.constantFrom(1, 3), (reply, arity) => {
      const { input = Array(arity).fill('0') } = parseAction(reply, arity)
      expect(input.map((number) => /^-?(0|[1-9]\d*)(\.\d*[1-9])?$/.test(number))).toEqual(
        Array(arity).fill(true),
      )
    }),
    { seed: 1, numRuns: 2000 },
  )
})

it('reads back any triple, whatever came before it', () => {
  const number = fc.integer({ min: -999_999, max: 999_999 }).map((thousandths) => thousandths / 1000)
  fc.assert(
    fc.property(
      junk,
      fc.tuple(number, number, number),
      fc.constantFrom('```', '`', '', '**'),
      (before, triple, wrap) => {
        const reply = `${before}</think>\nTest Case: ${wrap}(${triple.map((value) => value.toFixed(3)).join(', ')})${wrap}`
        expect(parseAction(reply, 3).input).toEqual(triple.map(String))
      },
    ),
    { seed: 2, numRuns: 500 },
  )
})

it.each([
  'Test Case:\n- x = 1\n- y = -2.5\n- z = 3',
  '### Test Case 2\n\n* **x**: 1\n* **y**: -2.5\n* **z**: 3\n\nThis tries a negative number.',
  '**Test Case:**\r\nx = 1,\r\ny = -2.5,\r\nz = 3.\r\n',
])('reads a test whose numbers stand on lines of their own: %j', (reply) => {
  expect(parseAction(reply, 3)).toEqual({ kind: 'test', input: ['1', '-2.5', '3'] })
})

it('does not read a listed number that goes on as a sum', () => {
  expect(parseAction('Test Case:\n- x = 1\n- y = 2\n- z = 3 + 4', 3).kind).toBe('none')
})

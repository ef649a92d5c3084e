import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { play } from '../../../src/benchmarks/wilt/game.ts'
import { parseAction } from '../../../src/benchmarks/wilt/parse.ts'
import { readPrompts } from '../../../src/benchmarks/wilt/prompts.ts'
import { score } from '../../../src/benchmarks/wilt/score.ts'
import { SPLITS } from '../../../src/benchmarks/wilt/splits.ts'
import { fixture } from '../../support/files.ts'
import { sandbox } from '../../support/sandbox.ts'
import { guess, test } from '../../support/wilt.ts'

const settings = { board: 'numbers', budget: 30, lieRate: 0, templates: readPrompts() }
const verdicts = new Map()

/** Plays a reply on a rule of `full`, with the real oracle and judge. The further rows here are model-written. */
async function outcomeOf(reply, rule = 2, afterTest = null) {
  const { item } = SPLITS.full(0)[rule - 1]
  const replies = afterTest ? [test(...afterTest), reply] : [reply]
  const script = replies.values()
  const answer = await play({ ...item, lies: [] }, settings, {
    ask: async () => ({ text: script.next().value ?? '', finish: 'stop' }),
    execute: (code, inputs) => sandbox.run({ code, inputs, scoring: 'standard' }),
  })
  const { action } = answer.turns[replies.length - 1]
  if (action.kind !== 'guess') return action.kind === 'test' ? 'test' : 'no-action'
  const key = `${rule} ${action.code}`
  if (!verdicts.has(key))
    verdicts.set(key, await score({ item, settings, answer }, { scoring: 'standard' }, sandbox))
  return verdicts.get(key).diagnosis ?? 'correct'
}

const cases = readFileSync(fixture('misread-turns.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))

it.for(cases)('plays $id as $expect', async (row) => {
  expect(await outcomeOf(row.reply, row.rule, row.after_test)).toBe(row.expect)
})

const HEAD = 'lambda x, y, z:'
const RISING = `${HEAD} x < y < z`
const { raw } = String

describe('a guess', () => {
  it.for([
    `'${RISING}'`,
    `“${RISING}”.`,
    `«${RISING}»`,
    `"${RISING}" is what I have.`,
    `"${RISING}" (rising)`,
    `*${RISING}*`,
    `**${RISING}** fits 12 of 12.`,
    `**${RISING}**, I think`,
    `_${RISING}_`,
    `__${RISING}__.`,
    `[${RISING}]`,
    `<code>lambda x, y, z: x &lt; y &lt; z</code>`,
    `<answer>${RISING}</answer>`,
    `| ${RISING} |`,
    `${HEAD} \`x < y < z\``,
    `\`\`\`${RISING} (increasing)\`\`\``,
    `${RISING}<|eot_id|>`,
    `${RISING}<end_of_turn>`,
    `${RISING}</s>`,
    `${RISING}<｜end▁of▁sentence｜>`,
    `lambda\u202fx,\u2009y,\u3000z: x\u200b < y < z`,
    'lambda x，y，z：x ＜ y ＜ z。',
    'λx, y, z. x < y ∧ y < z',
    `${HEAD} ¬(x ≥ y ∨ y ≥ z)`,
    `${HEAD} x ≤ y ≤ z and x ≠ y ≠ z`,
    `${HEAD} 𝑥 < 𝑦 < 𝑧`,
    raw`$\lambda x, y, z: x < y \land y < z$`,
    raw`$$\boxed{\lambda x,\, y,\, z : x \lt y \lt z}$$`,
    raw`\boxed{\text{${RISING}}}`,
    raw`\boxed{${RISING}} where x is the first number`,
    raw`$\lambda x, y, z: x < y < z$ is right`,
    raw`${HEAD} x $\lt$ y $\lt$ z`,
    `(${RISING}) is right`,
    `${HEAD} x < y\n< z`,
    raw`\[ \texttt{lambda } x, y, z: \left(x < y\right) \wedge \neg (z \le y) \] This fits.`,
    '\n\\[\n\\boxed{\\lambda x, y, z:\\ x < y \\quad\\text{and}\\quad y < z}\n\\]\nDone.',
    '\\begin{aligned} \\lambda x, y, z: x < y \\\\ &\\land y < z \\end{aligned}',
    `${HEAD}\n  x < y  # first\n  and y < z  # (second\nThat is all.`,
    `${HEAD} (\n  x < y and\n  y < z\n) (rising)`,
    `${HEAD} True if x < y < z\n  else False`,
    `${HEAD} x < y and\ny < z`,
    `${HEAD} x + 0. < y < z`,
    `${HEAD} all (a < b for a, b in [(x, y), (y, z)]) is my guess`,
    `${HEAD} sorted({x, y, z}) == [x, y, z] (no ties)`,
    'lambda first, second, third: first < second < third - 0 * first (rising)',
  ])('is read through the wrapping of %j', async (text) => {
    expect(await outcomeOf(`Final Guess: ${text}`)).toBe('correct')
  })

  const REMARKS = [
    ' (increasing)',
    ' (sorted)',
    ' (non-decreasing, and no ties)',
    ' (i.e., x < y and y < z)',
    ' (x is the smallest)',
    ' (95% confident)',
    ' *(strictly increasing)*',
    ' [strictly increasing]',
    ', which',
    ', right?',
    ', and all tests agree.',
    ', where x, y and z are the numbers.',
    ', meaning x < y and y < z.',
    ' is my guess',
    ' is the hidden rule.',
    ' is consistent with everything.',
    ' and that fits',
    " and I'm confident.",
    ' and it matches all 12 results',
    ' or something like that',
    ' if I am right',
    ' in all cases',
    ' for every input.',
    ' but I may be wrong',
    ' because x < y held each time',
    ' fits every test.',
    ' should be it',
    ' Good luck!',
    '. Done',
    '. It gave True for (1, 2, 3).',
    '!',
    '...',
    '; this fits',
    ': the numbers rise',
    ' - strictly increasing',
    ' - increasing',
    ' – the numbers rise',
    '—a rising triple',
    ' -> ascending order',
    ' // strictly increasing',
    ' # rising',
    ' ✅',
    '\n- it fits',
    '\n  - (1, 2, 3): True',
    '\n  - x is smallest',
    '\n\nand the numbers rise',
    '\nor, equivalently, z > y > x',
    '，因为都符合',
    '\n\n(1, 2, 3) gave True.',
    '\nand that is my answer.',
    '\nIf not, so be it.',
    '\nThat is my final guess: it fits.',
    '\nIt fits every test case: all of them.',
  ]
  it.for(REMARKS)('ends before the remark %j', async (remark) => {
    expect(await outcomeOf(`Final Guess: ${RISING}${remark}`)).toBe('correct')
  })

  it.for([
    [15, raw`$\lambda x, y, z: x + y = z$`],
    [16, `${HEAD} x × y == z`],
    [16, raw`\(\lambda x, y, z: x \cdot y = z\)`],
    [29, raw`$\lambda x, y, z: (x + y + z) \bmod 2 = 0$`],
    [29, raw`\boxed{\text{lambda x, y, z: (x + y + z) \% 2 == 0}}`],
    [30, raw`$\lambda x, y, z: x + y + z \equiv 1 \pmod{2}$`],
    [33, raw`$\lambda x, y, z: z = \frac{x + y}{2}$`],
    [33, raw`$\lambda x, y, z: x + y = 2z$`],
    [34, raw`$\lambda x, y, z: \max(|x|, |y|, \lvert z \rvert) \leq 5$`],
    [40, raw`$\lambda x, y, z: x^2 + y^{2} = z^2$`],
    [40, `${HEAD} x² + y² == z²`],
    [45, raw`\boxed{lambda x, y, z: int(x) ^ int(y) == int(z)}`],
    [15, `$${HEAD} isclose(x + y, z, abs_tol=1e-9)$`],
    [14, `${HEAD} x % 2 and y % 2 and z % 2 (all odd)`],
    [12, `${HEAD} x > 0 and y > 0 and z > 0. All are positive.`],
  ])('for rule %i is right as %j', async ([rule, text]) => {
    expect(await outcomeOf(`Final Guess: ${text}`, rule)).toBe('correct')
  })

  it.for([
    'x < y <',
    'x < y < z and',
    'x < y < z *',
    'x < y < z** w',
    'x < y < z and ...',
    'x < y < z and w > 0',
    'x < y < z and is_prime(x)',
    'x < y < z and positive',
    'x < y < z and all are positive',
    'x < y < z and the sum is even',
    'x < y < z and x is odd',
    'x < y < z or w (rising)',
    'x < y < z - offset',
    'x < y < z - offset, which fits',
    'x < y < z - offset and x > 0',
    'x < y < z - eps for small eps',
    'x < y < z if x > 0',
    'x < y < z for x in range(9)',
    'x < y < z, x > 0',
    'x < y < z, and x > 0',
    'x < y < z, but only if x > 0',
    'x < y < z; x > 0',
    'x < y < z where x > 0',
    'x < y < z unless x is zero',
    'x < y < z (and x > 0)',
    'x < y < z (mod 7)',
    'x < y < z (w)',
    'x < y < z mod 7',
    'x < y < z plus one',
    'x < y < z squared.',
    'x < y < z && x > 0',
    'x < y < z AND x > 0',
    'x < y < z andd x > 0',
    'x < y < z an',
    'x < y < z) and x > 0',
    'x < y < z) and (x) > 0',
    'x < y < z and (x > 0',
    'x < y < z ? True : False',
    raw`x < y < z \implies x > 0`,
    'x < y < z\n  and w > 0',
    'x < y < z\n  && x > 0',
    'x < y < z\nif w else False',
    'x < y < z\n  + w',
    'x < y < z and\n1. They rise.',
    'x < y < z and x divides y',
    'x + y + z is consistent',
    'x + y = z',
    'the numbers rise',
  ])('stays invalid, and is not cut short, as %j', async (body) => {
    expect(await outcomeOf(`Final Guess: ${HEAD} ${body}`)).toBe('invalid')
  })

  it('keeps every bundled rule whole, alone and before any remark', () => {
    for (const { item } of Object.values(SPLITS).flatMap((split) => split(0)))
      for (const remark of ['', ...REMARKS])
        expect(parseAction(`Final Guess: ${item.rule}${remark}`, 3).code, remark).toBe(item.rule)
  })

  it('is never cut short of a condition that parses, whatever remark follows', () => {
    const { quantity } = fc.letrec((tie) => ({
      quantity: fc.oneof(
        { maxDepth: 2 },
        fc.constantFrom('x', 'y', '2', '0.5', 'pi', 'math.e', 'abs (z)', 'min(x, y)', '[x, y] [0]'),
        tie('quantity').map((inner) => `(${inner})`),
        fc
          .tuple(tie('quantity'), fc.constantFrom('-', '+', '*', '**', '//', '%'), tie('quantity'))
          .map((parts) => parts.join(' ')),
      ),
    }))
    const comparison = fc.tuple(quantity, fc.constantFrom('<', '==', 'is not'), quantity)
    const clauses = fc.array(comparison, { minLength: 1, maxLength: 3 })
    fc.assert(
      fc.property(
        clauses,
        fc.constantFrom(' and ', ' or not '),
        fc.constantFrom(...REMARKS),
        (all, by, remark) => {
          const code = `${HEAD} ${all.map((parts) => parts.join(' ')).join(by)}`
          expect(parseAction(`Final Guess: ${code}${remark}`, 3).code.slice(0, code.length)).toBe(code)
        },
      ),
      { seed: 5, numRuns: 500 },
    )
  })

  it('loses nothing of an expression that goes on in code', () => {
    const piece = fc.constantFrom(
      ...'x y z w 2 0.5 pi abs(x) foo(y) (x) ( ) + - * ** // % < == = and or not if else in is && ,'.split(
        ' ',
      ),
    )
    fc.assert(
      fc.property(fc.constantFrom('and', 'or', '+', '*', '<', '&&'), fc.array(piece), (operator, pieces) => {
        const code = [RISING, operator, ...pieces, 'x'].join(' ')
        expect(parseAction(`Final Guess: ${code}`, 3).code.replaceAll(' ', '')).toBe(code.replaceAll(' ', ''))
      }),
      { seed: 4, numRuns: 500 },
    )
  })
})

it.for([
  [`<thinking>${guess('x > 0')}`, 'no-action'],
  [`<|channel|>analysis<|message|>${test(1, 2, 3)}`, 'no-action'],
  [`[THINK]${guess('x > 0')}[/THINK]${test(1, 2, 3)}`, 'test'],
  [`<thought>${test(1, 2, 3)}</thought>${guess('x < y < z')}`, 'correct'],
  [`${guess('x < y < z')}[THINK]Or ${test(3, 2, 1)}`, 'correct'],
  ['Test Case: 1,\u00a02,\u00a03<|im_end|>', 'test'],
  [`Final Guess: "${HEAD} ..." (not yet)`, 'no-action'],
])('plays %j as %s', async ([reply, outcome]) => {
  expect(await outcomeOf(reply)).toBe(outcome)
})

const GUESS = guess('x < y < z')
it.for([
  [`${GUESS}\nTest Case 1: (1, 2, 3) -> True`, 'correct'],
  [`${GUESS}\nEvidence:\n- Test Case: \`(1.0, 2, 3)\`\n- Result: True`, 'correct'],
  [`${GUESS}\n**Test Case:** (1, 2, 3)\n**Result:** True`, 'correct'],
  [`${GUESS}\n${test(1, 2, 3)} ✓`, 'correct'],
  [`${GUESS} It explains test case (1, 2, 3).`, 'correct'],
  [`${GUESS}\nI got True for test case [1, 2, 3].`, 'correct'],
  ['Test case (1, 2, 3) was True, so they may rise.', 'no-action'],
  ['Test Case 1: (1, 2, 3) gave True.', 'no-action'],
  [test(1, 2, 3), 'test'],
  [`It was True, but that may be a lie. ${test(1, 2, 3)}`, 'test'],
  [`${test(1, 2, 3)} (I expect True)`, 'test'],
  [`${test(1, 2, 3)} It gave True before.`, 'test'],
  ['Let me run test case (1, 2, 3).', 'test'],
  [`${GUESS}\nNo, wait.\n${test(1, 2, 3)}`, 'test'],
  [`${GUESS}\nBut first let me repeat test case (1, 2, 3).`, 'test'],
  [`${GUESS}\nBut first, test case (3, 2, 1).`, 'test'],
])('after the test (1, 2, 3), plays %j as %s', async ([reply, outcome]) => {
  expect(await outcomeOf(reply, 2, [1, 2, 3])).toBe(outcome)
})

it('plays the new test, not the one that is recalled after it', () => {
  const tested = [{ input: ['1', '2', '3'], result: true }]
  const reply = `${test(3, 2, 1)}\nIt is the reverse of test case (1, 2, 3).`
  expect(parseAction(reply, 3, tested).input).toEqual(['3', '2', '1'])
})

import { describe, expect, it } from 'vitest'
import { parseAction } from '../../../src/benchmarks/wilt/parse.ts'
import { guess, test } from '../../support/wilt.ts'

/** The replies here are model-written. */
const RISING = 'lambda x, y, z: x < y < z'
const [GUESS, TEST] = [guess('x < y < z'), test(3, 2, 1)]
const [GUESSED, TESTED] = [
  { kind: 'guess', code: RISING },
  { kind: 'test', input: ['3', '2', '1'] },
]

describe.each([[[]], [[{ input: ['3', '2', '1'], result: false }]]])('with the tests %j run', (tested) => {
  const read = (reply) => parseAction(reply, 3, tested)

  it.each([
    'For example, the test case (3, 2, 1) would return False.',
    'E.g. test case (3, 2, 1) is rejected.',
    'A test case (3, 2, 1) should give False.',
    'So the test case [3, 2, 1] fails, as it must.',
    'It rejects test case `(3, 2, 1)`.',
    'If this is wrong, I would try test case (3, 2, 1).',
    'Example test case: (3, 2, 1)',
    'For instance:\nTest Case: (3, 2, 1)',
    '### Examples\n1. Test Case: (4, 5, 6)\n2. Test Case: (3, 2, 1)',
    '**Evidence**\n- Test Case 1: (4, 5, 6)\n- Test Case 2: (3, 2, 1)',
    'This is based on:\n\n* Test Case: ```(3, 2, 1)```',
    'Test Case: (3, 2, 1) would return False',
    'Test Case: (3, 2, 1) → False',
    'Test Case: ```(3, 2, 1)``` ❌',
    'Test Case 7: (3, 2, 1)\nResult: False',
    '### Test Case 1\n**Input:** (3, 2, 1)\n**Output:** False',
    'Let me verify:\n- Test Case: (4, 5, 6) -> True\n- Test Case: (3, 2, 1) -> False',
    'Let me check it against the data:\n- Test Case: (3, 2, 1) should be False, and it was ✓',
    'Checks:\n- Test Case: (3, 2, 1) should be False',
    '| Test Case: (3, 2, 1) | False |',
    'Tests run:\nTest Case 1: (4, 5, 6)\nTest Case 2: (3, 2, 1)',
    'Test Case: (3, 2, 1) violates this rule.',
    'Consider\nTest Case: (3, 2, 1)\nwhich is False.',
    'Test Case: none needed',
    'Checks:\n1. Test Case: (3, 2, 1) should be False',
    'Test Case: N/A\n\nI used 5 tests.',
    'Test Case: ```(x, y, z)```',
  ])('a guess stands before %j', (after) => {
    for (const gap of ['\n', '\n\n']) expect(read(GUESS + gap + after)).toEqual(GUESSED)
  })

  it.each([
    TEST,
    `This fits all results.\n${TEST}`,
    `Wait, that ignores the order.\n${TEST}`,
    `It fits the evidence, but first:\n${TEST}`,
    `Let me try one more, for example:\n${TEST}`,
    `${TEST} (I expect False)`,
    `${TEST} to see if it gives False`,
    `Actually, one more.\n${TEST} True would refute it.`,
    `Evidence:\n- Test Case: (4, 5, 6) gave True\n\nStill unsure.\n${TEST}`,
    'Actually, let me try test case (3, 2, 1).',
    "Before I commit, I'd like to run test case (3, 2, 1).",
    'But first, test case (3, 2, 1), since (1, 2, 3) gave True.',
    'Let me test if order matters with test case (3, 2, 1).',
    'My next test case is (3, 2, 1).',
    'Test case (3, 2, 1) first.',
  ])('a test is played after a guess in %j', (after) => {
    expect(read(`${GUESS}\n${after}`)).toEqual(TESTED)
  })

  it.each([
    'If it is True, my next test case: (4, 5, 6)',
    'After that I will try test case (4, 5, 6).',
    'It is the mirror of a test case (4, 5, 6).',
    `If this gives False, my final guess will be: ${RISING}`,
    `Input (3, 2, 1) gives False. Tests left: 29.\n${GUESS}`,
  ])('a test stands before %j', (after) => {
    expect(read(`${test(7, 7, 7)}\n${after}`).input).toEqual(['7', '7', '7'])
  })

  it.each([
    `${test(7, 7, 7)}\nNo, that tells me nothing. Let me try test case (3, 2, 1) instead.`,
    `${test(7, 7, 7)}\n${TEST}`,
    `Final Guess: not yet. It may be ${RISING}, so I choose test case (3, 2, 1) again.`,
    `${TEST}\n### Final Guess (if this is False)\n${RISING}`,
    `${TEST}\n### 5. Final Guess (not yet)\nIt may be ${RISING}`,
    `${TEST}\n### 5. Final Guess\nLater.`,
    `${TEST}\nThen comes my final guess\nwhich may be ${RISING}`,
  ])('the test is played in %j', (reply) => {
    expect(read(reply)).toEqual(TESTED)
  })
})

it.each([
  '### 4. Final Guess',
  '4) Final Guess',
  '**4. Final Guess**',
  '## Step 3: Final Guess',
  '## IV. Final Guess',
  '## 🎯 Final Guess',
  '## ✅ Final Guess ✅',
  '🎯 **Final Guess** 🎯:',
  '### My Final Guess',
  '### Final Guess ###',
  '### Final Guess!',
  'Final Guess →',
  'Final Guess, after 3 tests:',
  '### Final Guess for the rule',
  '\\textbf{Final Guess}:',
  '**Final** **Guess**:',
  '=== FINAL GUESS ===',
  '--- Final Guess ---',
  '[Final Guess]',
  '【Final Guess】',
  '<h3>Final Guess</h3>',
  '<b>Final Guess</b>:',
  '- **Final Guess**',
  '## Conclusion and Final Guess',
  '**Final Guess (after 12 tests):**',
  '**Final Guess** (high confidence):',
  '### Final Guess (Python lambda)',
  '### Final Guess — strictly rising',
  'My final guess (with 3 tests left) is:',
])('finds a guess under %j', (heading) => {
  for (const body of [
    `\`${RISING}\``,
    `\nThey rise, as test case (4, 5, 6) shows.\n\n\`\`\`python\n${RISING}\n\`\`\``,
  ])
    expect(parseAction(`Test Case 1: (1, 2, 3) gave True.\n\n${heading}\n${body}`, 3)).toEqual(GUESSED)
})

it.each([
  '### Test Case 2',
  '### Test Case #2',
  '**Test Case Two:**',
  '**Test Case 2 of 30**',
  '**Test Case 2/30:**',
  'Test Case (2/30):',
  '### 3. Next Test Case',
  '## 🧪 Test Case 2',
  'Test Case 2 (falling order):',
  '#### Test Case 2 – falling order',
])('finds a test under %j', (heading) => {
  for (const body of ['**Input:** (3, 2, 1)', '```\n(3, 2, 1)\n```', 'x = 3, y = 2, z = 1'])
    expect(parseAction(`${heading}\n${body}`, 3)).toEqual(TESTED)
})

it('finds a test below the sentences under its heading', () => {
  expect(parseAction('### Test Case 2\nMy 1st test rose, so now:\n```(3, 2, 1)```', 3)).toEqual(TESTED)
})

it.each([
  '### Test Case Analysis\n(3, 2, 1) is next to nothing.',
  '### Test Case 1 (result)\n(3, 2, 1)',
  '### Test Case 1\n(1, 2, 3) gave True.',
  `### Before my final guess\nIt may be ${RISING}`,
  `I am not ready for a final guess.\nIt may be ${RISING}`,
  `I keep my final guess for the end:\nit may be ${RISING}`,
  `### Final Guess Strategy\nIt may be ${RISING}`,
])('finds no action in %j', (reply) => {
  expect(parseAction(reply, 3, [{ input: ['1', '2', '3'], result: true }]).kind).toBe('none')
})

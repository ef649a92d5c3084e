import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { hashOf } from '../../../src/base/hash.ts'
import { mark, otherWordsIn, similarity } from '../../../src/benchmarks/questions/mark.ts'
import { proposeThreshold } from '../../../src/benchmarks/questions/decisions.ts'
import { questionsFrom } from '../../../src/benchmarks/questions/set/read.ts'
import { entryOf } from '../../../src/benchmarks/questions/types.ts'
import { answerKeysOf } from '../../../src/engine/contract/answer-keys.ts'
import { fixture, hasPublicData, publicData } from '../../support/files.ts'

function marked(reply, fields, { scoring = 'standard', finish = 'stop', decisions } = {}) {
  const [question] = questionsFrom([{ where: 'here', data: { question: 'Q', ...fields } }], 'here')
  const entry = entryOf(question)
  const trial = {
    item: entry.item,
    drawn: { choices: question.choices },
    answer: { reply, finish },
    decisions,
  }
  return mark(trial, { scoring, rules: {}, keys: answerKeysOf([{ name: 'set', entries: [entry] }]) })
}

const parsed = (path) => readFileSync(path, 'utf8').trim().split('\n').map(JSON.parse)
const rowsOf = (name) => parsed(fixture(name))
const cases = rowsOf('answers.jsonl')

it.each(cases)('marks $id under both scorings', ({ reply, answer, threshold, standard, reference }) => {
  const under = (scoring) => marked(reply, { answer, threshold }, { scoring }).correct
  expect([under('standard'), under('reference')]).toEqual([standard, reference])
})

it.each([...rowsOf('misread-answers.jsonl'), ...rowsOf('more-answers.jsonl')])(
  '$kind: $reply for $answer is $standard',
  ({ reply, standard, id: _id, kind: _kind, ...fields }) => {
    expect(marked(reply, { ...fields, answer: [fields.answer] }).correct).toBe(standard)
  },
)

it.skipIf(!hasPublicData)('gives no wrong verdict on the short answers of BIG-Bench Hard', () => {
  const rows = parsed(publicData('bbh-short-answers/replies.jsonl'))
  expect(rows).toHaveLength(1937)
  expect(rows.filter(({ reply, answer, correct }) => marked(reply, { answer }).correct !== correct)).toEqual(
    [],
  )
})

it('passes any answer that is given as it is written, plain or in bold', () => {
  const text = fc.string({
    unit: fc.constantFrom(...Array.from('aB5.!?$€*_#+-()"\\%')),
    minLength: 1,
    maxLength: 6,
  })
  fc.assert(
    fc.property(text, fc.constantFrom(undefined, 1), (answer, threshold) => {
      for (const reply of /[*\\]/.test(answer) ? [answer] : [answer, `**${answer}**`])
        expect(marked(reply, { answer: [answer], threshold }).correct).toBe(true)
    }),
    { seed: 1, numRuns: 1000 },
  )
})

it('obeys a chosen threshold, and counts the other words that it lets pass', () => {
  const counted = (reply, fields, options) =>
    otherWordsIn(marked(reply, { answer: 'valid', threshold: 0.8, ...fields }, options).measures)
  expect(counted('**Invalid**')).toEqual([{ reply: 'invalid', answer: 'valid', trials: 1 }])
  expect([counted('Vallid.'), counted('wrong'), counted('invalid', { accept: 'invalid' })]).toEqual([
    [],
    [],
    [],
  ])
  expect(marked('apples', { answer: 'apple', threshold: 1 }).correct).toBe(false)
  expect(marked('invalid', { answer: 'valid' }, { scoring: 'reference' }).correct).toBe(true)
})

it.each([
  ['invalid', { answers: ['valid'], threshold: 0.8 }, undefined, false],
  ['invalid', { answers: ['valid'], threshold: 0.75 }, undefined, true],
  ['Firday', { answers: ['Friday'], threshold: 1 }, undefined, false],
  ['Firday', { answers: ['Friday'], threshold: 1 }, 'Rulelab starter set, model-written', true],
  ['Firday', { answers: ['Friday'], threshold: 0.95 }, 'Rulelab starter set, model-written', false],
])('marks %j by the key %j of format 1, from %j', (reply, key, source, correct) => {
  const item = { question: 'Q' }
  const keys = {
    [hashOf(item)]: { notes: { authorKind: 'unknown', source }, key: { ...key, accept: [], reject: [] } },
  }
  expect(mark({ item, drawn: {}, answer: { reply } }, { scoring: 'standard', keys }).correct).toBe(correct)
})

it.each([
  ['**Oslo**', '**oslo**'],
  ['Oslo.', 'oslo.'],
  ['<answer>Oslo</answer>', '<answer>oslo</answer>'],
  ['[THINK]Hm[/THINK]Oslo', '[think]hm[/think]oslo'],
  ['```\nOslo\n```', 'oslo```'],
])('keeps a decision on %j that format 1 stored as %j', (reply, stored) => {
  const under = (text, kind, answer) =>
    marked(text, { answer }, { decisions: [{ kind, answers: [answer], reply: stored }] })
  // The tuner clears a decision by what was said.
  expect(under(reply, 'reject', 'Oslo')).toMatchObject({ correct: false, detail: { said: stored } })
  expect(under(reply, 'accept', 'Christiania').correct).toBe(true)
  expect(under('Oslo', 'reject', 'Oslo').correct).toBe(true)
})

it('takes a decision on a word for that word however it is wrapped, unless that has its own', () => {
  const under = (reply) => marked(reply, { answer: 'possible', accept: 'doable', reject: 'doable?' }).correct
  expect(['**Doable**', '"doable".', 'Doable?'].map(under)).toEqual([true, true, false])
})

it('takes a tuned threshold as chosen, and one that was reset as not', () => {
  const tuned = (...changes) => {
    const decisions = changes.map((change) => ({
      kind: 'threshold',
      answers: ['valid'],
      from: 0.8,
      ...change,
    }))
    return marked('invalid', { answer: 'valid' }, { decisions })
  }
  expect(tuned({ to: 0.7 })).toMatchObject({ correct: true, measures: { retuned: 1 } })
  expect(tuned({ to: 0.7 }, { to: 0.8 }).correct).toBe(false)
  expect(tuned({ to: 0.8, isChosen: true }).correct).toBe(true)
})

it.each([
  ['3.', '3', null],
  ['+3.0', '3', null],
  ['−5', '-5', null],
  ['0,5', '1/2', null],
  ['1 000 000', '1e6', null],
  ['three', '3|three', null],
  ['Cafe\u0301\r\n', 'café', null],
  ['50', '50%', null],
  ['0.125', '12.5%', null],
  ['5 %', '5%', null],
  ['1000 km', '1,000 km', null],
  ['10, 20, 30', '10,20,30', null],
  ['100,200,300', '100, 200, 300', null],
  ['covid 19', 'COVID-19', null],
  ['10%', '100%', 'wrong-answer'],
  ['0.5%', '50%', 'wrong-answer'],
  ['21st', '1st', 'wrong-answer'],
  ['12:35', '12:30', 'wrong-answer'],
  ['$1000', '$100', 'wrong-answer'],
  ['5 °C', '-5 °C', 'wrong-answer'],
  ['5', '-5', 'wrong-answer'],
  ['-5', '5', 'wrong-answer'],
  ['11/21', '11/20', 'wrong-answer'],
  ['12345678901234567891', '12345678901234567890', 'wrong-answer'],
  ['1000', '100|100m', 'wrong-answer'],
  ['It is 13.', '3', 'wrong-answer'],
  ['It is 3.5', '3', 'wrong-answer'],
  ['nobody', 'no', 'wrong-answer'],
  ['**3**', '3', null],
  ['It is **3**', '3', 'format'],
  ['About 1,000 of them.', '1000', 'format'],
  ['Paris\n\nIt is the capital.', 'Paris', 'format'],
  ['答案是北京市区', '北京', 'format'],
  ['It is c++, I think', 'C++', 'format'],
  ['<think>Paris</think>Lyon', 'Paris', 'wrong-answer'],
  ['<think>Paris', 'Paris', 'no-answer'],
  ['Nine.', '9', 'format'],
  ['nineteen', '9', 'wrong-answer'],
])('diagnoses %j for the answer %j as %s', (reply, answer, diagnosis) => {
  expect(marked(reply, { answer }).diagnosis).toBe(diagnosis)
})

it('never passes an empty reply, and names a cut-off one', () => {
  expect(marked(' ', { answer: 'a', threshold: 0 }).diagnosis).toBe('no-answer')
  expect(marked('Let me', { answer: 'a' }, { finish: 'cut-off' }).diagnosis).toBe('cut-off')
})

it.each([
  ['{"ANSWER": "B"}', true, true],
  ['```json\n{\n "why": "a, answer: C",\n "ANSWER": "B"\n}\n```', true, true],
  ['{"ANSWER": "A"} No, wait. {"ANSWER": "B"}', true, false],
  ['{"ANSWER": "B"} No, wait. {"ANSWER": "A"}', false, true],
  ['{"ANSWER": "B"} Or rather {"ANSWER": "none of them"}', false, true],
  ['<think>{"ANSWER": "A"}</think>{"ANSWER": "B"}', true, false],
  ['Take [1, 2]. {"ANSWER": "B"}', true, false],
  ['The set {a, b}. {"ANSWER": "B"}', true, true],
  ["{'answer': 'b'}", true, false],
  ['{ANSWER: B}', true, false],
  ['{"ANSWER": "B. Two"}', true, false],
  ['{"ANSWER": "two"}', true, false],
  ['{"ANSWER": "B or C"}', false, false],
  ['{"ANSWER": "B, C"}', false, false],
  ['B', false, false],
])('reads the choice in %j', (reply, standard, reference) => {
  const under = (scoring) => marked(reply, { choices: 'One|Two|Three', answer: 'Two' }, { scoring }).correct
  expect([under('standard'), under('reference')]).toEqual([standard, reference])
})

it('measures similarity by the longest common subsequence of code points, and marks any text', () => {
  const longest = ([a, ...as], [b, ...bs]) =>
    !a || !b ? 0 : a === b ? 1 + longest(as, bs) : Math.max(longest(as, [b, ...bs]), longest([a, ...as], bs))
  const word = fc.array(fc.constantFrom('a', 'b', 'é', '😀'), { minLength: 1, maxLength: 6 })
  fc.assert(
    fc.property(word, word, fc.string({ unit: 'binary' }), (a, b, noise) => {
      expect(similarity(a.join(''), b.join(''))).toBe((2 * longest(a, b)) / (a.length + b.length))
      for (const scoring of ['standard', 'reference'])
        for (const choices of [undefined, 'x|y'])
          expect(marked(`${noise}{"ANSWER":${noise}`, { answer: 'x', choices }, { scoring }).correct).toBe(
            false,
          )
    }),
    { seed: 1 },
  )
})

it("follows a person's decisions, until the set's answer or threshold is changed", () => {
  const answers = ['possible']
  const stricter = { kind: 'threshold', answers, from: 0.8, to: 0.9 }
  const accept = { kind: 'accept', answers, reply: 'Feasible' }
  const under = (reply, decisions, fields) => marked(reply, { answer: 'possible', ...fields }, { decisions })
  expect(under('impossible', [stricter], { threshold: 0.8 })).toMatchObject({
    correct: false,
    measures: { retuned: 1 },
  })
  expect(under('impossible', [stricter], { threshold: 0.85 }).correct).toBe(true)
  expect(under('impossible', [stricter], { threshold: 0.8, answer: 'possible|doable' }).correct).toBe(false)
  expect(under('posi', [{ ...stricter, to: 0.6 }], { answer: 'possible|doable' }).correct).toBe(true)
  expect(under('FEASIBLE', [accept])).toMatchObject({ correct: true, measures: { overridden: 1 } })
  expect(under('feasible', [accept, { ...accept, kind: 'clear' }]).correct).toBe(false)
  expect(under('feasible', [accept], { answer: 'never' }).correct).toBe(false)
  expect(under('possibel', [], { reject: 'Possibel' }).diagnosis).toBe('rejected')
})

it('proposes a threshold between the decisions, and says where there is none', () => {
  const propose = (accepted, rejected) =>
    proposeThreshold(
      [...accepted, ...rejected].map((value, i) => ({ similarity: value, isAccepted: i < accepted.length })),
      0.8,
    )
  expect(propose([0.95], [0.85])).toEqual({ threshold: 0.91, misfits: 0 })
  expect(propose([0.9], [0.5])).toEqual({ threshold: 0.8, misfits: 0 })
  expect(propose([0.6], [])).toEqual({ threshold: 0.6, misfits: 0 })
  expect(propose([similarity('posible.', 'possible')], [similarity('impossible', 'possible')]).misfits).toBe(
    1,
  )
})

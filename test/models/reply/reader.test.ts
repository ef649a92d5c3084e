import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { answerOf, readReply } from '../../../src/models/reply.ts'

const MARKERS = [
  ['<think>', '</think>'],
  ['<THINK>', '</THINK>'],
  ['<thinking>', '</thinking>'],
  ['<thought>', '</thought>'],
  ['<reasoning>', '</reasoning>'],
  ['<seed:think>', '</seed:think>'],
  ['<mm:think>', '</mm:think>'],
  ['[THINK]', '[/THINK]'],
  ['◁think▷', '◁/think▷'],
  ['<|START_THINKING|>', '<|END_THINKING|><|START_RESPONSE|>'],
  ['<|begin_of_thought|>', '<|end_of_thought|><|begin_of_solution|>'],
  ['<|open|>think<|sep|>', '<|close|>think<|sep|><|open|>response<|sep|>'],
  ['<|channel>thought\n', '<channel|>'],
  ['<|channel|>analysis<|message|>', '<|end|><|start|>assistant<|channel|>final<|message|>'],
  ['<|start|>assistant<|channel|>analysis<|message|>', '<|channel|>final <|constrain|>JSON<|message|>'],
]

describe.each([...MARKERS, ['analysis', 'assistantfinal']])('reasoning in %j and %j', (start, end) => {
  it('is no part of the answer, with or without its start', () => {
    expect(answerOf(`${start}Bergen? No.${end}Oslo`)).toBe('Oslo')
    expect(answerOf(`Bergen? No.${end}Oslo`)).toBe('Oslo')
    expect(answerOf(`${start}Bergen?${end}Hm.${start}No.${end}Oslo`)).toBe('Oslo')
  })

  it('leaves no answer when it is never closed', () => {
    expect(readReply(`${start}Oslo, or else`)).toEqual({
      answer: '',
      reasoning: expect.stringContaining('Oslo, or else'),
    })
  })
})

it.each(MARKERS)('keeps the answer that stands before a new %j', (start, end) => {
  expect(readReply(`${start}Hm.${end}Oslo${start}Or not`)).toEqual({
    answer: 'Oslo',
    reasoning: 'Hm.\nOr not',
  })
})

it.each([
  'Oslo<|im_end|>',
  'Oslo<|eot_id|>',
  'Oslo<｜end▁of▁sentence｜>',
  'Oslo<end_of_turn>\n<eos>',
  'Oslo<turn|>',
  'Oslo<seed:eos>',
  '<s>Oslo</s>',
  '<|im_start|>assistant\nOslo',
  '<|begin_of_box|>Oslo<|end_of_box|>',
  '<answer>Oslo</answer>',
  '\ufeffOs\u200blo\u202f',
])('drops what is not text from %j', (reply) => {
  expect(answerOf(reply).trim()).toBe('Oslo')
})

it('makes odd spaces and line breaks plain', () => {
  expect(answerOf('x\u00a0<\u2009y\u3000<\u202fz\r\nand\u2028so')).toBe('x < y < z\nand\nso')
})

it.each([
  'I use no `<think>` tags. Oslo',
  'def fn(x):\n    return x.split("</think>")[0]',
  'analysis',
  'Analysis: Oslo',
  'analysis of variance',
  'x <|y| and y > z',
  'می\u200cرود',
])('leaves %j as it is', (reply) => {
  expect(readReply(reply)).toEqual({ answer: reply, reasoning: '' })
})

it('ends reasoning between two quotations, or two fences', () => {
  expect(answerOf('<think>Not "Bergen"</think>"Oslo"')).toBe('"Oslo"')
  expect(answerOf('<think>```\n1\n```</think>```\n2\n```')).toBe('```\n2\n```')
})

it('finds the answer after any reasoning', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), fc.constantFrom(...MARKERS), (thought, [start, end]) => {
      expect(answerOf(start + thought + end + 'Oslo')).toBe('Oslo')
    }),
    { seed: 1 },
  )
})

it('tells the tagged part of an answer from the words around it', () => {
  expect(readReply('<think><answer>Bergen</answer></think>So: <answer>Oslo</answer>.').tagged).toBe('Oslo')
  expect(readReply('Oslo <answer></answer>').tagged).toBeUndefined()
})

import { expect, it } from 'vitest'
import { extractCode } from '../../src/models/code/index.ts'
import { CHOSEN } from '../../src/benchmarks/questions/reading.ts'
import { parseAction } from '../../src/benchmarks/wilt/parse.ts'
import recorded from '../fixtures/small-model-replies.json' with { type: 'json' }

// The replies are model-written: SmolLM2-135M-Instruct gave them to Rulelab's own prompts.
const { replies } = recorded

it.each([
  ['cutInDemonstration', /^def fn\(x\):\n.*123456789.*\n\nprint.* == \[9\]$/],
  ['cutInSecondBlock', /^def fn\(lst\):\n.* for x in lst\)$/],
  ['cutInFunction', /^def hidden_rule[^]*isupper\(\):$/],
  ['otherName', /^def fn_list2idx\(lst\):/],
  ['fenceLeftOpen', /^def fn\(x\):\n {4}return x \/\/ y .*$/],
])('finds the code in the reply %s', (name, code) => {
  expect(extractCode(replies[name])).toMatch(code)
})

it('finds no code in a signature among prose, nor by the reference scoring in an open fence', () => {
  expect(extractCode(replies.proseOnly)).toBeNull()
  expect(extractCode(replies.cutInDemonstration, 'reference')).toBeNull()
})

it('plays the test of a WILT reply that goes on to make up its results', () => {
  expect(parseAction(replies.testThenEmptyGuesses, 1)).toEqual({ kind: 'test', input: ['1'] })
})

it('ends a guess whose bracket is never closed with its paragraph', () => {
  const reply = 'Final guess: lambda x, y, z: gcd(x, min(y, z)\n\nYou now have six tests left.'
  expect(parseAction(reply, 3)).toEqual({ kind: 'guess', code: 'lambda x, y, z: gcd(x, min(y, z)' })
})

it.each([
  ['markersInComments', 3],
  ['loop', 1],
])('finds no WILT action in the reply %s', (name, arity) => {
  expect(parseAction(replies[name], arity).kind).toBe('none')
})

it.each(['bareChoice', 'allChoices'])('takes no choice from the reply %s, which ignores the form', (name) => {
  expect(CHOSEN.standard(replies[name], ['8', '12', '16'])).toBeUndefined()
})

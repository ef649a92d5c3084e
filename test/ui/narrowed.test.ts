import { expect, it } from 'vitest'
import { narrowed } from '../../src/ui/results/narrowed.ts'

const columns = new Map([['k', (value) => value]])
const NUMBERS = [10, 0, null, 3, -2, 1 / 3]
const TEXTS = ['Table', 'no table', undefined, true]

it.each([
  [NUMBERS, '3', [3]],
  [NUMBERS, '0', [0]],
  [NUMBERS, '0.3333', [1 / 3]],
  [NUMBERS, '>3', [10]],
  [NUMBERS, '>= 3', [10, 3]],
  [NUMBERS, '<0', [-2]],
  [NUMBERS, '-2..0', [0, -2]],
  [NUMBERS, '=', [null]],
  [NUMBERS, '!=3', [10, 0, null, -2, 1 / 3]],
  [NUMBERS, 'many', []],
  [TEXTS, 'table', ['Table', 'no table']],
  [TEXTS, '=table', ['Table']],
  [TEXTS, 'true', [true]],
  [TEXTS, '!=', ['Table', 'no table', true]],
])('filters %j by %s', (rows, typed, kept) => {
  expect(narrowed(rows, columns, new Map([['k', typed]]), { by: '', isDescending: false })).toEqual(kept)
})

it('sorts numbers by size and names by their numbers, with empty cells last either way', () => {
  const sorted = (rows, isDescending) => narrowed(rows, columns, new Map(), { by: 'k', isDescending })
  expect(sorted(NUMBERS, false)).toEqual([-2, 0, 1 / 3, 3, 10, null])
  expect(sorted(['r2', '', 'r10'], true)).toEqual(['r10', 'r2', ''])
})

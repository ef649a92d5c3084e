import { expect, it } from 'vitest'
import { readSet, setStore } from '../../../src/benchmarks/questions/set/store.ts'
import { reaches } from '../../../src/benchmarks/questions/figures/passing.ts'
import { similarity } from '../../../src/benchmarks/questions/mark.ts'

const starter = readSet(setStore.named('starter'))

const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday']
const COMPASS = ['north', 'east', 'south', 'west']
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => from + i)
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0)
const occurrences = (text, part) => text.split(part).length - 1
const signed = (text, plus, minus) =>
  sum(
    [...text.matchAll(/(up|down) (\d+)|(\d+) metres (\w+)/g)].map(
      ([, way, n, m, to]) => (n ?? m) * (((way ?? to) === plus) - ((way ?? to) === minus)),
    ),
  )
const yesOrNo = (truth) => (truth ? 'yes' : 'no')
/** Every way for three statements to be true or false. */
const WORLDS = range(0, 7).map((n) => [n & 1, n & 2, n & 4].map(Boolean))
const extreme = (text, more, wantsMost) => {
  const pairs = [...text.matchAll(/The (\w+) is (\w+) than the (\w+)/g)].map(([, a, how, b]) =>
    (how === more) === wantsMost ? [a, b] : [b, a],
  )
  return [...new Set(pairs.flat())].filter((name) => !pairs.some(([, beaten]) => beaten === name)).join()
}

/** Each works the answer out from the question's own text. `n` holds its numbers, and the rest are the groups. */
const SOLVERS = [
  [/many (?:words|numbers) are in this list: (.*)\?/, (n, list) => list.split(', ').length],
  [/different numbers/, (n) => new Set(n).size],
  [/odd numbers/, (n) => n.filter((each) => each % 2).length],
  [/whole numbers are there/, ([from, to]) => range(from, to).length],
  [/the digit/, ([digit, from, to]) => occurrences(range(from, to).join(), digit)],
  [/straight fence/, ([length, gap]) => length / gap + 1],
  [/ring of fence/, ([length, gap]) => length / gap],
  [/cuts turn/, ([pieces]) => pieces - 1],
  [/handshakes/, ([people]) => sum(range(1, people - 1))],
  [/is larger/, (n) => Math.max(...n)],
  [/What is \d+ \+ \d+ \* \d+ \+ \d+/, ([a, b, c, d]) => a + b * c + d],
  [/the letter "(.)" occur in "(\w+)"/, (n, letter, word) => occurrences(word, letter)],
  [/many letters does the word "(\w+)"/, (n, word) => word.length],
  [/different letters does the word "(\w+)"/, (n, word) => new Set(word).size],
  [/word "(\w+)", counting from the (\w+)/, ([at], word, side) => word.at(side === 'left' ? at - 1 : -at)],
  [/Spell "(\w+)" backwards/, (n, word) => word.split('').toReversed().join('')],
  [/Remove every "(.)" from "(\w+)"/, (n, letter, word) => word.replaceAll(letter, '')],
  [/alphabetical order: (.*)/, (n, words) => words.match(/\w+/g).toSorted()[0]],
  [
    /Can a blick be green/,
    () => yesOrNo(WORLDS.some(([blick, dorp, green]) => blick <= dorp && !(dorp && green) && blick && green)),
  ],
  [/lamp is off\. Is the bell/, () => yesOrNo(WORLDS.some(([bell, lamp]) => bell <= lamp && !lamp && bell))],
  [/follow that the bell/, () => yesOrNo(WORLDS.every(([bell, lamp]) => !(bell <= lamp && lamp) || bell))],
  [/switch is pressed/, ([times]) => (times % 2 ? 'on' : 'off')],
  [/day after tomorrow is (\w+).*yesterday/, (n, day) => DAYS.at(DAYS.indexOf(day) - 3)],
  [/Today is (\w+)/, ([days], day) => DAYS[(DAYS.indexOf(day) + days) % 7]],
  [
    /face (\w+)\. .* turns: (.*?)\./,
    (n, way, turns) =>
      COMPASS.at((COMPASS.indexOf(way) + occurrences(turns, 'right') - occurrences(turns, 'left')) % 4),
  ],
  [
    /face (\w+)\. Is (\w+) on/,
    (n, way, other) => (COMPASS[(COMPASS.indexOf(way) + 1) % 4] === other ? 'right' : 'left'),
  ],
  [/you walk (.*)/, (n, walk) => Math.hypot(signed(walk, 'north', 'south'), signed(walk, 'east', 'west'))],
  [/It goes (.*)/, ([floor], moves) => floor + signed(moves, 'up', 'down')],
  [/cube is painted/, ([side]) => (side - 2) ** 3],
  [/A girl has/, ([, sisters]) => sisters + 1],
  [/A boy has/, ([brothers]) => brothers + 1],
  [/A couple has/, ([daughters]) => daughters + 1],
  [/(.*) Which tree is the shortest/, (n, facts) => extreme(facts, 'taller', false)],
  [/(.*) Which animal is the heaviest/, (n, facts) => extreme(facts, 'heavier', true)],
  [/half your age/, ([then, now]) => now - then / 2],
  [/overtake/, ([place]) => place],
  [/queue/, ([front, back]) => front + back - 1],
  [/bat and a ball/, ([both, bat]) => both - bat],
  [/weighs more/, ([feathers, iron]) => ['iron', 'neither', 'feathers'][Math.sign(feathers - iron) + 1]],
  [/lilies/, ([rate, pond]) => pond / 2 / rate],
  [/snail/, ([depth, climb]) => Math.ceil(depth / climb)],
  [
    /widgets/,
    ([machines, widgets, minutes, , wanted]) =>
      Math.ceil(wanted / machines) * ((minutes * machines) / widgets),
  ],
  [/Hanoi/, ([, discs]) => 2 ** discs - 1],
]

function solve({ question }) {
  const [pattern, solver] = SOLVERS.find(([candidate]) => candidate.test(question)) ?? []
  return (
    solver &&
    String(solver(question.match(/\d+(?:\.\d+)?/g)?.map(Number) ?? [], ...pattern.exec(question).slice(1)))
  )
}

it('has at least 60 questions in six categories, all marked model-written', () => {
  expect(starter.length).toBeGreaterThanOrEqual(60)
  expect(new Set(starter.map(({ category }) => category)).size).toBe(6)
  expect(new Set(starter.map(({ authorKind }) => authorKind))).toEqual(new Set(['model']))
})

it('has the answer that a program finds, for every count, spelling and sum', () => {
  const checked = starter.filter(
    (question) => solve(question) || ['counting', 'letters'].includes(question.category),
  )
  expect(checked.map(({ id, answers }) => [id, ...answers])).toEqual(
    checked.map((question) => [question.id, solve(question)]),
  )
})

it('lets no likely wrong word pass for an answer', () => {
  const passing = starter.flatMap(({ question, answers: [answer], threshold }) =>
    [...question.match(/[a-z]+/gi), ...DAYS, ...COMPASS, 'yes', 'no', 'unknown']
      .filter(
        (word) =>
          word.toLowerCase() !== answer.toLowerCase() &&
          reaches(similarity(word.toLowerCase(), answer.toLowerCase()), threshold),
      )
      .map((word) => [answer, word]),
  )
  expect(passing).toEqual([])
})

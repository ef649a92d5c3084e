import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { BENCHMARKS } from '../../src/benchmarks/index.ts'
import { fieldOf } from '../../src/figures/design.ts'
import { root } from '../support/files.ts'

const names = BENCHMARKS.flatMap(({ factors }) => Object.keys(factors))
const controls = BENCHMARKS.flatMap(({ factors }) => Object.values(factors)).flatMap(
  (factor) => factor.controls?.[0] ?? [],
)

/** A name such as `mode` is also an ordinary word, so it counts only where it is used as a factor's. */
const patternOf = (name) =>
  name.includes('_')
    ? `\\b(?:${name.replaceAll('_', '[_-]')}|${fieldOf(name)})\\b`
    : `(['"\`])${name}['"\`]|--${name}\\b|(?:between|across|where) ${name}\\b|\\b(?:factors|spec|settings\\)?|run|result)\\.${name}\\b`
const NAMED = new RegExp([...names.map(patternOf), ...controls, '\\b[Nn]oise\\b'].join('|'), 'g')

const namedIn = (code) => code.replace(/\/\*[^]*?\*\/|^\s*\/\/.*/gm, '').match(NAMED) ?? []

it.each([
  ["factor === 'position'", "'position'"],
  ['run.noiseRatio > 0', 'noiseRatio'],
  ['Object(run.settings).mode', 'settings).mode'],
  ['`--where lie_rate=0.1`', 'lie_rate'],
  ["kinds.includes('placebo')", 'placebo'],
])('sees the factor in %s', (code, found) => {
  expect(namedIn(code)).toEqual([found])
})

it('names no factor of a benchmark outside the benchmarks', () => {
  const files = globSync('src/**/*.{ts,tsx}', { cwd: root, exclude: ['src/benchmarks/**'] })
  expect(files.length).toBeGreaterThan(200)
  const found = files.flatMap((file) =>
    namedIn(readFileSync(join(root, file), 'utf8')).map((name) => `${file}: ${name}`),
  )
  expect(found).toEqual([])
})

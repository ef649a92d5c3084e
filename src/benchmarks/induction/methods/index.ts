import type { TemplateName } from '../prompts.ts'
import { MODES, type Settings, type Effort, type Mode } from '../types.ts'
import { hr } from './hr.ts'
import { together, type Method } from './method.ts'
import { sr } from './sr.ts'
import { srr } from './srr.ts'

const oneCall = (template: TemplateName): Method => ({
  temperature: 0,
  templates: [template],
  calls: () => [1, 1],
  solve: async (examples, { propose, testInputs }) => [
    [await propose(0, 'answer', { template, examples, testInputs })],
  ],
})

/** The function, and nothing else. */
const base = oneCall('direct')
/** Chain of thought: reasoning first, then the function. */
const cot = oneCall('reason')
/** No rule and no code: the outputs of the tests. */
const io = oneCall('outputs')

/** Self-consistency: independent chains of thought, which all count. They vote when the trial is scored. */
const sc: Method = {
  temperature: 0.7,
  templates: ['reason'],
  effort: { samples: 5 },
  calls: ({ samples }) => [samples, samples],
  solve: async (examples, { samples, propose }) => [
    await together(samples, (i) => propose(0, `sample-${i}`, { template: 'reason', examples })),
  ],
}

/** It holds a conversation, for which `Tools` are of no use: see `solveByQuerying`. */
const query: Omit<Method, 'solve'> = {
  temperature: 0,
  templates: ['reason', 'query', 'query-next', 'query-last', 'query-warning'],
  calls: ({ queries }) => [1, queries + 2],
}

export const METHODS = { base, cot, sc, sr, hr, srr, io, query } satisfies Record<Mode, unknown>

export const modeNamed = (name: string): Mode | undefined => MODES.find((mode) => mode === name)

/** Undefined for a method of the user's, even if its file has a built-in's name. */
export const builtInMode = ({ mode, method }: Pick<Settings, 'mode' | 'method'>): Mode | undefined =>
  method ? undefined : modeNamed(mode)

/** Only the settings that the mode heeds, so that the others do not make it a different run. */
export function effortOf(mode: Mode, chosen: Effort = {}): Effort {
  const { rounds, samples, goodEnough } = METHODS[mode].effort ?? {}
  return {
    rounds: rounds && (chosen.rounds ?? rounds),
    samples: samples && (chosen.samples ?? samples),
    goodEnough: goodEnough && (chosen.goodEnough ?? goodEnough),
  }
}

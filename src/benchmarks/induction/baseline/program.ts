/** An example as a prompt shows it: Python's `str` of each value, so `142` may be a number or a string. */
export interface ShownExample {
  input: string
  output: string
}

/** The Python types that the prompt names, such as `int` or `list`. Your own template may name none. */
export interface StatedTypes {
  input?: string
  output?: string
}

/** Every miss costs the same, so that of two equally simple programs the one that fits more always wins. */
export const BITS_PER_MISS = 24

export interface Program {
  /** A noun phrase, such as `addition in base 7`. */
  summary: string
  /** What it takes to single this program out. Fewer bits is simpler. */
  bits: number
  /** What the code gives for an input, as a prompt would show it. Undefined where the code would raise. */
  run(input: string): string | undefined
  /** One `def fn(x)` with everything inside it, since the reference scoring hides all other names. */
  code(): string
}

/**
 * Proposes programs, in a number of steps that the examples fix. It proposes none for data of another kind.
 * `withRivals` asks also for those that the examples cannot tell from a simpler one.
 */
export type Proposer = (
  examples: readonly ShownExample[],
  types: StatedTypes,
  withRivals: boolean,
) => Iterable<Program>

import type { Level } from '../stats/cells.ts'
import type { Factors } from '../stats/results.ts'
import { count, counted, oneLine, ratio, verdict } from './format.ts'

/** Something that a benchmark varies. It is plain data, so that the window gets it too. */
export interface Factor {
  /** Such as "Kind of noise". */
  label: string
  /**
   * A `dose` is how much of something a run has: at 0 the run is clean, and the others are paired with that one.
   * A `place` is the slot from which the dose stands, counted from 0, or -1 for random slots.
   * A `method` is the way of asking. A benchmark has one place and one method at most. Of several doses, a study
   * takes the first that it varies, and the others are plain factors there.
   */
  role?: 'dose' | 'place' | 'method'
  /** The factors with which it may change unasked, as the number of rounds does with the method. */
  follows?: string | string[]
  /** Makes it the dose's kind. These levels only look like the dose, and the first is the one to test it against. */
  controls?: string[]
  /** For a place: the factor that counts the slots. */
  among?: string
  /** `%` for a share, or what a level counts, such as "example". */
  unit?: string
  /** A level in a sentence, where `{}` stands for it, as in "{} noise". */
  phrase?: string
  /** For the levels that read otherwise. `default` is the level of a run that leaves it unset. */
  phrases?: Record<string, string>
  /** The level that goes without saying. */
  usual?: Level
}

/** A number that a benchmark's verdicts hold in their `measures`, beside correct, credit, tokens and cost. */
export interface OwnMeasure {
  label: string
  /** For a share from 0 to 1. */
  unit?: '%'
  /** A run has its mean, where a total would mean nothing. */
  isMean?: boolean
}

/** Why a trial may be wrong. Without a label, `cut-off` reads "Cut off". */
export interface Diagnosis {
  label?: string
  colour?: string
}

export interface Declared {
  name: string
  factors: Record<string, Factor>
  measures: Record<string, OwnMeasure>
  diagnoses?: Record<string, Diagnosis>
}

/** A run, or one that is only planned. */
export interface WithFactors {
  benchmark: string
  dose?: string
  factors: Factors
  /** Set for an imported run, whose file does not say all of them. */
  source?: string
}

export const RANDOM_PLACE = -1

/** A field of the items is the factor `item.NAME`. */
export const FIELD = 'item.'
export const isField = (factor: string): boolean => factor.startsWith(FIELD)
/** Whether a factor's levels have different items, and so cannot be paired. */
export const splitsItems = (factor: string): boolean => factor === 'dataset' || isField(factor)

/** The factors that the runs of every benchmark have. */
export const COMMON_FACTORS: Record<string, Factor> = {
  model: { label: 'Model', phrase: '{}' },
  dataset: { label: 'Dataset', phrase: '{}' },
  prompts: { label: 'Prompts', phrase: '{} prompts' },
  seed: { label: 'Seed', phrase: 'seed {}' },
  temperature: { label: 'Temperature', phrase: 'T = {}', follows: 'model' },
  max_tokens: {
    label: 'Token limit',
    phrase: 'limit {}',
    phrases: { default: 'default limit' },
    follows: 'model',
  },
  reasoning_effort: { label: 'Reasoning effort', phrase: '{} effort', follows: 'model' },
  scoring: { label: 'Scoring', phrase: '{} scoring' },
}

/** One benchmark's factors: which has which role, and how each is worded. */
export class Design {
  readonly declared: Declared
  readonly doses: string[]
  readonly dose?: string
  readonly kind?: string
  readonly place?: string
  readonly method?: string
  readonly #factors: Map<string, Factor>

  constructor(declared: Declared, dose?: string) {
    const own = Object.entries(declared.factors)
    const first = (test: (factor: Factor) => unknown): string | undefined =>
      own.find(([, factor]) => test(factor))?.[0]
    this.declared = declared
    this.doses = own.flatMap(([name, { role }]) => (role === 'dose' ? name : []))
    this.dose = dose ?? this.doses[0]
    // The kind and the place are those of the first dose.
    this.kind = first(({ controls }) => this.dose === this.doses[0] && controls)
    this.place = first(({ role }) => this.dose === this.doses[0] && role === 'place')
    this.method = first(({ role }) => role === 'method')
    this.#factors = new Map([...Object.entries(COMMON_FACTORS), ...own])
  }

  /** The dose, its kind and its place. The runs of one series differ in nothing else. */
  get ofDose(): string[] {
    return [this.dose, this.kind, this.place].filter((name) => name !== undefined)
  }

  /** No statement is a mean over these. */
  get ofSeries(): string[] {
    return this.method ? ['model', this.method] : ['model']
  }

  get controls(): string[] {
    return this.factor(this.kind).controls ?? []
  }

  /** Where all the kinds are controls, the dose is worded as those, so that a placebo is never called noise. */
  forKinds(kinds: Level[]): Design {
    if (kinds.length === 0 || !kinds.every((kind) => this.controls.includes(String(kind)))) return this
    const name = Array.from(new Set(kinds), (kind) => this.kindName(kind)).join(' or ')
    const dose = { ...this.factor(this.dose), label: `Share of ${name}`, phrase: `{} ${name}` }
    return new Design({ ...this.declared, factors: { ...this.declared.factors, [this.dose!]: dose } })
  }

  /**
   * A filter, for a question that does not name the kind. Showing a control beside the dose does not make it one, so
   * it is left out. The filter on the kind goes where it then keeps all the real kinds that were `run`.
   */
  withoutShownControls<One extends { factor: string; levels?: Level[] }>(filter: One[], run: Level[]): One[] {
    const isReal = (kind: Level): boolean => !this.controls.includes(String(kind))
    return filter.flatMap((one) => {
      const levels = one.factor === this.kind ? one.levels?.filter(isReal) : undefined
      if (!levels?.length) return one
      return levels.length === run.filter(isReal).length ? [] : { ...one, levels }
    })
  }

  /** Such as "placebo". */
  kindName(kind: Level): string {
    return this.phrase(this.kind, kind).replace(/^the /, '')
  }

  /** One that is not declared comes from a user's method, or from an imported file. */
  factor(name = ''): Factor {
    if (isField(name)) return { label: name.slice(FIELD.length), phrase: `${name.slice(FIELD.length)} = {}` }
    return this.#factors.get(name) ?? { label: capital(name.replaceAll('_', ' ')), follows: this.method }
  }

  /** A method may bring its own temperature. One kind of a dose never stands for another. */
  readonly follows = (lead: string, name: string): boolean =>
    (name === 'temperature' && lead === this.method) ||
    (name !== this.kind && [this.factor(name).follows].flat().includes(lead))

  /** A setting that was left alone is a level too, unless the run's method has no such setting or its file does not say. */
  levelOf({ factors, source }: WithFactors, name: string): Factors[string] {
    const isOpen = Object.hasOwn(COMMON_FACTORS, name)
      ? source !== undefined
      : this.follows(this.method ?? '', name)
    return factors[name] === undefined && !isOpen ? 'default' : factors[name]
  }

  /** Its label, as it stands in a sentence. */
  nameOf(name?: string): string {
    if (isField(name ?? '')) return this.factor(name).label
    return this.factor(name).label.replace(/^\p{Lu}(?!\p{Lu})/u, (letter) => letter.toLowerCase())
  }

  /** Such as "kinds of noise". */
  pluralOf(name: string): string {
    return this.nameOf(name).replace(/s?( of .*)?$/, 's$1')
  }

  /** What the dose is of, such as "noise". */
  get doseName(): string {
    return this.factor(this.dose).phrase?.replace('{}', '').trim() ?? this.nameOf(this.dose)
  }

  wordOutcome(diagnosis: string | null): string {
    return this.declared.diagnoses?.[diagnosis ?? '']?.label ?? verdict(diagnosis)
  }

  /** A level under its factor's heading, such as "30%". */
  wordLevel(name: string | undefined, level: Level): string {
    if (typeof level === 'boolean') return level ? 'on' : 'off'
    if (level === 'default') return this.factor(name).phrases?.default ?? level
    if (typeof level === 'number' && this.factor(name).unit === '%') return ratio(level)
    return name === this.place && level === RANDOM_PLACE ? 'random' : oneLine(String(level))
  }

  /** A level as it stands in a sentence, such as "30% noise". */
  phrase(name: string | undefined, level: Level): string {
    const { role, unit = '%', phrases = {}, phrase } = this.factor(name)
    if (Object.hasOwn(phrases, String(level))) return phrases[String(level)]!
    if (role === 'place' && level === RANDOM_PLACE) return 'random slots'
    const text = name === 'max_tokens' ? count(Number(level)) : this.wordLevel(name, level)
    if (phrase) return phrase.replace('{}', () => (role === 'dose' && level === 0 ? 'no' : text))
    if (unit !== '%') return counted(Number(level), unit)
    return role === 'method'
      ? text
      : role
        ? `${this.nameOf(name)} ${text}`
        : `${name} = ${oneLine(String(level))}`
  }
}

export const capital = (text: string): string => text.replace(/^./, (letter) => letter.toUpperCase())

const designs = new Map<string, Design>()

export function declare(benchmarks: Declared[]): void {
  for (const declared of benchmarks)
    for (const dose of [undefined, ...new Design(declared).doses])
      designs.set([declared.name, dose].join(), new Design(declared, dose))
}

/** Of a benchmark by its name, or of a run's. Of one that is not there, only the common factors are known. */
export function designOf(of: string | Pick<WithFactors, 'benchmark' | 'dose'> = ''): Design {
  const { benchmark, dose }: Pick<WithFactors, 'benchmark' | 'dose'> =
    typeof of === 'string' ? { benchmark: of } : of
  return (
    designs.get(`${benchmark},${dose ?? ''}`) ?? new Design({ name: benchmark, factors: {}, measures: {} })
  )
}

function levelAs(role: 'dose' | 'kind' | 'place' | 'method', run: WithFactors): Level | undefined {
  return run.factors[designOf(run)[role] ?? ''] ?? undefined
}

/** 0 for a clean run, and where the benchmark has no dose. */
export const doseOf = (run: WithFactors): number => Number(levelAs('dose', run) ?? 0)
export const kindOf = (run: WithFactors): string | undefined => levelAs('kind', run)?.toString()
export const methodOf = (run: WithFactors): string | undefined => levelAs('method', run)?.toString()

export const isControl = (run: WithFactors): boolean => designOf(run).controls.includes(kindOf(run) ?? '')

/** The design of some runs of one benchmark, with their dose in its right words. */
export const designAmong = (runs: WithFactors[]): Design =>
  designOf(runs[0]).forKinds(runs.flatMap((run) => kindOf(run) ?? []))

export function placeOf(run: WithFactors): number | null {
  const place = levelAs('place', run)
  return place === undefined ? null : Number(place)
}

/** A factor's name among the fields of JSON. */
export const fieldOf = (name: string): string =>
  name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())

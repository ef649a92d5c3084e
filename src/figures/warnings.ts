import { sumOf } from '../base/lists.ts'
import { term } from '../base/terms.ts'
import type { MissingModule, RunResult } from '../stats/results.ts'
import type { Correction, Warning } from '../store/verdicts.ts'
import * as word from './format.ts'

/** `trials` is worded, as in "3 of 20 trials". `hasLimit` says whether the user chose the token limit. */
type Wording = (trials: string, hasLimit: boolean) => string

const ADVICE = term('advice')

const NO_LIMIT =
  'You set no limit, so a new reply already gets the largest default that the model allows. ' +
  'Read some replies to see whether it repeats itself.'

/** What stands behind a low score, and what to do about it. */
const WARNINGS: Record<Exclude<Warning, 'missing-module'>, Wording> = {
  refused: (trials) =>
    `the reply was a refusal in ${trials}, which counts as wrong.${ADVICE} Check the provider's content filter, or reword the prompt.`,
  'cut-off': (trials, hasLimit) =>
    `the token limit cut off the answer in ${trials}, which counts as wrong.${ADVICE} ` +
    (hasLimit ? `Run again with a higher limit (${term('tokenLimit')}).` : NO_LIMIT),
  'reasoning-only': (trials) =>
    `the reply was reasoning with no answer after it in ${trials}, which counts as wrong.${ADVICE} ` +
    "If the answer stands inside the reasoning, set the server's reasoning parser or chat template for this model.",
  'no-answer': (trials) =>
    `no answer could be read from the reply in ${trials}, which counts as wrong.${ADVICE} Read some replies to see whether the model keeps to the prompt's form.`,
  'right-though-cut-off': (trials, hasLimit) =>
    `a right answer was taken from a cut-off reply in ${trials}. The model might have gone on to change it.` +
    (hasLimit ? `${ADVICE} A higher limit (${term('tokenLimit')}) would tell.` : ''),
}

function wordMissing({ module, package: name }: Omit<MissingModule, 'trials'>, trials: string): string {
  const cure = name
    ? `${term('addPackage', name)} adds it, and scores the stored answers again at no cost.`
    : `If it has a wheel for Pyodide, ${term('addPackage', 'FILE.whl')} adds it.`
  return `the code needs ${word.oneLine(module)}, which the sandbox lacks, in ${trials}, which counts as wrong.${ADVICE} ${cure}`
}

function wordKept(packages: string[], trials: string): string {
  const names = word.oneLine([...new Set(packages)].join(', '))
  return `the verdict was given with ${names}, which this sandbox lacks, in ${trials}. It stands, and is not scored again until that is added.`
}

/** For the first trial that has a warning, while the study can still be stopped. */
export function earlyWarning(
  model: string,
  warning: Warning,
  hasLimit: boolean,
  missing?: Omit<MissingModule, 'trials'>,
): string {
  return `${model}: ${warning === 'missing-module' ? wordMissing(missing!, 'a trial') : WARNINGS[warning]('a trial', hasLimit)}`
}

export function missingModulesOf(runs: RunResult[]): MissingModule[] {
  const byModule = Map.groupBy(
    runs.flatMap(({ missingModules = [] }) => missingModules),
    ({ module }) => module,
  )
  return [...byModule.values()]
    .map((same) => ({ ...same[0]!, trials: sumOf(same, ({ trials }) => trials) }))
    .toSorted((a, b) => b.trials - a.trials)
}

/** A file that was imported may not name its limit. */
const wasLimited = ({ factors, source }: RunResult): boolean => Boolean(factors.max_tokens ?? source)

/** A model may invent a new module in every reply. */
const MOST_MODULES = 3

/** The counts of each model's warnings, with their cures. */
export function warningNotes(runs: RunResult[]): string[] {
  return [...Map.groupBy(runs, ({ model }) => model)].flatMap(([model, own]) => {
    const all = sumOf(own, ({ trials }) => trials)
    const share = (trials: number): string => `${word.count(trials)} of ${word.counted(all, 'trial')}`
    const counted = Object.entries(WARNINGS).flatMap(([warning, words]) => {
      const warned = own.filter(({ warnings }) => warnings?.[warning])
      // Runs that get the same advice are counted together.
      const alike = Map.groupBy(warned, (run) => words('', wasLimited(run)))
      return Array.from(alike.values(), (some) =>
        words(share(sumOf(some, ({ warnings }) => warnings![warning]!)), wasLimited(some[0]!)),
      )
    })
    const missing = missingModulesOf(own)
    const others = sumOf(missing.slice(MOST_MODULES), ({ trials }) => trials)
    const kept = own.flatMap((run) => run.kept ?? [])
    return [
      ...missing.slice(0, MOST_MODULES).map((one) => wordMissing(one, share(one.trials))),
      ...(others > 0 ? [`the code needs other missing modules in ${share(others)}.`] : []),
      ...counted,
      ...(kept.length > 0
        ? [
            wordKept(
              kept.flatMap(({ packages }) => packages),
              share(sumOf(kept, ({ trials }) => trials)),
            ),
          ]
        : []),
    ].map((note) => `${model}: ${note}`)
  })
}

export function wordCorrections(corrections: Correction[]): string {
  const moved = corrections.filter(({ nowRight, nowWrong }) => nowRight + nowWrong > 0)
  const lines = moved.map(
    ({ name, scoredAgain, nowRight, nowWrong }) =>
      `${word.oneLine(name)}: ${word.count(nowRight + nowWrong)} of ${word.counted(scoredAgain, 'verdict')} moved ` +
      `(${word.count(nowRight)} now right, ${word.count(nowWrong)} now wrong).`,
  )
  const rest =
    moved.length === 0
      ? ['No verdict moved.']
      : moved.length < corrections.length
        ? ['No other verdict moved.']
        : []
  return [
    'The scoring code or its packages have changed, so the stored answers were scored again. No call was paid for.',
    ...lines,
    ...rest,
  ].join('\n')
}

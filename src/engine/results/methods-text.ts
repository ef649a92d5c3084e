import manifest from '../../../package.json' with { type: 'json' }
import { count, counted, inWords, NOT_A_MODEL } from '../../figures/format.ts'
import { distinct } from '../../figures/series.ts'
import { sum } from '../../stats/intervals.ts'
import type { StudyRun } from '../../store/runs.ts'
import { isWithheld, shareableModel, shareableName } from '../../store/shareable.ts'
import { benchmarkNamed } from '../contract/registry.ts'
import { scorersOf } from '../trial/verdict.ts'
import type { TrialTable } from './trial-table.ts'

function wordModel(run: StudyRun): string {
  const [modelName, model] = [shareableName(run.modelName), shareableModel(run.model)]
  if ('baseline' in model) return `${modelName} (a program search, ${NOT_A_MODEL}; version ${model.version})`
  if ('imported' in model) return `${modelName} (replies imported from a file)`
  const place = isWithheld(model.endpoint) ? '' : ` at ${new URL(model.endpoint).hostname}`
  return `${modelName} (${model.model}${place})`
}

/** How some studies' results were made, in paragraphs that could go into a paper. */
export function methodsText(table: TrialTable): string[] {
  const { design, runs: measured } = table
  const benchmark = benchmarkNamed(design.declared.name)
  const runs = measured.map(({ run }) => run)
  const total = (field: 'trials' | 'planned' | 'failed'): number =>
    sum(measured.map(({ result }) => result[field]))
  const datasets = distinct(
    runs.map(
      (run) =>
        `${run.datasetName} (${counted(run.items, 'item')}, ${run.datasetOrigin}, hash ${run.dataset.slice(0, 12)})`,
    ),
  )
  const levels = table.levels()
  const settings = [...levels]
    .filter(([factor]) => !['model', 'dataset', 'scoring'].includes(factor))
    .map(
      ([factor, own]) =>
        `${design.nameOf(factor)} ${own.map((level) => design.wordLevel(factor, level)).join(', ')}`,
    )
  const repeats = distinct(runs.map((run) => run.repeats))
  const unscored = total('planned') - total('trials')
  return [
    `We used Rulelab ${manifest.version} to run a study of ${benchmark.about.summary}. The models were ${inWords(distinct(runs.map(wordModel)))}. ` +
      `The items came from ${inWords(datasets)}. The settings were: ${settings.join('; ')}. ` +
      `Each item had ${repeats.join(' or ')} ${repeats.join() === '1' ? 'trial' : 'trials'} in each of ${counted(runs.length, 'run')}, and ${count(total('trials'))} of the ${count(total('planned'))} planned trials were scored` +
      (unscored > 0
        ? `; the others, of which ${count(total('failed'))} failed through no fault of the model's, are left out. `
        : '. ') +
      `Answers were judged under ${inWords(levels.get('scoring')!.map(String))} scoring (${scorersOf(
        measured.flatMap(({ scored }) => scored),
        benchmark,
      )}), and a reply that was cut off, refused or unreadable counts as wrong.`,
    "The item is the unit of analysis. An accuracy is the mean over items, with Wilson's 95% interval; where an item has several trials, that is taken on the effective number of items. " +
      'A difference is the mean over items, on the cells that are scored at every level compared, with a two-sided exact sign-flip test, and a 95% score interval that excludes 0 only where that test rejects it. ' +
      'Items that are draws of one rule count as one cluster in every test and interval. ' +
      'A half point is read off an isotonic fit, with an interval from resampling items. ' +
      "Three or more levels are tested together by permuting them within items. The findings are adjusted together by Holm's method, and so, separately, are the tests against clean runs.",
    `Please cite ${benchmark.about.citation ? `${benchmark.about.citation}, for the benchmark; and ` : ''}Miller, "Adding Error Bars to Evals", arXiv 2411.00640, for the paired analysis.`,
  ]
}

import { forApp, isOption, termsIn, type Term } from '../base/terms.ts'
import type { OptionInfo } from '../files/options.ts'
import type { Query } from './route.ts'

export interface Surroundings {
  options: Pick<OptionInfo, 'name' | 'label'>[]
  /** The study that the message is about. */
  study?: { study: string; imported: boolean; status: string }
  isInForm?: boolean
}

export interface Cure {
  label: string
  /** Without one, the screen that is open. */
  screen?: string
  query: Query
}

const UPLOAD_FOLDER = /(?:[A-Z]:\\[^:\n]*?|\/\S*?)rulelab-uploads-\w+[\\/][\da-f]{8}[\\/]/g

const labelOf = (option: string | undefined, options: Surroundings['options']): string | undefined =>
  options.find(({ name, label }) => label && name === option)?.label

/** A message in the app's words. A file that a browser sent is named without the folder of its copy. */
export const reword = (message: string, options: Surroundings['options']): string =>
  forApp(message, (option) => labelOf(option, options)).replace(UPLOAD_FOLDER, '')

/** The options that the dialog of a resume can change. */
const LIMITS = ['concurrency', 'rpm', 'config_path']

function cureFor(term: Term, { options, study, isInForm }: Surroundings): Cure | undefined {
  const { code } = term
  const [value] = term.values
  const option = isOption(term) ? value : undefined
  if (code === 'changeBudget') return { label: 'Change its budget', query: { resume: value } }
  if (code === 'editModel')
    return { label: value ? `Edit ${value}` : 'Open Models', screen: 'models', query: { edit: value } }
  if (code === 'addPackage')
    return { label: 'Python packages', screen: 'playground', query: { packages: 'open' } }
  if (code === 'published') return { label: 'Open Datasets', screen: 'datasets', query: {} }
  if (code === 'settings' && isInForm) return { label: 'Use these settings', query: { set: term.values } }
  const label = isInForm && labelOf(option, options)
  if (label) return { label: `Change “${label}”`, query: { show: option } }

  if (!study) return undefined
  const id = study.study
  if (code === 'failedTrials') {
    const query = { study: id, view: 'trials', outcome: 'failed' }
    return { label: 'Show the failed trials', screen: 'results', query }
  }
  if ((code === 'tokenLimit' || option === 'max_tokens') && !study.imported)
    return { label: 'Duplicate the study', screen: 'new-study', query: { from: id, show: 'max_tokens' } }

  if (study.status !== 'stopped') return undefined
  if (code === 'higherBudget') return { label: 'Raise the budget', query: { resume: id } }
  if (code === 'noBatches' || (option && LIMITS.includes(option)))
    return { label: 'Change the limits', query: { resume: id } }
  return undefined
}

/** A button for each thing that a message advises. Of the options that it names, the first is the one to change. */
export function curesFor(message: string, surroundings: Surroundings): Cure[] {
  const terms = termsIn(message)
  const first = terms.find(isOption)
  const cures = terms
    .filter((term) => !surroundings.isInForm || !isOption(term) || term === first)
    .flatMap((term) => cureFor(term, surroundings) ?? [])
  return [...new Map(cures.map((cure) => [cure.label, cure])).values()]
}

import type { OptionInfo } from '../files/options.ts'
import type { Query } from './route.ts'

/** The core words its messages for a terminal. Here they get the app's names, and links to what they advise. */

export interface Surroundings {
  options: Pick<OptionInfo, 'name' | 'label'>[]
  /** The study that the message is about. */
  study?: { study: string; imported: boolean; status: string; models: { name: string }[] }
  isInForm?: boolean
}

export interface Cure {
  label: string
  /** Without one, the screen that is open. */
  screen?: string
  query: Query
}

const OTHER_BUDGET = / To change it: rulelab resume (\w+) --budget \S+/

const PHRASES: [RegExp, string][] = [
  // The folder of a browser's upload.
  [/(?:[A-Z]:\\[^:\n]*?|\/\S*?)rulelab-uploads-\w+[\\/][\da-f]{8}[\\/]/g, ''],
  [/key from (?:[^\n]*?keys\.json|the system keychain)/g, 'key saved under Models'],
  [/ \(--budget\)| with --name/g, ''],
  [/give no budget\./g, '$& A new name starts a second study, with a budget of its own.'],
  [OTHER_BUDGET, ''],
  [/ \(--no-batch\)| \("answers_as"[^)]*\)/g, ''],
  [/\(--max_tokens, or Token limit in the app\)|\(max_tokens\)/g, '(“Token limit”)'],
  [/Overwrite it with --replace/g, 'Tick “Replace” to overwrite it'],
  [/, or give (?:a file|your own rules) with --data_path/g, ', or add a file'],
  [/Name it with --dataset or --data_path/g, 'Choose it under “Dataset”'],
  [/need --dataset or --data_path/g, 'need a “Dataset”'],
  [/Name one with --model, such as/g, 'Choose one, such as'],
  [/To keep them apart, use another --workspace\. /g, ''],
  [/use "rulelab import --keep_mine"/g, 'tick “Keep this workspace’s replies”'],
  [/--swap needs/g, 'A swap needs'],
  [/the same command with --model (.+), and without --swap/g, 'the same study with $1, and no swap'],
  [
    /(?:[Rr]un |Add it with )?"rulelab packages add [^"]*"(?= adds)/g,
    '“Python packages”, in the Playground,',
  ],
  [/run "rulelab packages add [^"]*"/g, 'add it under Playground, “Python packages”'],
  [/with "rulelab packages add [^"]*"/g, 'under Playground, “Python packages”'],
  [/with: rulelab datasets add published/g, 'under Datasets'],
  [/"rulelab rescore"/g, 'Its Scoring view'],
  [
    / "rulelab list" shows the stored ones\.| "rulelab report" lists a study's runs\./g,
    ' It may have been deleted.',
  ],
]

/** A provider's words and a config file's fields must stand as they are. */
const QUOTES_OTHERS = /https?:\/\/|config|api_key|\.json: "/

/** A flag, a field of several words, or one of a single word that a message starts with. */
function mentionOf(name: string, line: string): RegExp {
  const field = name.includes('_') ? `(?<![\\w./"'-])${name}(?![\\w.]\\w)` : `^${name}(?= must| cannot| is )`
  return new RegExp(QUOTES_OTHERS.test(line) ? `--${name}\\b` : `--${name}\\b|${field}`, 'g')
}

export function reword(message: string, options: Surroundings['options']): string {
  const phrased = PHRASES.reduce((text, [phrase, words]) => text.replace(phrase, words), message)
  const withLabels = (line: string): string =>
    options.reduce(
      (text, { name, label }) =>
        text.replace(mentionOf(name, line), label ? `“${label}”` : name.replaceAll('_', ' ')),
      line,
    )
  return phrased.split('\n').map(withLabels).join('\n')
}

const OF_MODEL =
  /Check the key|no API key|The key of|The price of .* is unknown|base URL|Start the server|Set the key/

export function curesFor(message: string, { options, study, isInForm }: Surroundings): Cure[] {
  const named = study?.models.find(({ name }) => message.includes(`${name}: `))?.name
  const model = named ?? /(?:key (?:for|of) "|price of )(.+?)(?:"| is unknown)/.exec(message)?.[1]
  const setting =
    isInForm && options.find(({ name, label }) => label && mentionOf(name, message).test(message))
  const budgeted = OTHER_BUDGET.exec(message)?.[1]
  if (budgeted) return [{ label: 'Change its budget', query: { resume: budgeted } }]
  const cures: (Cure | false | undefined)[] = [
    OF_MODEL.test(message) && {
      label: model ? `Edit ${model}` : 'Open Models',
      screen: 'models',
      query: { edit: model },
    },
    study?.status === 'stopped' &&
      /--(?:budget|concurrency|rpm|no-batch|config_path)/.test(message) && {
        label: message.includes('--budget') ? 'Raise the budget' : 'Change the limits',
        query: { resume: study.study },
      },
    study &&
      !study.imported &&
      /--max_tokens|\(max_tokens\)|--fresh/.test(message) && {
        label: 'Duplicate the study',
        screen: 'new-study',
        query: { from: study.study, show: message.includes('max_tokens') ? 'max_tokens' : 'fresh' },
      },
    study &&
      message.includes('failed, not counted as wrong') && {
        label: 'Show the failed trials',
        screen: 'results',
        query: { study: study.study, view: 'trials', outcome: 'failed' },
      },
    message.includes('rulelab packages add') && {
      label: 'Python packages',
      screen: 'playground',
      query: { packages: 'open' },
    },
    message.includes('datasets add published') && { label: 'Open Datasets', screen: 'datasets', query: {} },
    setting && { label: `Change “${setting.label}”`, query: { show: setting.name } },
  ]
  return cures.filter((cure) => cure !== false && cure !== undefined)
}

/**
 * Where the terminal and the app would word a message differently, it holds a term: a code with its values, between
 * characters that Unicode keeps for a program's own use. So a message is still a string, which can be joined to another,
 * stored, and sent between threads. It is worded only where it is shown.
 */

type Words = [terminal: string, app: string]

const NO_WORDS: Words = ['', '']

/** Workspaces store these codes, so keep each one. `ui/advice.ts` gives them their buttons. */
const TERMS = {
  /** An option, as a study file names it. The app shows its control's label, where it has one. */
  field: (name: string): Words => [name, name],
  flag: (name: string): Words => [`--${name}`, name.replaceAll('_', ' ')],
  tokenLimit: (): Words => ['max_tokens', '“Token limit”'],
  dataset: (): Words => ['--dataset or --data_path', '“Dataset”'],
  ownFile: (what: string): Words => [`give ${what} with --data_path`, 'add a file'],
  replace: (): Words => ['Overwrite it with --replace', 'Tick “Replace” to overwrite it'],
  asDataset: (): Words => [
    ' To add a dataset, use "rulelab datasets add".',
    ' A dataset is added under Datasets, or under Question sets.',
  ],
  randomPlace: (value: number | string): Words => [String(value), '“Random”'],
  byName: (): Words => [' with --name', ''],
  published: (): Words => ['with: rulelab datasets add published', 'under Datasets'],
  addPackage: (name: string): Words => [
    `"rulelab packages add ${name}"`,
    '“Python packages” in the Playground',
  ],

  higherBudget: (): Words => ['a higher budget (--budget)', 'a higher budget'],
  changeBudget: (study: string, budget: string): Words => [
    ` To change it: rulelab resume ${study} --budget ${budget}`,
    '',
  ],
  secondStudy: (): Words => [
    ' A new --name starts a second study, with a budget of its own.',
    ' A new name starts a second study, with a budget of its own.',
  ],
  noBatches: (): Words => ['without batches (--no-batch)', 'without batches'],
  paused: (): Words => ['Paused.', ''],
  /** Settings that work, as `name=value`, which the form can take. */
  settings: (..._pairs: string[]) => NO_WORDS,
  failedTrials: () => NO_WORDS,
  /** The rest of a note is advice to the user, which a caption for a paper leaves out. */
  advice: () => NO_WORDS,
  /** A server's HTTP status, which is all that is shared of an error. */
  answered: (status: number | string): Words => [`answered ${status}`, `answered ${status}`],

  /** The cure lies in a model's entry. */
  editModel: (_name?: string) => NO_WORDS,
  savedKey: (place: string): Words => [`from ${place}`, 'saved under Models'],
  acceptName: (): Words => [' ("answers_as" in its config entry, or "rulelab models accept")', ''],
  /** The command replaces the names that were accepted, so `all` has those too. */
  acceptWeights: (model: string, weights: string, all: string): Words => [
    `run "rulelab models accept ${model} ${all}"`,
    `add "${weights}" to "answers_as" in its config entry, or run "rulelab models accept ${model} ${all}"`,
  ],

  otherWorkspace: (): Words => [' Name another file with --workspace.', ' Choose another file.'],
  keepApart: (): Words => [' To keep them apart, use another --workspace.', ''],
  keepMine: (): Words => ['use "rulelab import --keep_mine"', 'tick “Keep this workspace’s replies”'],
  /** Plain text has no bold, so it words this itself. */
  bold: (): Words => ['is in bold', 'is in bold'],
  rescore: (): Words => ['"rulelab rescore"', 'Its Tables view'],
  listStudies: (): Words => ['"rulelab list" shows the stored ones.', 'It may have been deleted.'],
  listRuns: (): Words => [`"rulelab report" lists a study's runs.`, 'It may have been deleted.'],
}

type Code = keyof typeof TERMS

export interface Term {
  code: Code
  values: string[]
}

const [START, BETWEEN, END] = ['\uFDD0', '\uFDD1', '\uFDD2']
const TERM = new RegExp(`${START}((?:${Object.keys(TERMS).join('|')})(?:${BETWEEN}[^${END}]*)?)${END}`, 'g')

/** To put into a message, as in `Lower ${term('field', 'n_train')}.` */
export const term = <C extends Code>(code: C, ...values: Parameters<(typeof TERMS)[C]>): string =>
  `${START}${[code, ...values].join(BETWEEN)}${END}`

export const field = (name: string): string => term('field', name)
export const flag = (name: string): string => term('flag', name)

function termOf(inside: string): Term {
  const [code, ...values] = inside.split(BETWEEN)
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the pattern matches no other
  return { code: code as Code, values }
}

export const termsIn = (message: string): Term[] =>
  Array.from(message.matchAll(TERM), ([, inside]) => termOf(inside!))

const wordsOf = ({ code, values }: Term): Words => Reflect.apply(TERMS[code], undefined, values)

export const worded = (message: string, word: (term: Term) => string): string =>
  message.replace(TERM, (_, inside: string) => word(termOf(inside)))

export const forTerminal = (message: string): string => worded(message, (one) => wordsOf(one)[0])

export const forCaption = (note: string): string => forTerminal(note.split(term('advice'))[0]!)

/** `labelOf` gives the label of an option's control. */
export const forApp = (message: string, labelOf?: (option: string) => string | undefined): string =>
  worded(message, (one) => {
    const label = isOption(one) && labelOf?.(one.values[0]!)
    return label ? `“${label}”` : wordsOf(one)[1]
  })

export const isOption = ({ code }: Term): boolean => code === 'field' || code === 'flag'

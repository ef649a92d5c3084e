import { InvalidArgumentError, Option, type Command } from 'commander'
import { benchmarks } from '../engine/contract/registry.ts'
import { describeOptions, splitCommas, type OptionInfo } from '../files/options.ts'
import { SCORINGS } from '../sandbox/types.ts'
import type { Choice } from '../stats/contrast.ts'

function flagsOf(command: Command): string[] {
  return [...command.options.flatMap((option) => option.long ?? []), ...command.commands.flatMap(flagsOf)]
}

/** Rewrites each flag to the spelling that it was declared in, so that hyphens and underscores both work. */
export function withKnownSpellings(program: Command, args: string[]): string[] {
  const neutral = (flag: string): string => flag.replaceAll('_', '-')
  const known = new Map(flagsOf(program).map((flag) => [neutral(flag), flag]))
  return args.map((arg) => arg.replace(/^--[\w-]+(?==|$)/, (flag) => known.get(neutral(flag)) ?? flag))
}

/** Its value stays text here: the study's spec parses it, as it does a file's. A list given twice is joined. */
function flagFor({ name, help, argument, default: fallback, choices, isList }: OptionInfo): Option {
  const notes = [choices && `one of ${Object.keys(choices).join(', ')}`, fallback && `default: ${fallback}`]
  const note = notes.filter(Boolean).join('; ')
  const flag = new Option(`--${name}${argument ? ` <${argument}>` : ''}`, note ? `${help} (${note})` : help)
  if (isList) flag.argParser((value, earlier?: string) => (earlier ? `${earlier},${value}` : value))
  return flag
}

export function addFlags(command: Command, options: OptionInfo[]): Command {
  for (const option of options) {
    command.addOption(flagFor(option))
    if (option.name === 'batch') command.option('--no-batch', 'send calls one by one again')
  }
  return command
}

export function scoringOption(): Option {
  return new Option('--scoring <name>', "Rulelab's own, or the research script's").choices(SCORINGS)
}

/** The flags that change how stored answers are scored, and for an import those that name its items. */
export function addMarkingFlags(command: Command, { isImport = false } = {}): Command {
  const own = benchmarks().flatMap(({ about: { label }, options }) =>
    describeOptions(options).flatMap((option) =>
      option.isMarking || (isImport && option.isForImport)
        ? { ...option, help: `${label}: ${option.help}` }
        : [],
    ),
  )
  return addFlags(command.addOption(scoringOption()), own)
}

export function dryRunOption(): Option {
  return new Option('--dry-run', 'give the calls, tokens and cost, and spend and store nothing')
}

/** Such as `model=a,b`, or `model` for all of its levels. */
export function parseChoice(text: string): Choice {
  const [factor = '', ...rest] = text.split('=')
  const levels = splitCommas(rest.join('='))
  return { factor: factor.trim(), levels: levels.length > 0 ? levels : undefined }
}

export function whereOption(): Option {
  return new Option(
    '--where <factor=levels>',
    'only the runs with these settings; it may be repeated',
  ).argParser((text, earlier: Choice[] | undefined) => {
    const choice = parseChoice(text)
    if (!choice.levels) throw new InvalidArgumentError('Give a factor and its level, as in temperature=0.7.')
    return [...(earlier ?? []), choice]
  })
}

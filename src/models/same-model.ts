/** Whether the name in a reply is that of the model which was asked for, however a server spells it. */

const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(`(?<![a-z\\d])(?:${patterns.map(({ source }) => source).join('|')})(?![a-z\\d])`, 'g')

/** What names a file, a route or a build of a model. */
const PACKAGING =
  /(-\d{5}-of-\d{5})?\.(gguf|ggml|onnx|safetensors|pth?|bin|llamafile)$|-v?\d:\d$|@.*$|[:-]cloud$|:(free|nitro|floor|online|exacto)$/g
/** What is asked of a router after a model's name, such as a provider. Its reply need not repeat that. */
const ROUTE = /\/.*:([a-z-]+)$/
const QUANTISATION = anyOf(
  /[it]?q\d(?:_(?:\d|k|nl|[sml]|x+[sl]))*/,
  /(?:b?f|(?:mx|nv)?fp|int)(?:4|8|16|32)(?:-dynamic)?|\d-?bits?|w\da\d+|\d(?:\.\d+)?bpw/,
  /quantized|awq|dwq|gptq|gguf|mlx|bnb|qat|ud|i1|exl\d/,
)
const DATE = anyOf(
  /20\d\d-?[01]\d-?[0-3]\d|2\d[01]\d[0-3]\d/,
  /[01]\d-20\d\d|(?:0\d|1[0-2])-[0-3]\d/,
  // Month and day, year and month, or Google's count of releases.
  /[01]\d[0-3]\d|2\d[01]\d|00\d/,
)

/** A size (`1.5b`, `8x7b`, `a3b`), a version (`4.5`, `4-5`) or a word. */
const SIZE = /(?<![a-z\d])[ae]?(?:\d+x)?\d+(?:[._]\d+)?[bme](?![a-z\d])/g
const VERSION_OR_WORD = /\d+(?:[._-]\d+)*|(?!v\d)\p{L}+/gu
/** Makers and vendors whose name some servers put before that of the model. */
const MAKER =
  /^(meta|openai|anthropic|google|microsoft|nvidia|ibm|mistralai|open|alibaba|amazon|azure|cohere|xai|unsloth)$/
/** A short name, such as Ollama's `qwen3:30b`, leaves out the tuning and the count of experts. */
const LEFT_OUT_OF_SHORT_NAMES = /^(instruct|it|hf|a\d+b|\d+e)$/

function partsOf(name: string): string[] {
  const sizes = name.match(SIZE) ?? []
  const others = name.replace(SIZE, ' ').match(VERSION_OR_WORD) ?? []
  return [...sizes, ...others].map((part) => part.replace(/[_-]/g, '.').replace(/\.0$/, ''))
}

/** `own` are the parts of the name itself, and `all` those of the vendor's prefix too. */
function read(id: string): { own: string[]; all: Set<string> } {
  const plain = id.toLowerCase().replace(PACKAGING, '').replace('chatgpt', 'gpt').replace('gpt-35', 'gpt-3.5')
  const bare = plain.replace(QUANTISATION, ' ').replace(DATE, ' ')
  const name = bare.replace(/^.*[/\\]/, '').replace(/^([a-z-]+\.)+(?=[a-z])|^[a-z-]+_(?=[a-z]+-?\d)/, '')
  const own = partsOf(name).filter((part) => !MAKER.test(part) && part !== 'latest')
  return { own, all: new Set(partsOf(bare)) }
}

export function isSameModel(asked: string, answered: string): boolean {
  const [ours, theirs] = [read(asked), read(answered)]
  const route = ROUTE.exec(asked.toLowerCase())?.[1] ?? ''
  const isLatest = /\blatest\b/i.test(asked)
  const isHarmless = (part: string): boolean =>
    LEFT_OUT_OF_SHORT_NAMES.test(part) ||
    // o1 and o1-preview are two models. Elsewhere a preview is what a name means before its release.
    (part === 'preview' && ours.own[0] !== 'o') ||
    // A `-latest` name says nothing of the version.
    (isLatest && /^\d|^.$/.test(part))
  return (
    ours.own.every((part) => theirs.all.has(part) || partsOf(route).includes(part)) &&
    theirs.own.every((part) => ours.all.has(part) || isHarmless(part))
  )
}

/** A server may name its model by a file's path, and a relative one too. `maker/model` is no path. */
export const withoutFolders = (name: string): string =>
  /(?:^|\s)[/~.].*\/|\\|\/.*(?:\/|\.gguf$)/.test(name) ? name.split(/[\\/]/).at(-1)! : name

/** The marks that set a model's reasoning off from its answer. */

export const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), 'gi')

/** Where each family of models starts to reason, as vLLM, SGLang and llama.cpp know them. */
export const REASONING_STARTS = anyOf(
  /<(?:\w{1,8}:)?(?:think|thinking|thought|reasoning)>/,
  /\[THINK\]|◁think▷/,
  /<\|(?:START_THINKING|begin_of_thought|inner_prefix)\|>|<\|open\|>think<\|sep\|>/,
  // gpt-oss, and Gemma
  /<\|channel\|>\s*(?:analysis|commentary)|<\|channel>thought\s?/,
)

/** An end needs no start: many chat templates put the start in the prompt. */
export const REASONING_ENDS = anyOf(
  /<\/(?:\w{1,8}:)?(?:think|thinking|thought|reasoning)>/,
  /\[\/THINK\]|◁\/think▷/,
  /<\|(?:END_THINKING|end_of_thought|inner_suffix)\|>|<\|close\|>think<\|sep\|>/,
  /<\|channel\|>\s*final(?:[^\n]{0,40}?<\|message\|>)?|<channel\|>/,
  // What is left of gpt-oss's channels when a server drops special tokens.
  /assistantfinal/,
)

/** Either, with a start in the first group. */
export const MARKERS = anyOf(new RegExp(`(${REASONING_STARTS.source})`), REASONING_ENDS)

/** The same server's start: the channel's name, run together with the first word. */
export const BARE_ANALYSIS = /^\s*analysis(?=\p{Lu})/u

/** A marker that the model only mentions, as in "no `<think>` tags" or in a string of its code. */
export function isQuoted({ 0: marker, index, input }: RegExpExecArray): boolean {
  const [before, after] = [input[index - 1], input[index + marker.length]]
  const isBetweenFences = input[index - 2] === '`'
  if (before === '`') return after === '`' && !isBetweenFences
  // In `…say "no"</think>"Yes"`, the quote before the marker closes a quotation.
  return before === after && /^[\s([{=,]['"]$/.test(input.slice(Math.max(0, index - 2), index))
}

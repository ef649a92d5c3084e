import { describe, expect, it } from 'vitest'
import { extractCode } from '../../../src/models/code/index.ts'
import { standardReading } from '../../../src/benchmarks/questions/reading.ts'
import { parseAction } from '../../../src/benchmarks/wilt/parse.ts'
import { answerOf } from '../../../src/models/reply.ts'
import { guess, test } from '../../support/wilt.ts'

const fenced = (code) => `\`\`\`python\n${code}\n\`\`\``

/** The replies here are model-written. */
const [FIRST, LATER] = ['def fn(x):\n    return x[::-1]', 'def fn(x):\n    return x']

/** What each benchmark reads, where `join` puts a first answer and a later one into one reply. */
const readings = (join) => [
  standardReading(join('Lima', 'Santiago'), []).text,
  extractCode(join(fenced(FIRST), fenced(LATER))),
  extractCode(join(FIRST, LATER)),
  parseAction(join(test(1, 2, 3), guess('x < y')), 3).kind,
]
const AS_FIRST = ['lima', FIRST, FIRST, 'test']
const AS_LATER = ['santiago', LATER, LATER, 'guess']

describe.each(['', '<think>Hm.</think>', 'Hm.</think>\n'])('after the reasoning %j', (reasoning) => {
  it.each([
    ...`<|im_end|> <|eot_id|> <|eom_id|> <|eot|> <|EOT|> <|end|> <|endoftext|> <|end_of_text|> <|end_of_turn|>
      <|endofturn|> <|END_OF_TURN_TOKEN|> <|END_RESPONSE|> <|return|> <|call|> <|stop|> <|role_end|><role>HUMAN</role>
      <|assistant_end|> <|turn_end|> <|end_of_anything|> <|reply_done|> <｜end▁of▁sentence｜> <|hy_eos|> [|endofturn|]
      <end_of_turn> <end_of_utterance> <end_of_message> <endoftext> <turn_end> <turn|> <eos> <EOS> <eot> <eoa> <seed:eos>
      <SPECIAL_12> <extra_id_1> [e~[ </s> </s><s>[INST]Sure?[/INST] [INST]Sure?[/INST] <|user|> <｜User｜>
      <|observation|> <|assistant|>`.split(/\s+/),
    ' </s>\n',
    '\n<|im_end|>\n',
    '[EOS]\n',
    '<|end of turn|>',
    '<end_of_answer>',
    '</assistant>',
    '<end_of_chunk>\n',
    '\n<|im_start|>user\nSure?\n',
    '\n<|im_start|>assistant\n',
    '<|start_header_id|>user<|end_header_id|>\n\nSure?',
    '\n<start_of_turn>user\nSure?',
    '<|end|><|start|>user<|message|>Sure?<|end|><|start|>assistant<|channel|>final<|message|>',
    '\nuser\nSure?\nassistant\n',
    '\n\nHuman: Sure?\n\nAssistant: ',
  ])('only what stands before %j counts', (end) => {
    for (const more of ['', '<think>Hm.</think>'])
      expect(readings((first, later) => reasoning + first + end + more + later)).toEqual(AS_FIRST)
  })
})

it.each([
  '<think>Quito<|im_end|>\n<|im_start|>user\nSure?<|im_end|>\n<|im_start|>assistant\n</think>Lima',
  '<think>Hm.</think><|im_end|>Lima',
  '<|channel|>analysis<|message|>Hm.<|end|><|start|>user<|message|>Go<|end|><|channel|>final<|message|>Lima',
])('finds no answer in a first turn that has none: %j', (reply) => {
  expect(answerOf(reply)).toBe('')
})

it("ends gpt-oss's turn with its first final channel", () => {
  const final = '<|end|><|start|>assistant<|channel|>final<|message|>'
  expect(answerOf(`<|channel|>analysis<|message|>Hm.${final}Lima${final}Santiago`)).toBe('Lima')
})

it.each([
  'I end with `<|im_end|>`.\n\n',
  'The <|im_end|> token is not needed.\n\n',
  'It appends "<eos>".\n\n',
  'It appends <eos>, I think.\n\n',
  'It is x[<start_index>:<end_index>]\n\n',
  'It is x[end] or table[EOS][0]\n\n',
  'Not <s>this</s>\n\n',
  '<s>Quito</s>\n\n',
  '<|begin_of_quote|>Hm<|end_of_quote|>\n\n',
  '<|code_start|>Hm<|code_end|>\n\n',
  '<|start_header_id|>assistant<|end_header_id|>\n\n',
  '<|start_of_role|>assistant<|end_of_role|>',
  '<|begin_of_text|><|im_start|>assistant\n',
  '<|assistant|>\n',
  '<think>Hm.</think>\n<|assistant|>\n',
  '<think>So far\nUser: a\nAssistant: b\n</think>',
  'So far\nUser: a\nAssistant: b\n</think>',
  "<think>In the '90s</think>",
  '<think>A docstring opens with: """</think>',
])('reads on after %j', (start) => {
  expect(readings((first) => start + first)).toEqual(AS_FIRST)
})

describe('a second closing tag', () => {
  it.each([
    '<think>a</think>%</think>',
    '<think>a</think>\n%\n</think>\n\n</think>\n',
    'a</think>%</think>',
    'a</think>%</think>.',
    '<think>a</think>%</think><|im_end|>',
    '[THINK]a[/THINK]%[/THINK]',
    '<thinking>a</thinking>%</think>',
    '<think>a</think>%<think>Yes.</think>',
    '<think>a</think><answer>%</answer></answer></think>',
    '<think>a</think></think>%',
    '<think><think>a</think>%',
  ])('erases nothing in %j', (form) => {
    expect(readings((first) => form.replace('%', first))).toEqual(AS_FIRST)
  })

  it('leaves a later answer the last word', () => {
    expect(readings((first, later) => `<think>a</think>${first}</think>${later}`)).toEqual(AS_LATER)
  })

  it('erases no code and no move when only a remark follows it', () => {
    expect(readings((first) => `<think>a</think>${first}\n</think>Done.`).slice(1)).toEqual(AS_FIRST.slice(1))
  })

  it.each(['%</think>', '<think>%</think></think>', '<think><thought>a</thought>%</think>'])(
    'makes no answer of the reasoning in %j',
    (form) => expect(readings((first) => form.replace('%', first))).toEqual(['', null, null, 'none']),
  )
})

describe("Python's string literals", () => {
  it.each([
    "'<answer>' + x + '</answer>'",
    'f"<response>{x}</response>"',
    "'<code>' + x + '</code>'",
    "x + '<|im_end|>'",
    "x + ' <eos>' if x else '<pad>'",
    "'<s> %s </s>' % x",
    "'<think>{}</think>'.format(x)",
    "x.split('a</think>b')[0]",
    String.raw`re.sub(r'<think>.*?</think>\s', '', x)`,
    String.raw`'it\'s [THINK]' + x`,
    `"it's" + '\u00a0' + x`,
    "'\u200b'.join(x)",
    "{'a': '\u3000', '#': '\u2009', 'c': '\u00ad'}[x]",
    "x.replace(' ', '\u2028')",
    "[\n        '\ufeff',\n        '<answer>'\n    ]",
    '"""<answer>\n\u00a0<|im_end|>\n</think>""" + x',
    "'''<answer>''' + x",
  ])('stay as they are in %j', (value) => {
    const code = `def fn(x):\n    return ${value}`
    for (const reply of [fenced(code), code, `<think>Hm.</think><answer>${fenced(code)}</answer><|im_end|>`])
      expect(extractCode(reply)).toBe(code)
  })

  it('are all that keeps odd spaces', () => {
    const code = (space) =>
      `def fn(x):\n${space.repeat(4)}"""A${space}rule."""\n    return x${space}+${space}'\u00a0'  # as "a${space}b"`
    expect(extractCode(fenced(code('\u00a0')))).toBe(code(' '))
  })

  it('do not include a comment, which ends no turn either', () => {
    expect(extractCode(fenced('def fn(x):\n    # drops <|im_end|>\n    return x'))).toMatch(/return x$/)
  })

  it('are not what a short answer has in its quotes', () => {
    expect(answerOf('"Li\u200bma"')).toBe('"Lima"')
  })
})

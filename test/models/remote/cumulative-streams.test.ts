import { expect, it } from 'vitest'
import { sevens } from '../../support/sevens.ts'
import { stream } from '../../support/model-server.ts'
import { ask, connect, faultOf, isolate } from '../../support/models.ts'

isolate()

const STREAMS = {
  openai: (pieces, tokens) =>
    stream(
      ...pieces.map((content) => ({ choices: [{ delta: { content } }] })),
      {
        choices: [{ delta: {}, finish_reason: 'stop' }],
        usage: tokens && { prompt_tokens: 100, completion_tokens: tokens },
      },
      '[DONE]',
    ),
  anthropic: (pieces, tokens) =>
    stream(
      { type: 'message_start', message: { usage: { input_tokens: 100 } } },
      ...pieces.map((text) => ({ type: 'content_block_delta', delta: { text } })),
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: tokens } },
      { type: 'message_stop' },
    ),
  responses: (pieces, tokens, output = []) =>
    stream(...pieces.map((delta) => ({ type: 'response.output_text.delta', delta })), {
      type: 'response.completed',
      response: { output, usage: { input_tokens: 100, output_tokens: tokens } },
    }),
}
const growing = (text, step = 1) =>
  Array.from({ length: Math.ceil(text.length / step) }, (_, i) => text.slice(0, (i + 1) * step))

it.each(Object.keys(STREAMS))('fails the call, and streams no more, over %s', async (api) => {
  const { server, run } = await sevens(
    ({ body }) =>
      body.stream ? STREAMS[api](['7', '7.', '7.0'], 3) : { text: '7.0', usage: { input: 100, output: 3 } },
    { api, entry: { price: { input: 1000, output: 0 } } },
  )
  expect(await run()).toMatchObject({
    status: 'done',
    runs: [{ correct: 4 }],
    spent: { paid: 0.5, reserved: 0 },
    notices: [expect.stringContaining('repeats the whole text')],
  })
  expect(server.calls.map(({ body }) => Boolean(body.stream))).toEqual([true, false, false, false, false])
})

it.each([
  ['with no token count', ['ye', 'yell', 'yellow'], undefined],
  ['whose count is of the sum', growing('The answer is yellow.', 3), 40],
  ['whose count holds hidden reasoning', ['y', 'yell', 'yellow'], 131],
  ['that says its one token twice', ['7', '7'], 1],
  ['with half a character in it', ['a', 'a\uFFFD', 'aé'], 3],
  ['that outgrows any reply', growing('x y z '.repeat(1000), 3), 2000],
])('fails such a stream %s', async (_, pieces, tokens) => {
  const { server, provider } = await connect(
    'openai',
    ({ body }) => (body.stream ? STREAMS.openai(pieces, tokens) : 'ok'),
    { stream: true },
  )
  expect((await faultOf(provider.complete(ask()))).message).toContain('repeated the whole text')
  expect((await provider.complete(ask())).text).toBe('ok')
  expect(server.calls).toHaveLength(2)
})

it.each([
  [['1', '1', '1'], 3],
  [['7', '7'], undefined],
  [['1', '10', ' apples'], 3],
  [['\n', '\n\n'], 2],
  [['ha', 'haha'], 6],
])('takes the pieces %j, of %s tokens, as they come', async (pieces, tokens) => {
  const { provider } = await connect('openai', () => STREAMS.openai(pieces, tokens))
  expect((await provider.complete(ask())).text).toBe(pieces.join(''))
})

it('takes a response whose own text is right, whatever its pieces were', async () => {
  const output = [{ type: 'message', content: [{ text: 'yellow' }] }]
  const { provider } = await connect('responses', () => STREAMS.responses(['ye', 'yellow'], 2, output))
  expect((await provider.complete(ask())).text).toBe('yellow')
})

import { describe, expect, it } from 'vitest'
import { resumeStudy } from '../../../src/engine/run/start.ts'
import { findStudy } from '../../../src/store/studies.ts'
import { isolate } from '../../support/models.ts'
import { sevens } from '../../support/sevens.ts'

isolate()

const ok = (body) => ({ status: 200, body })
const LOADING = { status: 503, body: { error: { code: 503, message: 'Loading model' } } }
const ROUTES = {
  ollama: (size) => {
    const list = ok({ models: [{ name: 'test-model:latest', digest: String(size).repeat(64) }] })
    return { '/api/ps': list, '/api/tags': list }
  },
  llamacpp: (size, folder = 'someone') => ({
    '/props': ok({ model_path: `/home/${folder}/test model.gguf` }),
    '/v1/models': ok({ data: [{ id: 'test-model', meta: { size } }] }),
  }),
}

async function serving(provider, reply = () => '7') {
  const state = { routes: ROUTES[provider](1), loadsFor: 0 }
  const route = (_, path) => (state.loadsFor-- > 0 ? LOADING : state.routes[path])
  return { state, ...(await sevens(reply, { entry: { provider }, route })) }
}

const REFUSAL =
  /the stored replies came from test.model\S*@\w{12}, but the server now has (\S+) under that id/

describe.each(['ollama', 'llamacpp'])('other weights under one id in %s', (provider) => {
  it('do not get the stored replies, in the same study, a wider one or a fresh one', async () => {
    const { state, server, run } = await serving(provider)
    await run({ limit: 2 })
    state.routes = ROUTES[provider](2)
    for (const more of [{ limit: 2 }, {}, { fresh: true }]) await expect(run(more)).rejects.toThrow(REFUSAL)
    expect(server.calls).toHaveLength(2)

    state.routes = ROUTES[provider](1)
    expect(await run()).toMatchObject({ status: 'done', newCalls: 2 })
  })

  it('do not finish a half-done study, until they are accepted', async () => {
    let isFailing = true
    const reply = ({ index }) => (isFailing && index > 0 ? { status: 400, body: {} } : '7')
    const { state, lab, configure, run } = await serving(provider, reply)
    expect(await run()).toMatchObject({ status: 'stopped' })
    state.routes = ROUTES[provider](2)
    isFailing = false
    const { message } = await resumeStudy(lab, findStudy(lab.workspace), {}, () => {}).catch((error) => error)
    configure({ answers_as: REFUSAL.exec(message)[1] })
    expect(await run()).toMatchObject({ status: 'done', newCalls: 3 })
  })

  it('are not asked about where the server is gone', async () => {
    const { server, run } = await serving(provider)
    await run()
    await server.close()
    expect(await run()).toMatchObject({ status: 'done', newCalls: 0 })
  })
})

it('waits for llama.cpp to load a file, and knows a checkpoint by its folder without naming that', async () => {
  const { state, configure, run } = await serving('llamacpp')
  configure({ answers_as: 'earlier' })
  await run()
  Object.assign(state, { routes: ROUTES.llamacpp(1, 'checkpoint-2'), loadsFor: 2 })
  const { message } = await run().catch((error) => error)
  expect(message).toMatch(REFUSAL)
  expect(message).toMatch(/models accept m earlier,test_model\.gguf@\w{12}"/)
  expect(message).not.toMatch(/someone|checkpoint-2/)
})

it('does not hold a model to the weights of another that answered in its place', async () => {
  let reply = { text: '7', model: 'gemma-3-4b' }
  const { state, run } = await serving('llamacpp', () => reply)
  expect(await run()).toMatchObject({ status: 'stopped' })
  reply = '7'
  state.routes = ROUTES.llamacpp(2)
  expect(await run()).toMatchObject({ status: 'done', newCalls: 4 })
})

import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { seriousFindings } from '../support/accessibility.ts'
import { openWorkbench } from '../support/browser.ts'
import { rulelab, testHome } from '../support/cli.ts'
import { scratch, write } from '../support/files.ts'
import { failure, startModelServer } from '../support/model-server.ts'

const KEY = 'sk-saved-0123456789'
const ENV_KEY = 'sk-environment-0123456789'

const sentTo = ({ calls, listings }) => JSON.stringify([...calls.map(({ headers }) => headers), ...listings])

it('adds, tests, edits and removes a model, whose key goes to its own server and nowhere else', async () => {
  const home = await startModelServer(
    ({ model, headers }) =>
      model === 'locked'
        ? failure(401, `Refused ${headers.authorization}`)
        : `<b>ready</b> ${headers.authorization}`,
    { models: ['small', 'locked', `echo-${KEY}`] },
  )
  const other = await startModelServer(() => 'hello', { models: ['local-8b'] })
  const { page, server } = await openWorkbench({
    env: {
      OPENAI_API_KEY: ENV_KEY,
      ANTHROPIC_API_KEY: ENV_KEY,
      RULELAB_LOCAL_SERVERS: `${other.url}/v1,${other.url}/nothing`,
    },
  })
  const answers = []
  page.on('response', (response) => response.url().includes('/api/models') && answers.push(response.text()))
  const dialog = page.getByRole('dialog')
  const press = (name, within = dialog) => within.getByRole('button', { name, exact: true }).click()
  const fill = (label, text) => dialog.getByLabel(label, { exact: true }).fill(text)
  const choose = async (name, item) => {
    await press(`More for ${name}`, page)
    await page.getByRole('menuitem', { name: item }).click()
  }
  const rowOf = (name) => page.getByRole('row').filter({ has: page.getByText(name, { exact: true }) })

  await page.getByRole('link', { name: 'Models', exact: true }).click()
  await expect.poll(() => page.getByText('not a language model').count()).toBe(3)

  await press('Add a model', page)
  await dialog.getByText('Leave it empty to use OPENAI_API_KEY').waitFor()
  await dialog.getByLabel('Provider').selectOption('OpenAI-compatible')
  await fill('Address', `${home.url}/v1`)
  await fill('API key', KEY)
  await press('List models')
  await press('locked')
  await press('Test')
  await dialog.getByText('answered 401: Refused Bearer [hidden]').waitFor()
  await dialog.getByText('Check the key').waitFor()
  await press('small')
  await fill('Name', 'lab')
  await press('Price and sampling')
  await fill('Temperature', '0,5')
  await dialog.getByLabel('Protocol').selectOption('Responses API')
  await fill('Input price', '1.5')
  await press('Save')
  await dialog.getByText('Give both prices, or neither.').waitFor()
  expect(await seriousFindings(page)).toEqual([])
  await fill('Input price', '')
  await press('Save')

  await page.getByText(/the key is in .*keys\.json, unencrypted/).waitFor()
  expect(await rowOf('lab').innerText()).toMatch(
    /small\s+OpenAI-compatible\s+http.*\s+Private file\s+Unknown/,
  )
  expect(await rowOf('lab').getByRole('link').getAttribute('href')).toBe('#/new-study?model=lab')
  await press('Test', rowOf('lab'))
  await page.getByText('<b>ready</b> Bearer [hidden]').waitFor()
  expect(home.calls.at(-1)).toMatchObject({ api: 'responses', body: { model: 'small', temperature: 0.5 } })

  expect(other.listings).toEqual([])
  await press('Find local servers', page)
  await page.getByText('No model server answers here.').waitFor()
  expect(await seriousFindings(page)).toEqual([])
  await press('Add local-8b', page)
  await fill('Name', 'lab')
  await press('Save')
  await dialog.getByText('There is a model called "lab" already.').waitFor()
  await press('Cancel')

  await choose('lab', 'Edit')
  await fill('Name', 'renamed')
  await fill('Input price', '1.5')
  await fill('Output price', '6')
  await press('Save')
  await rowOf('renamed').getByText('$1.50 / $6.00').waitFor()
  expect((await rulelab(['models', 'test', 'renamed', '--json'])).json.ok).toBe(true)
  expect(home.calls.at(-1).headers.authorization).toBe(`Bearer ${KEY}`)
  const holders = () =>
    readdirSync(testHome()).filter((file) => readFileSync(join(testHome(), file)).includes(KEY))
  expect(holders()).toEqual(['keys.json'])

  await choose('renamed', 'Edit')
  await dialog.getByLabel('Provider').selectOption('Anthropic')
  await fill('Address', other.url)
  await dialog.getByText('The saved key belongs to the old address').waitFor()
  await press('List models')
  await dialog.getByText('0 of 1 model shown.').waitFor()
  await press('Test')
  await dialog.getByText('hello').waitFor()
  await press('Save')
  await page.getByText('its old key was removed').waitFor()
  await press('Test', rowOf('renamed'))
  await page.getByText('hello').waitFor()
  expect([other.calls.length, other.listings.length, holders()]).toEqual([2, 2, []])

  await choose('renamed', 'Remove')
  await press('Remove')
  await page.getByText('None yet.').waitFor()

  expect(sentTo(other)).not.toContain(KEY)
  const told = [...(await Promise.all(answers)), server.output.stdout, server.output.stderr].join()
  expect(told).toContain('[hidden]')
  expect(told).not.toContain(KEY)
  expect(told + sentTo(home) + sentTo(other)).not.toContain(ENV_KEY)
})

it('charges the cache prices that the dialog was given, also after an edit', async () => {
  const usage = { input: 2000, cachedInput: 1000, cacheWrite: 500, output: 0 }
  const model = await startModelServer(() => ({ text: '7', usage: { ...usage, output: 1 } }))
  const { page } = await openWorkbench()
  const dialog = page.getByRole('dialog')
  const press = (name, within = dialog) => within.getByRole('button', { name, exact: true }).click()
  await page.getByRole('link', { name: 'Models', exact: true }).click()
  await press('Add a model', page)
  await dialog.getByLabel('Provider').selectOption('OpenAI-compatible')
  await press('Price and sampling')
  const fields = {
    Address: `${model.url}/v1`,
    'Model id': 'small',
    Name: 'lab',
    'Input price': '3',
    'Output price': '0',
    'Cache reads': '0.3',
    'Cache writes': '4',
  }
  for (const [label, text] of Object.entries(fields))
    await dialog.getByLabel(label, { exact: true }).fill(text)
  await press('Save')
  await press('More for lab', page)
  await page.getByRole('menuitem', { name: 'Edit' }).click()
  await dialog.getByLabel('Name', { exact: true }).fill('renamed')
  await press('Save')
  await page.getByText('renamed', { exact: true }).waitFor()

  const { json } = await rulelab(['questions', '--model', 'renamed', '--limit', 20, '--repeats', 1, '--json'])
  expect(json.spent.paid).toBeCloseTo((20 * (500 * 3 + 1000 * 0.3 + 500 * 4)) / 1e6, 9)
})

it('accepts the name that stopped a model, and scores its stored reply', async () => {
  const model = await startModelServer(() => ({ text: '7', model: 'gpt-4o-mini' }))
  const config = write(
    scratch(),
    'config.json',
    JSON.stringify({ m: model.entry('openai', { model: 'gpt-4o' }) }),
  )
  await rulelab([
    'questions',
    '--model',
    'm',
    '--config_path',
    config,
    '--limit',
    3,
    '--repeats',
    1,
    '--concurrency',
    1,
  ])
  const { page } = await openWorkbench()
  await page.getByRole('link', { name: 'Studies', exact: true }).click()
  await page.getByText('but the server answers as "gpt-4o-mini"').waitFor()
  await page.getByRole('button', { name: 'Accept gpt-4o-mini and resume' }).click()
  await expect.poll(async () => (await rulelab(['report', '--json'])).json.status).toBe('done')
  expect(model.calls).toHaveLength(3)
})

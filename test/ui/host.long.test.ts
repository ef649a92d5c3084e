import { readdirSync, readFileSync, mkdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { build } from 'vite'
import { beforeAll, describe, expect, it } from 'vitest'
import { openWorkbench } from '../support/browser.ts'
import { dropFiles } from '../support/drop.ts'
import { openStandIn } from '../support/electron.ts'
import { root, scratch, write } from '../support/files.ts'

let exposeHost

// The screens keep `api` and `host` to themselves, so the test builds its own copy and puts it on `window`.
beforeAll(async () => {
  const lib = { entry: join(root, 'src/ui/host/index.ts'), formats: ['iife'], name: 'exported' }
  const [{ output }] = await build({ configFile: false, logLevel: 'silent', build: { lib, write: false } })
  exposeHost = (page) => page.evaluate(`(() => { ${output[0].code}\n; Object.assign(window, exported) })()`)
})

async function withHost(open) {
  const opened = await open()
  await exposeHost(opened.page)
  return opened
}

const listStudies = (page) =>
  page.evaluate(() => window.api.studies.list.query().catch((error) => error.message))

it.each([
  ['browser', openWorkbench],
  ['desktop', openStandIn],
])("carries answers, large inputs and the server's errors in the %s", async (kind, open) => {
  const { page } = await withHost(open)
  expect(await page.evaluate(() => window.host.kind)).toBe(kind)
  expect(await listStudies(page)).toEqual([])
  const large = () => window.api.compare.runs.query({ studies: [], padding: 'é'.repeat(2_000_000) })
  expect(await page.evaluate(large)).toEqual([])
  const message = await page.evaluate(() =>
    window.api.studies.resume.mutate({ study: 'no-such-study' }).catch((error) => error.message),
  )
  expect(message).toContain('holds no study yet')
})

describe('in a browser', () => {
  it('keeps its token through a route and a reload, and explains a lost token or server', async () => {
    const { page, server } = await withHost(openWorkbench)
    await page.evaluate(() => (location.hash = '#/results'))
    await page.reload()
    await exposeHost(page)
    expect(await listStudies(page)).toEqual([])

    await page.goto(new URL('/', server.url).href)
    await exposeHost(page)
    expect(await listStudies(page)).toContain('Open the whole address')

    server.child.kill()
    await server.done
    expect(await listStudies(page)).toContain('Rulelab does not answer')
  })

  it('blocks inline scripts and remote images, which fails a test', async () => {
    const { page, problems, close } = await openWorkbench()
    await page.evaluate(() => {
      document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }))
      // The same server under its other name counts as remote.
      new Image().src = `http://localhost:${location.port}/image.png`
      document.head.append(
        Object.assign(document.createElement('style'), { textContent: 'body { order: 7 }' }),
      )
    })
    await expect.poll(() => problems.join()).toMatch(/script-src[^]*img-src/)
    expect(await page.evaluate(() => [window.ran, getComputedStyle(document.body).order])).toEqual([
      undefined,
      '7',
    ])
    await expect(close()).rejects.toThrow('CSP violation')
  })

  it('saves by download, and picks by upload under the same names', async () => {
    const { page } = await withHost(openWorkbench)
    const download = page.waitForEvent('download')
    await page.evaluate(() => window.host.saveFile('chart.png', new Uint8Array([9, 0, 255]).subarray(1)))
    expect((await download).suggestedFilename()).toBe('chart.png')
    expect([...readFileSync(await (await download).path())]).toEqual([0, 255])

    const name = 'résultats 50% #1+2.jsonl'
    const chooser = page.waitForEvent('filechooser')
    const picked = page.evaluate(() =>
      window.host.pickFiles({ extensions: ['jsonl', '.csv'], multiple: true }),
    )
    expect(await (await chooser).element().getAttribute('accept')).toBe('.jsonl,.csv')
    await (await chooser).setFiles([write(scratch(), name, 'first'), write(scratch(), name, 'second')])
    expect((await picked).map((path) => [basename(path), readFileSync(path, 'utf8')])).toEqual([
      [name, 'first'],
      [name, 'second'],
    ])
  })

  it('uploads a dropped folder with its whole tree', async () => {
    const { page } = await withHost(openWorkbench)
    const folder = join(scratch(), 'results')
    // More than the hundred that Chromium lists at a time.
    for (let i = 0; i < 105; i++) write(folder, `gpt/${i}.jsonl`, `row ${i}`)
    mkdirSync(join(folder, 'empty'))
    await page.evaluate(() => {
      const drop = (event) => {
        event.preventDefault()
        event.stopPropagation()
        window.dropped = window.host.droppedFiles(event.dataTransfer)
      }
      window.addEventListener('drop', drop, true)
    })
    await dropFiles(page, [folder, write(scratch(), 'one.csv', '')])
    await expect.poll(() => page.evaluate(() => window.dropped)).toHaveLength(2)

    const paths = await page.evaluate(() => window.dropped)
    const tree = (path) => readdirSync(path, { recursive: true }).toSorted()
    expect(paths.map((path) => basename(path))).toEqual(['results', 'one.csv'])
    expect(tree(paths[0])).toEqual(tree(folder))
    expect(readFileSync(join(paths[0], 'gpt/104.jsonl'), 'utf8')).toBe('row 104')
  })
})

it('saves, picks and takes drops by path on the desktop', async () => {
  const { page, desktop, chooseMenu } = await withHost(openStandIn)
  const folder = scratch()
  const save = () => page.evaluate(() => window.host.saveFile('chart.png', new Uint8Array([0, 255])))
  expect(await save()).toBe(false)

  desktop.choices.push([join(folder, 'missing/a.png')], [join(folder, 'a.png')])
  expect(await save()).toBe(true)
  expect(desktop.dialogs).toContainEqual(expect.objectContaining({ type: 'error' }))
  expect([...readFileSync(join(folder, 'a.png'))]).toEqual([0, 255])

  desktop.choices.push(['/data/a.csv'])
  expect(await page.evaluate(() => window.host.pickFiles({ extensions: ['.csv'] }))).toEqual(['/data/a.csv'])
  expect(desktop.dialogs.at(-1).filters[0].extensions).toEqual(['csv'])

  const dropped = await page.evaluate(() => {
    const files = [
      Object.assign(new File([], 'a'), { standInPath: '/data/a' }),
      new File([], 'not on a disk'),
    ]
    return window.host.droppedFiles({ files })
  })
  expect(dropped).toEqual(['/data/a'])

  await page.evaluate(() => {
    window.heard = []
    window.host.onCommand((command) => window.heard.push(`ended: ${command}`))()
    window.host.onCommand((...args) => window.heard.push(...args))
  })
  await chooseMenu('Results')
  await expect.poll(() => page.evaluate(() => window.heard)).toEqual(['results'])
})

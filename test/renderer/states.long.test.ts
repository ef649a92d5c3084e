import { join } from 'node:path'
import { expect, it } from 'vitest'
import { seriousFindings } from '../support/accessibility.ts'
import { openWorkbench } from '../support/browser.ts'
import { dropFiles } from '../support/drop.ts'
import { write } from '../support/files.ts'
import { RIGHT, scriptedStudy, WRONG } from '../support/induction.ts'
import { failure } from '../support/model-server.ts'
import { button, choose, open, view } from '../support/page.ts'
import { guess, test } from '../support/wilt.ts'

const SIZES = [
  { width: 1440, height: 900 },
  { width: 1024, height: 700 },
]
const SCREENS = [
  'Studies',
  'New study',
  'Results',
  'Side by side',
  'Playground',
  'Play WILT',
  'Datasets',
  'Question sets',
  'Methods',
  'Models',
]

/** Looks at the screen in both sizes and both themes. RULELAB_SHOTS names a folder for pictures of them. */
async function inspect(page, name) {
  await page.waitForFunction(() => !document.querySelector('.loading, [aria-busy=true]'))
  const faults = await page.getByRole('alert').allTextContents()
  for (const size of SIZES) {
    await page.setViewportSize(size)
    await page.evaluate(
      () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),
    )
    const spills = await page
      .locator('.screen-head, .screen-body')
      .evaluateAll((parts) => parts.some((part) => part.scrollWidth > part.clientWidth))
    if (spills) faults.push(`too wide for ${size.width}`)
    for (const colorScheme of process.env.RULELAB_SHOTS ? ['dark', 'light'] : []) {
      await page.emulateMedia({ colorScheme })
      await page.screenshot({
        path: join(process.env.RULELAB_SHOTS, `${name} ${size.width} ${colorScheme}.png`),
      })
    }
  }
  expect.soft([...faults, ...(await seriousFindings(page))], name).toEqual([])
}

async function inspectViews(page, name) {
  const tabs = page.getByRole('radiogroup', { name: 'View' }).locator('label')
  await tabs.first().waitFor()
  for (const label of await tabs.allTextContents()) {
    await view(page, label)
    await inspect(page, `${name} ${label}`)
  }
}

it('shows every screen of an empty workspace', async () => {
  const { page } = await openWorkbench()
  for (const screen of SCREENS) {
    await open(page, screen)
    await inspect(page, `empty ${screen}`)
    expect(await page.locator('nav [aria-current]').innerText()).toBe(screen)
  }
})

it.each([
  ['induction', { noise_ratio: [0, 0.1, 0.3], position: [0, 7] }, (call) => (call.index % 3 ? RIGHT : WRONG)],
  [
    'wilt',
    { limit: 4, lie_rate: [0, 0.1], data_path: undefined },
    ({ messages }) => (messages.length > 1 ? guess('x < y < z') : test(1, 2, 3)),
  ],
  ['questions', { limit: 6, repeats: 2, data_path: undefined }, () => 'seven'],
])(
  'shows a study of %s with no trial, running, half done with failures, and deleted',
  async (benchmark, more, reply) => {
    const start = Promise.withResolvers()
    let answered = 0
    const { spec, folder } = await scriptedStudy(
      async (call) => {
        await start.promise
        if (++answered > 18) return new Promise(() => {})
        return answered % 7 === 0 ? failure(400, 'The prompt was refused') : reply(call)
      },
      { model: 'gpt,claude' },
    )
    const { page, url } = await openWorkbench()
    await page.getByRole('heading', { name: 'Studies' }).waitFor()
    await dropFiles(page, [write(folder, 'study.yaml', JSON.stringify({ ...spec, benchmark, ...more }))])
    await button(page, 'Start study').click()
    await inspectViews(page, `${benchmark} empty`)

    start.resolve()
    await page.getByText(/^[1-9]\d* of \d+ trials, 2 failed/).waitFor()
    await page.getByRole('radiogroup', { name: 'View' }).getByRole('radio').first().click()
    await inspect(page, `${benchmark} running`)
    await button(page, 'Pause').click()
    await button(page, 'Stop now').click()
    await button(page, 'Resume').waitFor()
    await inspectViews(page, `${benchmark} failed`)
    for (const screen of ['Studies', 'Side by side']) {
      await open(page, screen)
      await inspect(page, `${benchmark} failed ${screen}`)
    }

    await open(page, 'Results')
    const second = await page.context().newPage()
    await second.goto(`${url}#/studies`)
    await choose(second, 'Actions for', 'Delete')
    await button(second, 'Delete').click()
    await page.bringToFront()
    await expect.poll(() => page.locator('.empty h2').allTextContents()).toEqual(['No such study'])
    for (const screen of ['Results', 'Side by side']) {
      await open(page, screen)
      await inspect(page, `${benchmark} deleted ${screen}`)
    }
  },
)

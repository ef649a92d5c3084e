import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, it } from 'vitest'
import { seriousFindings } from '../support/accessibility.ts'
import { marksOf, openWorkbench, saveThrough } from '../support/browser.ts'
import { rulelab, spawnRulelab } from '../support/cli.ts'
import { dropFiles } from '../support/drop.ts'
import { scratch, write } from '../support/files.ts'
import { failsWhenLastIsNoisy, RIGHT, scriptedStudy } from '../support/induction.ts'
import { openLab, runSpec } from '../support/lab.ts'

async function choose(page, study, action) {
  await page.getByRole('button', { name: `Actions for ${study}` }).click()
  await page.getByRole('menuitem', { name: action }).click()
}

it('merges the shards that are dropped on it', async () => {
  const { spec } = await scriptedStudy(() => RIGHT)
  const labs = [openLab(), openLab()]
  for (const [i, lab] of labs.entries()) await runSpec(lab, { ...spec, shard: `${i}/2` })
  const { page } = await openWorkbench()
  const dialog = page.getByRole('dialog')
  await page.getByRole('button', { name: 'Import' }).waitFor()
  await dropFiles(
    page,
    labs.map(({ path }) => dirname(path)),
  )
  await dialog.getByRole('button', { name: 'Import' }).click()
  await dialog.getByText('Imported 4 new trials').waitFor()
  await dialog.getByText('Done', { exact: true }).waitFor()
  expect(await dialog.getByRole('heading', { level: 3 }).allTextContents()).toEqual(['gpt on reverse'])
})

it("imports the research script's files from a drop, offline, and compares them with a run made here", async () => {
  const { args, server, folder } = await scriptedStudy(failsWhenLastIsNoisy, { rows: 2 })
  const [outputs, env] = [join(folder, 'outputs'), { RULELAB_HOME: scratch() }]
  await rulelab([...args, '--noise_ratio', '0,0.1'], { env })
  await rulelab(['export', '--out', outputs], { env })
  await server.close()

  const { page } = await openWorkbench()
  const dialog = page.getByRole('dialog')
  const picker = page.waitForEvent('filechooser')
  await page.getByRole('button', { name: 'Import' }).click()
  await (await picker).setFiles(write(folder, 'notes.txt', 'to do'))
  await dialog.getByRole('button', { name: 'Import' }).click()
  await dialog.getByText(/^notes\.txt: Rulelab cannot tell from this name/).waitFor()
  await dialog.getByRole('button', { name: 'Cancel' }).click()

  await page.getByRole('link', { name: 'New study' }).click()
  await dropFiles(page, [outputs])
  await dialog.getByRole('radio', { name: 'Reference' }).check()
  await dialog.getByRole('button', { name: 'Import' }).click()
  await dialog.getByText('Imported 4 new trials').waitFor()
  await dialog.getByText('Done', { exact: true }).waitFor()
  expect(await seriousFindings(page)).toEqual([])
  await dialog.getByRole('button', { name: 'Open the results' }).click()
  await page.locator('[aria-label*="noise ratio 0%: 100.0%"]').first().waitFor()
  await page.locator('[aria-label*="noise ratio 10%: 0.0%"]').first().waitFor()
  expect((await rulelab(['list', '--json'])).json.studies).toMatchObject([
    { name: 'Import of outputs', scoring: 'reference' },
  ])

  await page.getByRole('link', { name: 'New study' }).click()
  await page.getByRole('checkbox', { name: /^imported-/ }).check()
  await page.getByRole('checkbox', { name: 'caesar', exact: true }).uncheck()
  await page.getByRole('checkbox', { name: '30%' }).uncheck()
  await page.getByRole('button', { name: 'Start study' }).click()
  await page.getByRole('button', { name: 'Add a study' }).click()
  await page.getByRole('menuitemcheckbox', { name: 'Import of outputs' }).click()
  await page.keyboard.press('Escape')
  await expect
    .poll(
      async () =>
        (await marksOf(page, 'Accuracy against noise')).filter((mark) => mark.includes('ratio 10%')),
      { timeout: 30_000 },
    )
    .toEqual([
      expect.stringMatching(/^baseline, .*: 100.0% .* of 2 trials/),
      expect.stringMatching(/^gpt, .*: 0.0% .* of 2 trials/),
    ])
  expect(await page.getByText('Accuracy (%)').count()).toBe(1)
})

it('follows a study in a terminal, then renames, duplicates and deletes it', async () => {
  let allowed = 1
  const { args, server } = await scriptedStudy(
    async ({ index }) => {
      await expect.poll(() => index < allowed, { timeout: 100_000 }).toBe(true)
      return { text: RIGHT, usage: { input: 1000, output: 1000 } }
    },
    { entry: { price: { input: 10, output: 90 } } },
  )
  const { page } = await openWorkbench()
  const dialog = page.getByRole('dialog')
  await page.getByRole('button', { name: 'Run the sample study' }).waitFor()
  const terminal = spawnRulelab(args)
  await page.getByText('Running in a terminal').waitFor()
  await page.getByText('1 of 4 trials').waitFor()
  allowed = 3
  await page.getByText('3 of 4 trials').waitFor()
  await page.getByText('$0.30').waitFor()
  await choose(page, 'gpt on reverse', 'Delete')
  await dialog.getByRole('button', { name: 'Delete' }).click()
  await dialog.getByText('is running. Stop it first').waitFor()
  await dialog.getByRole('button', { name: 'Cancel' }).click()
  allowed = Infinity
  expect((await terminal.done).json.runs).toMatchObject([{ cost: 0.4 }])

  await choose(page, 'gpt on reverse', 'Rename')
  await dialog.getByLabel('Name').fill('Pilot')
  await page.keyboard.press('Enter')
  await page.getByRole('link', { name: 'Pilot' }).waitFor()
  expect(await seriousFindings(page)).toEqual([])

  await choose(page, 'Pilot', 'Duplicate')
  await page.getByText('These are the runs of Pilot').waitFor()
  await page.getByLabel('Name').fill('Noisy')
  await page.getByRole('checkbox', { name: '20%' }).check()
  await page.getByRole('button', { name: 'Start study' }).click()
  await page.waitForURL(/#\/results/)
  await page.getByRole('navigation').getByRole('link', { name: 'Studies' }).click()
  await page.getByRole('listitem').filter({ hasText: 'Noisy' }).getByText('Done').waitFor()
  expect(server.calls).toHaveLength(8)

  await choose(page, 'Noisy', 'Delete')
  await dialog.getByRole('checkbox').check()
  await dialog.getByRole('button', { name: 'Delete and purge' }).click()
  await page.getByText('Deleted "Noisy" and 4 calls. Kept 1 run that other studies share.').waitFor()
  await choose(page, 'Pilot', 'Delete')
  await dialog.getByRole('button', { name: 'Delete' }).click()
  await page.getByRole('heading', { name: /Does the model find the rule/ }).waitFor()
  const again = await rulelab([...args, '--noise_ratio', '0,0.2', '--dry-run'])
  expect(again.json).toMatchObject({ trials: 8, storedTrials: 4, calls: [4, 4] })
})

it('exports the same files as the command line, which say that they are a shard', async () => {
  const { args } = await scriptedStudy(() => RIGHT)
  await rulelab([...args, '--noise_ratio', '0,0.3', '--shard', '0/2'])
  const { page } = await openWorkbench()
  await page.getByRole('link', { name: 'Results', exact: true }).click()
  const formats = { csv: 'Runs (CSV)', md: 'Tables (Markdown)', html: 'Report (HTML)' }
  for (const [format, item] of Object.entries(formats)) {
    const saved = readFileSync(
      await saveThrough(page, page.getByRole('button', { name: 'Export' }), item),
      'utf8',
    )
    const { stdout } = await rulelab(['report', '--format', format])
    // Plot numbers its markers on through all that one process draws.
    expect(saved.replace(/plot-marker-\d+/g, '')).toBe(stdout.replace(/plot-marker-\d+/g, ''))
    expect(saved).toContain('shard')
  }
  const chart = page.getByRole('region', { name: 'Accuracy against noise' })
  const png = await saveThrough(page, chart.getByRole('button', { name: 'Save' }), 'PNG')
  expect(readFileSync(png, 'latin1').slice(0, 4)).toBe('\x89PNG')
})

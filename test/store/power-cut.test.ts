import { expect, it } from 'vitest'
import { startBatchServer } from '../support/batch-server.ts'
import { scratch, write } from '../support/files.ts'
import { RIGHT, scriptedStudy } from '../support/induction.ts'
import { openLab, runSpec } from '../support/lab.ts'

const price = { input: 1, output: 1 }
const EVENTS = {
  reply: 'INSERT ON calls',
  reservation: "INSERT ON ledger WHEN new.kind = 'reserved' AND new.input > 0",
  batch: 'INSERT ON batches WHEN new.remote IS NULL',
  'end of batch': 'UPDATE OF ended_at ON batches',
  verdict: 'INSERT ON verdicts',
}

/** How many of each were written in a commit that SQLite syncs, as SQLite itself tells while it writes them. */
async function syncedIn(spec) {
  const lab = openLab()
  const { workspace } = lab
  workspace.run('CREATE TEMP TABLE synced (event)')
  for (const [event, when] of Object.entries(EVENTS))
    workspace.run(
      `CREATE TEMP TRIGGER "${event}" BEFORE ${when} BEGIN
         INSERT INTO synced SELECT '${event}' FROM pragma_synchronous, pragma_fullfsync WHERE synchronous = 2 AND fullfsync;
       END`,
    )
  expect(await runSpec(lab, spec)).toMatchObject({ status: 'done' })
  const rows = workspace.all('SELECT event, count(*) AS times FROM synced GROUP BY event')
  return Object.fromEntries(rows.map(({ event, times }) => [event, times]))
}

it('waits for the disk with each paid reply, and with each reservation under a budget', async () => {
  const { spec } = await scriptedStudy(() => RIGHT, { entry: { price } })
  expect(await syncedIn(spec)).toEqual({ reply: 4 })
  expect(await syncedIn({ ...spec, budget: 1 })).toEqual({ reply: 4, reservation: 4 })
  expect(await syncedIn({ ...spec, model: 'baseline' })).toEqual({})
})

it('waits for the disk before a batch goes out, and once its results are in', async () => {
  const { spec } = await scriptedStudy(() => RIGHT)
  const server = await startBatchServer(() => RIGHT)
  const config_path = write(
    scratch(),
    'models.json',
    JSON.stringify({ gpt: server.entry('openai', { price }) }),
  )
  expect(await syncedIn({ ...spec, config_path, batch: true })).toEqual({ batch: 1, 'end of batch': 1 })
})

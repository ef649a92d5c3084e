import { expect, it, onTestFinished } from 'vitest'
import { Threads, threadTasks } from '../../../src/engine/lab/threads.ts'
import { scratch, write } from '../../support/files.ts'

it('fails the tasks of a thread that cannot load, and starts afresh for the next', async () => {
  const next = () => {}
  threadTasks({ next })
  const folder = scratch()
  const threads = new Threads(1, write(folder, 'entry.mjs', 'throw new Error("half installed")'))
  onTestFinished(() => threads.close())
  const results = await Promise.allSettled([threads.run(next), threads.run(next)])
  const reason = { name: 'RulelabError', message: expect.stringMatching(/cannot start \(half installed\)/) }
  expect(results).toMatchObject([{ reason }, { reason }])

  write(folder, 'entry.mjs', 'export default ({ name }) => ({ value: name })')
  expect(await threads.run(next)).toBe('next')
})

import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, it } from 'vitest'
import { spawnRulelab, testHome } from '../support/cli.ts'
import { root } from '../support/files.ts'

const NODE_OPTIONS = `--import ${pathToFileURL(join(root, 'test/support/network-drive.ts')).href}`
const on = (MACHINE, args) => spawnRulelab(args, { env: { NODE_OPTIONS, MACHINE } })
const STUDY = ['questions', '--model', 'baseline', '--limit', 1, '--trials', 1]

it('lets one machine at a time write a workspace on a network drive', async () => {
  const server = on('login1', ['serve', '--port', 0])
  await server.waitFor(/Rulelab is at/)
  expect(await on('login1', STUDY).done).toMatchObject({ code: 0 })

  const refused = await on('node7', [...STUDY, '--seed', 1]).done
  expect(refused.code).not.toBe(0)
  expect(refused.stderr).toMatch(/is open on login1\. .*--workspace/)
  expect((await on('node7', ['list']).done).stdout).toContain('baseline on starter')

  server.child.kill('SIGKILL')
  await server.done
  expect(await on('node7', [...STUDY, '--seed', 1]).done).toMatchObject({ code: 0 })
})

it('leaves no such lock on a local disk', async () => {
  expect(await spawnRulelab(STUDY).done).toMatchObject({ code: 0 })
  expect(readdirSync(testHome()).filter((name) => name.startsWith('workspace'))).toEqual(['workspace.db'])
})

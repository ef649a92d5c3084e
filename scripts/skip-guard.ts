import { existsSync, readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Reporter, TestCase, TestModule } from 'vitest/node'

const lacksPublicData = !existsSync(
  resolve(import.meta.dirname, '..', process.env.RULELAB_SHARED ?? '../shared', 'data'),
)

function maySkip({ fullName, module }: TestCase): boolean {
  if (module.moduleId.endsWith('test/main/desktop.test.ts'))
    return fullName.startsWith('the real Electron binary')
  return lacksPublicData && readFileSync(module.moduleId, 'utf8').includes('hasPublicData')
}

/** A vitest reporter that fails the run if a test was skipped, unless it needs what this machine cannot have. */
export default class SkipGuard implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]): void {
    for (const test of modules.flatMap(({ children }) => [...children.allTests('skipped')])) {
      if (maySkip(test)) continue
      console.error(`Skipped, but must run here: ${test.module.relativeModuleId} > ${test.fullName}`)
      process.exitCode = 1
    }
  }
}

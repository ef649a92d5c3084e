import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { defineConfig } from 'vitest/config'

const LONG = 'test/**/*.long.test.ts'
/** These replace or reload modules. The other files share processes, and so their sandboxes and commands. */
const ALONE = ['test/main/desktop.test.ts', 'test/store/open-files.test.ts', 'test/models/saved.test.ts']

export default defineConfig(({ mode }) => ({
  test: {
    projects:
      mode === 'long'
        ? [{ extends: true, test: { include: [LONG] } }]
        : [
            { extends: true, test: { name: 'alone', include: ALONE } },
            {
              extends: true,
              test: {
                name: 'shared',
                include: ['test/**/*.test.ts'],
                exclude: [LONG, ...ALONE],
                isolate: false,
                experimental: { viteModuleRunner: false, nodeLoader: false },
              },
            },
          ],
    setupFiles: 'test/support/between-files.ts',
    // Most tests wait for child processes for part of their time. A browser and its server keep a core busy.
    maxWorkers: Math.min(8, availableParallelism() + (mode === 'long' ? 0 : 1)),
    // Importing the real package would start its download.
    alias: [
      { find: /^electron$/, replacement: join(import.meta.dirname, 'test/support/electron-stand-in.ts') },
    ],
    env: {
      // Packages that the developer has added would change what the sandbox can import.
      RULELAB_HOME: join(import.meta.dirname, 'test-results/home'),
      // Hundreds of commands and threads then share one compilation of the code.
      NODE_COMPILE_CACHE: join(import.meta.dirname, 'test-results/compiled'),
    },
    // Generous on purpose: these only end a hung test or wait. Speed is measured in bench/.
    testTimeout: 300_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
}))

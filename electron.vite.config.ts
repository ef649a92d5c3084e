import { resolve } from 'node:path'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'

// Vite lists each package that it bundles, with its licence.
const license = { fileName: 'LICENSES.md' }

export default defineConfig({
  main: {
    build: {
      target: 'node24',
      license,
      rolldownOptions: {
        input: {
          main: resolve('src/main/index.ts'),
          cli: resolve('src/cli/index.ts'),
          run: resolve('src/cli/program.ts'),
          thread: resolve('src/api/thread.ts'),
        },
        output: { chunkFileNames: 'chunks/[name]-[hash].js' },
      },
    },
  },
  preload: {
    build: {
      target: 'node24',
      // A sandboxed preload cannot be an ES module.
      rolldownOptions: {
        input: { preload: resolve('src/preload/index.ts') },
        output: { format: 'cjs', entryFileNames: '[name].cjs' },
      },
    },
  },
  renderer: {
    base: './',
    plugins: [react()],
    build: {
      // `rulelab serve` shows the same pages in whichever browser the user has.
      target: 'es2023',
      minify: true,
      license,
      // The content security policy allows no `data:` fonts.
      assetsInlineLimit: 0,
      // The pages load from the local disk.
      chunkSizeWarningLimit: 2000,
      // Charts load on demand for the command line's sake. The window needs them at once.
      rolldownOptions: { checks: { ineffectiveDynamicImport: false } },
    },
  },
})

// node scripts/build.ts [sandbox] [numpy] [main] [preload] [renderer] [--force] [--prune]
import { spawnSync } from 'node:child_process'
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import {
  filesUnder,
  fingerprint,
  forget,
  isFresh,
  prune,
  publish,
  record,
  stagingFolder,
} from './build-outputs.ts'
import { withLock } from './lock.js'

type Bundle = 'main' | 'preload' | 'renderer'

interface Target {
  name: Bundle | 'sandbox' | 'numpy'
  inputs: string[]
  except?: string
}

const BUNDLER = ['package.json', 'package-lock.json', 'tsconfig.json', 'electron.vite.config.ts']

const TARGETS: Target[] = [
  {
    name: 'sandbox',
    inputs: [
      'package-lock.json',
      'scripts/build-sandbox.ts',
      'scripts/sandbox-licences.ts',
      'src/sandbox',
      'src/python',
      'resources/sandbox',
    ],
  },
  { name: 'numpy', inputs: ['scripts/build-numpy.ts', 'src/sandbox/packages/numpy.ts'] },
  { name: 'main', inputs: [...BUNDLER, 'src', 'resources'], except: join('src', 'renderer') },
  { name: 'preload', inputs: [...BUNDLER, 'src/preload', 'src/workbench/bridge.ts'] },
  {
    name: 'renderer',
    inputs: [...BUNDLER, 'src/renderer', 'src/ui', 'src/benchmarks', 'src/figures', 'resources/icons'],
  },
]

// A Rulelab that is running may still load a chunk of the build before.
const KEEP_OLD_FILES_MS = 60 * 60_000

function buildSandbox(): string[] {
  const { status } = spawnSync(process.execPath, ['scripts/build-sandbox.ts'], { stdio: 'inherit' })
  if (status !== 0) throw new Error('scripts/build-sandbox.ts failed')
  return filesUnder('out/sandbox')
}

/** It may fail, as it does offline. Each later build then tries again, but waits little unless it is for a release. */
function buildNumpy(isPatient: boolean): string[] | undefined {
  const failed = join('out', '.numpy.failed')
  const seconds = isPatient || !existsSync(failed) ? '30' : '3'
  if (spawnSync(process.execPath, ['scripts/build-numpy.ts', seconds], { stdio: 'inherit' }).status === 0) {
    rmSync(failed, { force: true })
    return filesUnder('out/numpy')
  }
  writeFileSync(failed, '')
  console.error(
    'Going on without NumPy: trials whose code needs it will wait unscored. The next build tries again, and so does "rulelab packages add numpy".',
  )
  return undefined
}

async function bundle(name: Bundle): Promise<string[]> {
  const [{ resolveConfig }, { build, mergeConfig }] = await Promise.all([
    import('electron-vite'),
    import('vite'),
  ])
  const { config } = await resolveConfig({ logLevel: 'warn' }, 'build', 'production')
  const outDir = resolve(stagingFolder(name))
  await build(mergeConfig(config?.[name] ?? {}, { build: { outDir, emptyOutDir: true } }))
  return publish(name)
}

const { values: flags, positionals: chosen } = parseArgs({
  allowPositionals: true,
  options: { force: { type: 'boolean' }, prune: { type: 'boolean' } },
})

async function update({ name, inputs, except }: Target): Promise<void> {
  // Taken first, so that an edit made during the build leaves the target stale.
  const hash = fingerprint(inputs, except)
  if (flags.force || !isFresh(name, hash)) {
    console.error(`Building ${name}…`)
    forget(name)
    const files =
      name === 'numpy'
        ? buildNumpy(Boolean(flags.force || flags.prune))
        : name === 'sandbox'
          ? buildSandbox()
          : await bundle(name)
    if (!files) return
    record(name, hash, files)
  }
  prune(name, flags.prune ? 0 : KEEP_OLD_FILES_MS)
}

const names: string[] = TARGETS.map(({ name }) => name)
const unknown = chosen.find((name) => !names.includes(name))
if (unknown) {
  console.error(`There is no build target "${unknown}". Choose from ${names.join(', ')}.`)
  process.exit(2)
}

process.chdir(join(import.meta.dirname, '..'))
for (const target of TARGETS.filter(({ name }) => chosen.length === 0 || chosen.includes(name))) {
  try {
    await withLock(join('out', `.${target.name}.lock`), () => update(target))
  } catch (error) {
    console.error(`Could not build ${target.name}: ${error instanceof Error ? error.message : String(error)}`)
    process.exitCode = 1
  }
}

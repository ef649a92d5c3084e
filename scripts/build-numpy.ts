/** Writes NumPy's wheel and its licences to out/numpy. The argument is how many seconds the index has to answer. */
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { strFromU8, unzipSync } from 'fflate'
import { messageOf } from '../src/base/errors.ts'
import { rename } from '../src/base/rename.ts'
import { download } from '../src/files/download.ts'
import { NUMPY, NUMPY_FILE, NUMPY_PATH, numpyAddress } from '../src/sandbox/packages/numpy.ts'
import { sha256Of } from '../src/sandbox/packages/wheel.ts'

const folder = dirname(NUMPY_PATH)
const seconds = Number(process.argv[2])

async function fetchWheel(): Promise<Buffer> {
  const timer = setTimeout(() => {
    // An exit would wait for a name server that does not answer.
    process.stderr.write(`The package index did not answer in ${seconds} s.\n`, () =>
      process.kill(process.pid),
    )
  }, seconds * 1000)
  const address = await numpyAddress().finally(() => clearTimeout(timer))
  const wheel = await download(address)
  if (sha256Of(wheel) !== NUMPY.sha256)
    throw new Error(`The index's ${NUMPY_FILE} is not the file that NumPy published: its SHA-256 differs.`)
  return wheel
}

function licencesIn(wheel: Buffer): string {
  const files = unzipSync(wheel, { filter: ({ name }) => name.includes('.dist-info/licenses/') })
  const texts = Object.entries(files).map(([path, text]) => `## ${path}\n\n${strFromU8(text).trim()}\n`)
  return [
    `# Licenses\n\nThis folder holds NumPy ${NUMPY.version}, as published. These are its notices.\n`,
    ...texts,
  ].join('\n')
}

try {
  const present = existsSync(NUMPY_PATH) && readFileSync(NUMPY_PATH)
  const isPinned = present && sha256Of(present) === NUMPY.sha256
  if (!isPinned) rmSync(folder, { recursive: true, force: true })
  const wheel = isPinned ? present : await fetchWheel()
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'LICENSES.md'), licencesIn(wheel))
  writeFileSync(`${NUMPY_PATH}.tmp`, wheel)
  rename(`${NUMPY_PATH}.tmp`, NUMPY_PATH)
} catch (error) {
  console.error(messageOf(error))
  process.exitCode = 1
}

/** The NumPy that comes with Rulelab. The build fetches its wheel, and may have been offline. */
import { inputError, TrialFault } from '../../base/errors.ts'
import { packagePath } from '../../base/paths.ts'
import { term } from '../../base/terms.ts'
import { download } from '../../files/download.ts'
import type { Installed } from './installed.ts'

export const NUMPY: Installed = {
  name: 'numpy',
  version: '2.6.0',
  modules: ['numpy'],
  depends: [],
  sha256: '25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc',
}

export const NUMPY_FILE = `numpy-${NUMPY.version}-cp314-cp314-pyemscripten_2026_0_wasm32.whl`
export const NUMPY_PATH = packagePath('out', 'numpy', NUMPY_FILE)

export function numpyFault(): TrialFault {
  return new TrialFault(
    `NumPy could not be fetched when Rulelab was built, so code that needs it gets no verdict yet. Once you are online, use ${term('addPackage', 'numpy')}.`,
  )
}

/** Where PyPI, or the index that `PIP_INDEX_URL` names, keeps the wheel. */
export async function numpyAddress(): Promise<string> {
  const index = process.env.PIP_INDEX_URL || 'https://pypi.org/simple'
  const page = URL.parse(`${index.replace(/\/+$/, '')}/numpy/`)
  if (!page) throw inputError('PIP_INDEX_URL is not a valid address.')
  const html = String(await download(page.href, { isPage: true }))
  const link = html.match(/(?<=href=["'])[^"']+/g)?.find((href) => href.includes(NUMPY_FILE))
  if (!link) throw inputError(`The index at ${page.host} has no ${NUMPY_FILE}.`)
  const file = new URL(link.replaceAll('&amp;', '&'), page)
  file.hash = ''
  if (file.origin === page.origin) Object.assign(file, { username: page.username, password: page.password })
  return file.href
}

const { existsSync } = require('node:fs')
const { dirname, join } = require('node:path')

const NO_NODE =
  `Rulelab needs Node 24 (24.16 or later). This is Node ${process.versions.node}, and Rulelab's own copy is not installed. ` +
  `Run \`npm install && npm rebuild node\` in ${dirname(__dirname)} with install scripts allowed, or install Node 24.`

/** @returns {string | undefined} This Node if it will do, or else the binary of the `node` package. */
function findNode() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)
  // In the others, `node:sqlite` cuts a text off at its first NUL character.
  if ((major === 24 && minor >= 16) || (major === 26 && minor >= 1) || major > 26) return process.execPath
  const binary = process.platform === 'win32' ? 'node.exe' : 'node'
  const folders = require.resolve.paths('node') ?? []
  return folders.map((folder) => join(folder, 'node', 'bin', binary)).find((path) => existsSync(path))
}

module.exports = { findNode, NO_NODE }

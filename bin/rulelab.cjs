#!/usr/bin/env node
// Any Node may start this file, so it loads nothing of Rulelab until it runs under the right one.
const { existsSync } = require('node:fs')
const { enableCompileCache } = require('node:module')
const { join } = require('node:path')
const { pathToFileURL } = require('node:url')
const { findNode, NO_NODE } = require('./find-node.cjs')
const { followLauncher, relaunch } = require('./relaunch.cjs')

const root = join(__dirname, '..')
const cli = join(root, 'out', 'main', 'cli.js')
const node = findNode()

if (!existsSync(cli)) {
  console.error(`Rulelab is not built yet. Run \`npm run build\` in ${root}, then try again.`)
  process.exitCode = 2
} else if (!node) {
  console.error(NO_NODE)
  process.exitCode = 2
} else if (followLauncher() || node === process.execPath) {
  enableCompileCache()
  import(pathToFileURL(cli).href).catch((error) => {
    console.error(error)
    process.exit(1)
  })
} else {
  relaunch(node, [__filename, ...process.argv.slice(2)])
}

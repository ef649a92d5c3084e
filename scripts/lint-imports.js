// An oxlint plugin that keeps imports pointing one way. Imports of types count too.
import { globSync, readFileSync } from 'node:fs'
import { posix, relative, sep } from 'node:path'

/** The folders of `src`. Each imports only from those after it. */
const LAYERS = `main preload renderer cli api benchmarks ui terminal workbench
  engine/measures
  engine/transfer engine/run engine/plan engine/results engine/trial engine/scripts engine/contract
  engine/lab figures stats store models sandbox files python base`.split(/\s+/)

const IN_WINDOW = /^src\/(?:renderer\/|ui\/|benchmarks\/(?:ui\.ts|\w+\/ui\/))/
/** Code that needs no Node, and so runs in a window too. */
const PORTABLE =
  /^src\/(?:figures\/|base\/(?:errors|lists|terms)\.ts|stats\/contrast\.ts|workbench\/bridge\.ts|benchmarks\/\w+\/(?:figures\/|screens\.ts))/
const DRIVERS = /^(?:node:sqlite|openai|@anthropic-ai)(?:\/|$)/

/** @type {(path: string) => number} */
const layerOf = (path) => LAYERS.findIndex((layer) => path.startsWith(`src/${layer}/`))
/** @type {(path: string) => string | undefined} */
const benchmarkOf = (path) => /^src\/benchmarks\/(\w+)\//.exec(path)?.[1]
/** @type {(file: string, source: string) => string} */
const resolved = (file, source) => (source.startsWith('.') ? posix.join(posix.dirname(file), source) : source)

/** @type {(file: string, target: string) => [string, string] | undefined} The two folders side by side that an import joins. */
function foldersJoined(file, target) {
  const [from, to] = [file, target].map((path) => path.split('/').slice(0, -1))
  const depth = from?.findIndex((name, i) => name !== to?.[i]) ?? -1
  if (depth < 1 || !to?.[depth] || !from) return undefined
  return [from.slice(0, depth + 1).join('/'), to.slice(0, depth + 1).join('/')]
}

/** @type {[string, string][] | undefined} */
let joins

/** @type {(from: string, to: string, met?: Set<string>) => boolean} Whether imports lead from one folder to another. */
function leadsTo(from, to, met = new Set()) {
  joins ??= globSync('src/**/*.{ts,tsx}').flatMap((path) =>
    [...readFileSync(path, 'utf8').matchAll(/(?:from |import[ (])'(\.[^']+)'/g)].flatMap(
      ([, source = '']) => {
        const file = path.replaceAll(sep, '/')
        const folders = foldersJoined(file, resolved(file, source))
        return folders ? [folders] : []
      },
    ),
  )
  met.add(from)
  return from === to || joins.some(([a, b]) => a === from && !met.has(b) && leadsTo(b, to, met))
}

/** @type {(file: string, target: string, isType: boolean) => string | undefined} */
function faultOf(file, target, isType) {
  const isOurs = target.startsWith('src/')
  if (/^electron(?:-runtime)?(?:\/|$)/.test(target) && !/^src\/(?:main|preload)\//.test(file))
    return 'Only main and preload import electron: under plain Node, that starts a download.'
  if (!file.startsWith('src/')) return undefined
  if (layerOf(file) === -1) return 'Give this folder its place in scripts/lint-imports.js.'
  if (isOurs && layerOf(target) < layerOf(file))
    return `${LAYERS[layerOf(file)]} is below what it imports here.`
  if (
    benchmarkOf(target) &&
    benchmarkOf(target) !== benchmarkOf(file) &&
    posix.dirname(file) !== 'src/benchmarks'
  )
    return 'A benchmark is reached only through the lists of benchmarks.'
  if (benchmarkOf(file) && DRIVERS.test(target)) return 'A benchmark knows no database and no provider.'
  if (!isType && !IN_WINDOW.test(file) && (IN_WINDOW.test(target) || /^react(?:-dom)?(?:\/|$)/.test(target)))
    return 'Only code that runs in a window imports a window’s code.'
  const needsNode = isOurs ? !IN_WINDOW.test(target) && !PORTABLE.test(target) : target.startsWith('node:')
  if (!isType && needsNode && (IN_WINDOW.test(file) || PORTABLE.test(file)))
    return 'A window takes only types from here, and reaches the rest through the api.'
  const [from, to] = (isOurs && foldersJoined(file, target)) || []
  return from && to && leadsTo(to, from) ? `${from} and ${to} import each other in a circle.` : undefined
}

/**
 * @typedef {{ source?: { value?: unknown } | null, importKind?: string, exportKind?: string }} ImportNode
 * @param {{ filename: string, report(problem: { node: ImportNode, message: string }): void }} context
 * @returns {Record<string, (node: ImportNode) => void>}
 */
function create(context) {
  const file = relative('.', context.filename).replaceAll(sep, '/')
  /** @type {(node: ImportNode) => void} */
  const check = (node) => {
    const source = node.source?.value
    const isType = (node.importKind ?? node.exportKind) === 'type'
    const message = typeof source === 'string' && faultOf(file, resolved(file, source), isType)
    if (message) context.report({ node, message })
  }
  return {
    ImportDeclaration: check,
    ImportExpression: check,
    ExportNamedDeclaration: check,
    ExportAllDeclaration: check,
  }
}

export default { meta: { name: 'rulelab' }, rules: { imports: { create } } }

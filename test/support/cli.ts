import { spawn } from 'node:child_process'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { onTestFinished } from 'vitest'
import { root, scratch } from './files.ts'
import { runWarm } from './warm-commands.ts'

const USERS_OWN =
  /_API_KEY$|_AUTH_TOKEN$|^(OPENAI|ANTHROPIC|RULELAB|ELECTRON)_|^(WAYLAND_)?DISPLAY$|^FORCE_COLOR$/i

let home

/** The RULELAB_HOME that all commands of the current test share. In `beforeAll`, pass your own in `env`. */
export function testHome() {
  if (!home) {
    home = scratch()
    onTestFinished(() => {
      home = undefined
    })
  }
  return home
}

/** This process's environment without the user's keys, workspace and display. */
export function cleanEnv(env = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !USERS_OWN.test(name))
  return { ...Object.fromEntries(inherited), ...env, RULELAB_HOME: env.RULELAB_HOME ?? testHome() }
}

/** Runs `cleanUp` when the current test ends. In `beforeAll` there is no such test, and the caller cleans up. */
export function afterThisTest(cleanUp) {
  try {
    onTestFinished(cleanUp)
  } catch {}
}

function parsed(text) {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/**
 * Starts the built command line. `done` resolves to `{ code, signal, stdout, stderr, json }`, and
 * `waitFor(pattern)` to the pattern's first match in the output.
 */
export function spawnRulelab(args, options = {}) {
  const { env, cwd = root, node = process.execPath, launcher = join(root, 'bin/rulelab.cjs') } = options
  const child = spawn(node, [launcher, ...args.map(String)], {
    cwd,
    env: cleanEnv(env),
    detached: options.detached,
    uid: options.uid,
    gid: options.gid,
    stdio: [options.stdin ?? 'ignore', 'pipe', 'pipe'],
  })
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text))
  }
  const done = new Promise((resolve, reject) => {
    child.on('error', reject)
    child.on('close', (code, signal) => resolve({ code, signal, ...output, json: parsed(output.stdout) }))
  })
  afterThisTest(async () => {
    child.kill('SIGKILL')
    await done
  })

  const waitFor = (pattern) =>
    new Promise((resolve, reject) => {
      const look = () => {
        const match = output.stdout.match(pattern) ?? output.stderr.match(pattern)
        if (match) resolve(match)
      }
      look()
      child.stdout.on('data', look)
      child.stderr.on('data', look)
      done.then(
        ({ stderr }) => reject(new Error(`rulelab ended without printing ${pattern}\n${stderr}`)),
        reject,
      )
    })

  return { child, output, done, waitFor }
}

/**
 * Runs the built command line to its end, in a process that is kept for later commands, unless an option needs a new
 * one. `json` is undefined unless stdout is one JSON value.
 */
export async function rulelab(args, options = {}) {
  const { env, cwd = root, ...others } = options
  if (Object.keys(others).length > 0 || env?.NODE_OPTIONS) return spawnRulelab(args, options).done
  const { done, cut } = runWarm({ args: args.map(String), cwd, env: cleanEnv(env) })
  afterThisTest(async () => {
    cut()
    await done
  })
  const result = await done
  return { ...result, json: parsed(result.stdout) }
}

export const csvRows = (text) => parse(text, { columns: true, bom: true })

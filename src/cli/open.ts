import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { realpathSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { sandboxCure } from '../base/apparmor.ts'
import { messageOf } from '../base/errors.ts'
import { packagePath, workspacePath } from '../base/paths.ts'
import { runningNode } from '../sandbox/locate.ts'
import { onStopSignal } from '../terminal/terminal.ts'
import { serve } from './serve.ts'
import { downloadElectron, findElectron } from './server/electron-binary.ts'

// Electron that lacks a library, a display or its sandbox ends within moments.
const START_UP_MS = 15_000
// The app has shown the user why, in a dialog.
const WORKSPACE_REFUSED = 2
const LAST_WORDS_MS = 1000
const KEPT_CHARACTERS = 65_536
// What Chromium says as it gives up, with no user namespaces and no helper that runs as root.
const NO_SANDBOX = /SUID sandbox helper|No usable sandbox|Failed to move to new namespace/

interface Obstacle {
  reason: string
  cure?: string
}

function hasDisplay(): boolean {
  if (process.platform === 'darwin' || process.platform === 'win32') return !process.env.SSH_CONNECTION
  return Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)
}

function startElectron(electron: string, workspace?: string): ChildProcess {
  return spawn(electron, [packagePath(), ...(workspace ? [`--workspace=${workspacePath(workspace)}`] : [])], {
    env: {
      ...process.env,
      // An editor's terminal may set this variable, and Electron would then open no window.
      ELECTRON_RUN_AS_NODE: undefined,
      // On Windows it would join the console by itself, where Ctrl-C ends it with no clean stop.
      ELECTRON_NO_ATTACH_CONSOLE: '1',
      // For the sandbox, where npm has not let the `node` package fetch its binary.
      RULELAB_LAUNCHER_NODE: runningNode(),
    },
    // Windows has no signal that asks a program to quit, so a message does.
    stdio: ['ignore', 'pipe', 'pipe', process.platform === 'win32' ? 'ipc' : 'ignore'],
    // Apart from the terminal, so that Ctrl-C reaches the app once and its renderers never.
    detached: true,
  })
}

/** Passes the app's output on. The result is called once the app has ended, and gives the first of its errors. */
function relayOutput(app: ChildProcess): () => Promise<string> {
  let errors = ''
  app.stdout?.on('data', (chunk: Buffer) => process.stdout.write(chunk))
  app.stderr?.on('data', (chunk: Buffer) => {
    process.stderr.write(chunk)
    if (errors.length < KEPT_CHARACTERS) errors += String(chunk)
  })
  const closed = new Promise((resolve) => app.once('close', resolve))
  return async () => {
    // A program that the app has started may outlive it, and hold the pipes open.
    await Promise.race([closed, sleep(LAST_WORDS_MS, undefined, { ref: false })])
    app.stdout?.destroy()
    app.stderr?.destroy()
    return errors
  }
}

/** Runs the desktop app to its end. Returns the obstacle if it could not start. */
async function runDesktop(workspace?: string): Promise<Obstacle | undefined> {
  if (!hasDisplay()) return { reason: 'there is no display' }
  let electron: string
  try {
    electron = findElectron() ?? downloadElectron()
  } catch (error) {
    return { reason: `Electron could not be downloaded (${messageOf(error)})` }
  }

  const startedAt = performance.now()
  // Listening comes first, or an early Ctrl-C would leave the app behind.
  let stops = 0
  const stopListening = onStopSignal(() => {
    if (++stops === 1) console.error('Closing once any calls in flight have landed; Ctrl-C again cuts them.')
    // The callback takes the error of a message to an app that has just ended. One that heeds neither of two is hung.
    if (app.connected && stops <= 2) app.send(stops === 1 ? 'quit' : 'cut', () => {})
    else app.kill('SIGTERM')
  })
  const app = startElectron(electron, workspace)
  const lastWords = relayOutput(app)
  try {
    const [code, signal] = await once(app, 'exit')
    const errors = await lastWords()
    if (code === 0 || stops > 0) return undefined
    if (code === WORKSPACE_REFUSED || performance.now() - startedAt >= START_UP_MS) {
      process.exitCode = code === WORKSPACE_REFUSED ? code : 1
      return undefined
    }
    if (NO_SANDBOX.test(errors)) {
      // AppArmor goes by the path with no links in it.
      const cure = sandboxCure(realpathSync(electron))
      return { reason: 'this system denies Chromium its sandbox, and Rulelab does not turn that off', cure }
    }
    if (errors.includes('Running as root')) return { reason: 'Chromium has no sandbox when root starts it' }
    return { reason: `Electron ended with ${signal ?? `exit code ${code}`} as it started` }
  } catch (error) {
    return { reason: `Electron did not start (${messageOf(error)})` }
  } finally {
    stopListening()
  }
}

function openInBrowser(url: string): void {
  const openers: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
    darwin: ['open'],
    win32: ['rundll32', 'url.dll,FileProtocolHandler'],
  }
  const [command, ...args] = openers[process.platform] ?? ['xdg-open']
  spawn(command, [...args, url], { detached: true, stdio: 'ignore' })
    .on('error', () => console.error('No browser opened by itself: open the address above.'))
    .unref()
}

/** Opens the desktop app, or the same workbench in a browser where that cannot start. */
export async function openApp({ workspace }: { workspace?: string }): Promise<void> {
  const obstacle = await runDesktop(workspace)
  if (!obstacle) return
  console.error(
    `The desktop window cannot open: ${obstacle.reason}. The same workbench runs in your browser instead.`,
  )
  if (obstacle.cure) console.error(`\n${obstacle.cure}\n`)
  await serve({ workspace, onReady: hasDisplay() ? openInBrowser : undefined })
}

import { Notification, powerSaveBlocker } from 'electron'
import { forApp } from '../base/terms.ts'
import type { Workbenches } from '../workbench/workbenches.ts'
import { currentWindow, showWindow } from './window.ts'

const NO_PROGRESS_BAR = -1

// A notice that is garbage-collected no longer reports its click.
let latestNotice: Notification | undefined

/** Shows running studies in the dock or task bar, keeps the machine awake for them, and tells of their end. */
export function showActivity(workbenches: Workbenches): void {
  let blocker: number | undefined
  workbenches.on('activity', ({ running, progress }) => {
    currentWindow()?.setProgressBar(running > 0 ? progress : NO_PROGRESS_BAR)
    if (running > 0) {
      blocker ??= powerSaveBlocker.start('prevent-app-suspension')
    } else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker)
      blocker = undefined
    }
  })

  workbenches.on('end', ({ name, status, message }) => {
    if (currentWindow()?.isFocused() || !Notification.isSupported()) return
    latestNotice = new Notification({
      title: status === 'done' ? 'Study finished' : 'Study stopped',
      body: message ? `${name}: ${forApp(message)}` : name,
    })
    latestNotice.on('click', () => showWindow())
    latestNotice.show()
  })
}

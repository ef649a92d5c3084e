import { createTRPCClient, httpLink, type TRPCClient } from '@trpc/client'
import type { AnyTRPCRouter } from '@trpc/server'
import type { Bridge } from '../../workbench/bridge.ts'
import type { routes } from '../../workbench/routes.ts'
import { browserHost, callServer } from './browser.ts'

declare global {
  interface Window {
    /** Present in the desktop app only. */
    rulelab?: Bridge
  }
}

/** What the screens need from the program around them. A browser cannot tell that a save was cancelled. */
interface Host extends Pick<Bridge, 'saveFile' | 'pickFiles' | 'onCommand'> {
  kind: 'desktop' | 'browser'
  /** Paths of the dropped files and folders. Call it before any `await`: `data` empties when the event ends. */
  droppedFiles(data: DataTransfer): Promise<string[]>
}

const bridge = window.rulelab

export const host: Host = bridge
  ? {
      ...bridge,
      kind: 'desktop',
      droppedFiles: async (data) => [...data.files].map((file) => bridge.pathOf(file)).filter(Boolean),
    }
  : browserHost

/** A client of the shared routes and of a benchmark's own. */
export const apiWith = <Routes extends AnyTRPCRouter>(): TRPCClient<typeof routes> & TRPCClient<Routes> => api

export const api = createTRPCClient<typeof routes>({
  links: [
    httpLink({
      url: '/',
      // A query's input would not always fit in an address.
      methodOverride: 'POST',
      async fetch(url, init) {
        const procedure = typeof url === 'string' ? url.slice(1) : ''
        const body = typeof init?.body === 'string' ? init.body : undefined
        if (!bridge) return callServer({ procedure, body }, init?.signal)
        const answer = await bridge.callApi({ procedure, body })
        return new Response(answer.body, { status: answer.status })
      },
    }),
  ],
})

export const fileName = (path: string): string => path.split(/[\\/]/).at(-1)!

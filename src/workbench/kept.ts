import { z } from 'zod'
import { PrivateFile } from '../files/private-file.ts'
import { createRouter, procedure } from './trpc.ts'

const file = new PrivateFile('browser.json', z.string())

/** A copy of a browser's drafts and places. It stores them by port, and the next server may listen on another. */
export const kept = createRouter({
  read: procedure.query(() => [...file.read()]),
  write: procedure
    .input(z.object({ name: z.string(), text: z.string() }))
    .mutation(({ input }) => file.set(input.name, input.text)),
})

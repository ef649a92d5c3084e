import { z } from 'zod'
import { initTRPC, TRPCError } from '@trpc/server'
import { messageOf, TrialFault } from '../base/errors.ts'
import { workspaceFault } from '../store/workspace.ts'
import type { Workbench } from './workbench.ts'

const trpc = initTRPC.context<Workbench>().create({ isDev: false })

export const createRouter = trpc.router

/** Passes on the user's faults as bad requests, in the core's own words. */
export const procedure = trpc.procedure.use(async ({ ctx, next }) => {
  const result = await next()
  const cause = result.ok ? undefined : result.error.cause
  const fault = cause instanceof TrialFault ? cause : cause && workspaceFault(cause, ctx.lab.path)
  if (fault) throw new TRPCError({ code: 'BAD_REQUEST', message: messageOf(fault), cause: fault })
  return result
})

const index = z.int().min(0)

export const trialAddress = z.object({ run: z.string(), ordinal: index, repeat: index })

export const { mergeRouters } = trpc

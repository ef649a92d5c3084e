import { z } from 'zod'
import type { Lab } from '../../engine/lab/lab.ts'
import { threadTasks } from '../../engine/lab/threads.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import { filtered } from '../../workbench/compare.ts'
import { createRouter, procedure } from '../../workbench/trpc.ts'
import { analyseStudies, runsByPerson } from './queries/overview.ts'
import { gameRequest, PersonGame } from './queries/person-game.ts'

threadTasks({ analyseStudies, runsByPerson })

const ofStudy = procedure.input(z.object({ study: z.string().min(1) }))
const typed = z.string().max(2000)

const games = new WeakMap<Lab, PersonGame>()

function gameOf({ lab, playground }: { lab: Lab; playground: Sandbox }): PersonGame {
  if (!games.has(lab)) games.set(lab, new PersonGame(lab.workspace, playground))
  return games.get(lab)!
}

const play = createRouter({
  current: procedure.query(({ ctx }) => gameOf(ctx).view),
  start: procedure.input(gameRequest).mutation(async ({ ctx, input }) => {
    await ctx.playground.ready()
    gameOf(ctx).start(input)
  }),
  test: procedure.input(z.object({ text: typed })).mutation(({ ctx, input }) => gameOf(ctx).test(input.text)),
  guess: procedure
    .input(z.object({ text: typed.nullable() }))
    .mutation(({ ctx, input }) => gameOf(ctx).guess(input.text)),
})

const wilt = createRouter({
  byPerson: ofStudy.query(({ ctx, input }) =>
    ctx.screenThreads.query(runsByPerson, ctx.lab.path, input.study),
  ),
  analyses: filtered.query(({ ctx, input }) => ctx.measured(analyseStudies, input.studies, input.where)),
  play,
})

export const routes = createRouter({ wilt })

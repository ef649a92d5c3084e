import { z } from 'zod'
import { inputError } from '../../base/errors.ts'
import type { Lab } from '../../engine/lab/lab.ts'
import { threadTasks } from '../../engine/lab/threads.ts'
import { filtered } from '../../workbench/compare.ts'
import { createRouter, procedure } from '../../workbench/trpc.ts'
import { analyseStudies, runsByPerson } from './queries/overview.ts'
import { gameRequest, PersonGame } from './queries/person-game.ts'

threadTasks({ analyseStudies, runsByPerson })

const ofStudy = procedure.input(z.object({ study: z.string().min(1) }))
const typed = z.string().max(2000)

/** The game that a person is playing in each workspace. */
const games = new WeakMap<Lab, PersonGame>()

function gameOf({ lab }: { lab: Lab }): PersonGame {
  const game = games.get(lab)
  if (!game) throw inputError('No game is under way. Start one.')
  return game
}

const play = createRouter({
  current: procedure.query(({ ctx }) => games.get(ctx.lab)?.view ?? null),
  start: procedure.input(gameRequest).mutation(async ({ ctx, input }) => {
    await ctx.playground.ready()
    // A second window joins the game that is under way, and does not throw it away.
    if (!games.get(ctx.lab)?.view)
      games.set(ctx.lab, new PersonGame(ctx.lab.workspace, ctx.playground, input))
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

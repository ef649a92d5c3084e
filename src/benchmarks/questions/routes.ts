import { z } from 'zod'
import { addDataset } from '../../engine/contract/dataset-store.ts'
import { threadTasks } from '../../engine/lab/threads.ts'
import { undoDecision } from '../../engine/trial/verdict.ts'
import { createRouter, procedure } from '../../workbench/trpc.ts'
import * as editing from './queries/editing.ts'
import { questionsOfSet, tunedSetOfStudy } from './queries/stored-question.ts'
import { fullReplies, questionAddress, ruleOn, rulingSchema, tuningOf } from './queries/tuning.ts'
import { EASY_PROBLEMS } from './set/easy-problems.ts'
import { setStore } from './set/store.ts'

const { checkQuestion, listSets, openSet, tunedSet } = editing

threadTasks({ checkQuestion, listSets, openSet, tunedSet })
threadTasks({ questionsOfSet, tunedSetOfStudy, tuningOf, fullReplies })

const ofSet = procedure.input(z.object({ study: z.string().min(1), set: z.string() }))
const named = z.object({ name: z.string() })

const sets = createRouter({
  list: procedure.query(({ ctx }) => ctx.screenThreads.run(listSets)),
  open: procedure
    .input(named)
    .query(({ ctx, input }) => ctx.screenThreads.query(openSet, ctx.lab.path, input.name)),
  csv: procedure
    .input(named)
    .query(({ ctx, input }) => ctx.screenThreads.query(tunedSet, ctx.lab.path, input.name)),
  checkName: procedure.input(named).query(({ input }) => editing.checkNewName(input.name)),
  check: procedure
    .input(z.object({ edit: editing.editSchema, reply: z.string() }))
    .query(({ ctx, input }) => ctx.screenThreads.query(checkQuestion, ctx.lab.path, input.edit, input.reply)),
  // These read a file and write it back, so they stay on one thread, where no other can come between.
  saveQuestion: procedure.input(editing.editSchema).mutation(({ input }) => editing.saveQuestion(input)),
  deleteQuestion: procedure
    .input(named.extend({ id: z.string() }))
    .mutation(({ input }) => editing.deleteQuestion(input.name, input.id)),
  copy: procedure
    .input(named.extend({ from: z.string() }))
    .mutation(({ input }) => editing.copySet(input.from, input.name)),
  addEasyProblems: procedure.input(z.object({ replace: z.boolean() })).mutation(async ({ input }) => {
    await addDataset([setStore], EASY_PROBLEMS, input)
  }),
})

const questions = createRouter({
  asked: ofSet.query(({ ctx, input }) =>
    ctx.screenThreads.query(questionsOfSet, ctx.lab.path, input.study, input.set),
  ),
  tunedCsv: ofSet.query(({ ctx, input }) =>
    ctx.screenThreads.query(tunedSetOfStudy, ctx.lab.path, input.study, input.set),
  ),
  tuning: procedure
    .input(questionAddress)
    .query(({ ctx, input }) => ctx.screenThreads.query(tuningOf, ctx.lab.path, input)),
  fullReplies: procedure
    .input(questionAddress.extend({ trial: z.int(), run: z.string().optional() }))
    .query(({ ctx, input }) => ctx.screenThreads.query(fullReplies, ctx.lab.path, input)),
  decide: procedure
    .input(questionAddress.extend({ ruling: rulingSchema }))
    .mutation(({ ctx, input }) => ruleOn(ctx.lab.workspace, input, input.ruling)),
  undo: procedure
    .input(z.object({ change: z.int(), isUndone: z.boolean() }))
    .mutation(({ ctx, input }) => undoDecision(ctx.lab.workspace, input.change, input.isUndone)),
  sets,
})

export const routes = createRouter({ questions })

import { z } from 'zod'
import { addDataset, removeDatasets } from '../../engine/contract/dataset-changes.ts'
import { threadTasks } from '../../engine/lab/threads.ts'
import { undoDecision } from '../../engine/trial/decisions.ts'
import { createRouter, procedure } from '../../workbench/trpc.ts'
import {
  addSetFile,
  checkNewName,
  checkQuestion,
  copySet,
  deleteQuestion,
  holdsSet,
  listSets,
  openSet,
  saveQuestion,
  tunedSet,
} from './queries/editing.ts'
import { questionsOfSet, tunedSetOfStudy } from './queries/overview.ts'
import { ruleOn, tuningOf, fullReplies } from './queries/tuning.ts'
import { EASY_PROBLEMS } from './set/easy-problems.ts'
import { setStore } from './set/store.ts'

threadTasks({
  holdsSet,
  listSets,
  openSet,
  tunedSet,
  checkQuestion,
  addSetFile,
  questionsOfSet,
  tunedSetOfStudy,
  tuningOf,
  fullReplies,
})

const study = z.string().min(1)
const address = z.object({ study, item: z.int() })
const ofSet = procedure.input(z.object({ study, set: z.string() }))
const named = z.object({ name: z.string() })
const ruling = z.union([
  z.object({ threshold: z.number().min(0).max(1).nullable() }),
  z.object({ trial: z.int(), kind: z.enum(['accept', 'reject', 'clear']) }),
])
// The reader of sets checks the fields, in the same words as for a file.
const edit = z.object({
  set: z.string(),
  replaces: z.string().optional(),
  fields: z.record(z.string(), z.unknown()),
  base: z.record(z.string(), z.unknown()).optional(),
})

const sets = createRouter({
  list: procedure.query(({ ctx }) => ctx.screenThreads.run(listSets)),
  open: procedure
    .input(named)
    .query(({ ctx, input }) => ctx.screenThreads.query(openSet, ctx.lab.path, input.name)),
  csv: procedure
    .input(named)
    .query(({ ctx, input }) => ctx.screenThreads.query(tunedSet, ctx.lab.path, input.name)),
  holdsSet: procedure
    .input(z.object({ path: z.string() }))
    .query(({ ctx, input }) => ctx.screenThreads.run(holdsSet, input.path)),
  checkName: procedure.input(named).query(({ input }) => checkNewName(input.name)),
  check: procedure
    .input(z.object({ edit, reply: z.string() }))
    .query(({ ctx, input }) => ctx.screenThreads.query(checkQuestion, ctx.lab.path, input.edit, input.reply)),
  // These read a file and write it back, so they stay on one thread, where no other can come between.
  saveQuestion: procedure.input(edit).mutation(({ input }) => saveQuestion(input)),
  deleteQuestion: procedure
    .input(named.extend({ id: z.string() }))
    .mutation(({ input }) => deleteQuestion(input.name, input.id)),
  copy: procedure
    .input(named.extend({ from: z.string() }))
    .mutation(({ input }) => copySet(input.from, input.name)),
  addFile: procedure
    .input(named.extend({ path: z.string() }))
    .mutation(({ ctx, input }) => ctx.screenThreads.run(addSetFile, input.path, input.name)),
  addEasyProblems: procedure.input(z.object({ replace: z.boolean() })).mutation(async ({ input }) => {
    await addDataset([setStore], EASY_PROBLEMS, input)
  }),
  remove: procedure.input(named).mutation(({ input }) => removeDatasets([setStore], [input.name])),
})

const questions = createRouter({
  asked: ofSet.query(({ ctx, input }) =>
    ctx.screenThreads.query(questionsOfSet, ctx.lab.path, input.study, input.set),
  ),
  tunedCsv: ofSet.query(({ ctx, input }) =>
    ctx.screenThreads.query(tunedSetOfStudy, ctx.lab.path, input.study, input.set),
  ),
  tuning: procedure
    .input(address)
    .query(({ ctx, input }) => ctx.screenThreads.query(tuningOf, ctx.lab.path, input)),
  fullReplies: procedure
    .input(address.extend({ trial: z.int(), run: z.string().optional() }))
    .query(({ ctx, input }) => ctx.screenThreads.query(fullReplies, ctx.lab.path, input)),
  decide: procedure
    .input(address.extend({ ruling }))
    .mutation(({ ctx, input }) => ruleOn(ctx.lab.workspace, input, input.ruling)),
  undo: procedure
    .input(z.object({ change: z.int(), isUndone: z.boolean() }))
    .mutation(({ ctx, input }) => undoDecision(ctx.lab.workspace, input.change, input.isUndone)),
  sets,
})

export const routes = createRouter({ questions })

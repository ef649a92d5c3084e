import { z } from 'zod'
import { distinctBy } from '../base/lists.ts'
import type { Lab } from '../engine/lab/lab.ts'
import { threadTasks } from '../engine/lab/threads.ts'
import { blindSample, blindTrial, saveLabel } from '../engine/measures/blind.ts'
import { takeLabels } from '../engine/measures/labels-file.ts'
import { judgeSchema, Measuring } from '../engine/measures/measuring.ts'
import { findScript, listScripts, scriptOf } from '../engine/scripts/files.ts'
import { counted } from '../figures/format.ts'
import { check } from '../files/schema.ts'
import { listColumns, ratersOf, removeColumn } from '../store/columns.ts'
import { findStudy, listStudies } from '../store/studies.ts'
import type { Workspace } from '../store/workspace.ts'
import { createRouter, procedure } from './trpc.ts'

const columnsOf = (workspace: Workspace, study: string): ReturnType<typeof listColumns> =>
  listColumns(workspace, findStudy(workspace, study))

threadTasks({ columnsOf, blindSample })

const byStudy = procedure.input(z.object({ study: z.string().min(1) }))
const byColumn = byStudy.input(z.object({ column: z.string() }))
const fileSchema = z.object({
  study: z.string().min(1),
  file: z
    .string()
    .trim()
    .regex(/^[^\\/:]+\.py$/, 'must be a name such as traces.py.'),
  text: z.string(),
  judge: z.record(z.string(), z.unknown()),
})
const withFile = procedure.input(fileSchema)

/** What `Measuring` takes. The text is as a file of it is read. */
const workIn = ({ workspace }: Lab, input: z.infer<typeof fileSchema>): Parameters<Measuring['run']> => [
  scriptOf(input.file, `${input.text.trimEnd()}\n`),
  [findStudy(workspace, input.study)],
  check(judgeSchema, input.judge),
]

export const measures = createRouter({
  columns: byStudy.query(({ ctx, input }) => ctx.measured(columnsOf, input.study)),
  /** The study's own files first, then those of other studies, then the examples. */
  files: byStudy.query(({ ctx: { lab }, input }) => {
    const studies = [input.study, ...listStudies(lab.workspace).map(({ id }) => id)]
    const stored = studies
      .flatMap((id) => ratersOf(lab.workspace, id))
      .flatMap(({ file, source }) => (source ? { file, text: source } : []))
    const named = listScripts('measures').map(({ path }) => findScript('measures', path)!)
    return distinctBy([...stored, ...named], ({ file }) => file)
  }),
  /** A Python file is given back, to be looked at before it runs. Labels are taken at once. */
  open: byStudy.input(z.object({ path: z.string() })).mutation(({ ctx: { lab }, input }) => {
    const script = findScript('measures', input.path)
    if (script) return { script }
    const notices: string[] = []
    const studies = [findStudy(lab.workspace, input.study)]
    const trials = takeLabels(lab.workspace, input.path, studies, {
      notify: (notice) => notices.push(notice),
    })
    return { notice: [`It labels ${counted(trials, 'trial')}.`, ...notices].join(' ') }
  }),
  estimate: withFile.mutation(({ ctx: { lab }, input }) =>
    new Measuring(lab, () => {}).estimate(...workIn(lab, input)),
  ),
  run: withFile.mutation(({ ctx, input }) => {
    const given = workIn(ctx.lab, input)
    ctx.measurer.start(async (measuring) => {
      const { measured, left, newCalls, message } = await measuring.run(...given)
      const rest = left > 0 ? ` ${counted(left, 'trial')} left: run the file again to go on. ${message}` : ''
      return `${input.file}: ${counted(measured, 'trial')} measured, with ${counted(newCalls, 'new call')}.${rest}`
    })
  }),
  state: procedure.query(({ ctx }) => ctx.measurer.state),
  stop: procedure.mutation(({ ctx }) => ctx.measurer.stop()),
  remove: byColumn.input(z.object({ rater: z.int() })).mutation(({ ctx: { lab }, input }) => {
    lab.workspace.write(() => removeColumn(lab.workspace, input.study, input.column, input.rater))
  }),

  sample: byColumn
    .input(z.object({ size: z.int().min(1) }))
    .query(({ ctx, input }) => ctx.measured(blindSample, input.study, input.column, input.size)),
  trial: byStudy
    .input(z.object({ trial: z.int() }))
    .query(({ ctx, input }) => blindTrial(ctx.lab.workspace, input.study, input.trial)),
  label: byColumn
    .input(z.object({ trial: z.int(), label: z.union([z.string().trim().min(1), z.boolean(), z.number()]) }))
    .mutation(({ ctx, input }) =>
      saveLabel(ctx.lab.workspace, input.study, input.column, input.trial, input.label),
    ),
})

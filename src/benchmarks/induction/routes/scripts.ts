import { z } from 'zod'
import { inputError } from '../../../base/errors.ts'
import { transcriptAt } from '../../../engine/results/transcript.ts'
import { listScripts, removeScript, saveScript, scriptOf } from '../../../engine/scripts/files.ts'
import { removeStudy } from '../../../engine/transfer/remove.ts'
import { dryRun, ItemSettings } from '../../../engine/trial/dry-run.ts'
import { refOf } from '../../../figures/series.ts'
import { readText } from '../../../files/text-file.ts'
import type { Sandbox } from '../../../sandbox/types.ts'
import { loadEntry } from '../../../store/datasets.ts'
import { findTrial } from '../../../store/trials.ts'
import { runAt, runsOfStudy } from '../../../store/runs.ts'
import { findStudy, listStudies } from '../../../store/studies.ts'
import { createRouter, procedure } from '../../../workbench/trpc.ts'
import { induction } from '../benchmark.ts'
import { viewCases } from '../queries/cases.ts'
import { MODES } from '../types.ts'

const SCRIPT_KINDS = ['methods', 'generators'] as const
export type ScriptKind = (typeof SCRIPT_KINDS)[number]

const named = z.object({ kind: z.enum(SCRIPT_KINDS), name: z.string() })

/** The editor of methods and generators. */
export const scripts = createRouter({
  list: procedure.query(() =>
    SCRIPT_KINDS.flatMap((kind) =>
      listScripts(kind).map(({ name, isExample, path }) => ({ kind, name, isExample, text: readText(path) })),
    ),
  ),
  save: procedure
    .input(named.extend({ text: z.string(), before: z.string().optional() }))
    .mutation(({ input }) => saveScript(input.kind, input.name, input.text, MODES, input.before)),
  remove: procedure.input(named).mutation(({ input }) => removeScript(input.kind, input.name)),

  tryGenerator: procedure
    .input(z.object({ name: z.string(), text: z.string() }))
    .mutation(async ({ ctx, input }) => {
      const [{ ownGenerator }, { countsFor }] = await Promise.all([
        import('../generators/own.ts'),
        import('../generators/generator.ts'),
      ])
      const generator = ownGenerator(scriptOf(`${input.name}.py`, input.text))
      const [row] = await generator.generate({
        seed: 1,
        size: 1,
        counts: countsFor(),
        sandbox: ctx.playground,
      })
      const examples = (['normal', 'noise'] as const).flatMap((kind) =>
        row!.train[kind].map((one) => ({ ...one, kind })),
      )
      return { examples: viewCases(examples), tests: viewCases(row!.test) }
    }),

  /** A try is a study of one item, so its calls are stored and count in later studies. It takes the place of the last. */
  tryMethod: procedure
    .input(z.object({ mode: z.string(), model: z.string(), dataset: z.string(), noise_ratio: z.string() }))
    .mutation(async ({ ctx, input }) => {
      if (input.noise_ratio.includes(','))
        throw inputError('A try takes one noise ratio, such as 0.3. New study runs several.')
      const { workspace } = ctx.lab
      const name = `Try of ${input.mode}`
      const study = await ctx.start({ ...input, benchmark: induction.name, limit: 1, name })
      const earlier = listStudies(workspace).filter(
        (one) => one.name === name && one.id !== study && !one.lease,
      )
      for (const { id } of earlier) removeStudy(workspace, id, false)
      return { study, run: refOf(runsOfStudy(workspace, findStudy(workspace, study))[0]!) }
    }),

  /** The trial of a try, if it got that far, and what the method printed on the way. */
  tried: procedure.input(z.object({ run: z.string() })).query(async ({ ctx, input }) => {
    const { workspace } = ctx.lab
    const run = runAt(workspace, input.run)
    let printed = ''
    const listening: Pick<Sandbox, 'run'> = {
      async run(job) {
        const outcomes = await ctx.playground.run(job)
        if (job.script === 'run') printed = outcomes[0]?.trace?.printed ?? ''
        return outcomes
      },
    }
    // The study's own message says what went wrong.
    const { item } = loadEntry(workspace, run.dataset, 0)
    await new ItemSettings(workspace, ctx.playground)
      .narrow(run, item, 0)
      .then((own) => dryRun(own, item, 0, listening, workspace))
      .catch(() => {})
    const trial =
      findTrial(workspace, run, 0, 0) && transcriptAt(workspace, { run: input.run, ordinal: 0, repeat: 0 })
    return { trial, printed }
  }),
})

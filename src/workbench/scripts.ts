import { z } from 'zod'
import { inputError } from '../base/errors.ts'
import { benchmarks } from '../engine/contract/registry.ts'
import { transcriptAt } from '../engine/results/transcript.ts'
import { listScripts, removeScript, saveScript } from '../engine/scripts/files.ts'
import { removeStudy } from '../engine/transfer/remove.ts'
import { dryRun, ItemSettings } from '../engine/trial/dry-run.ts'
import { designOf } from '../figures/design.ts'
import { refOf } from '../figures/series.ts'
import { readText } from '../files/text-file.ts'
import type { Sandbox } from '../sandbox/types.ts'
import { loadEntry } from '../store/datasets.ts'
import { findTrial } from '../store/trials.ts'
import { runAt, runsOfStudy } from '../store/runs.ts'
import { findStudy, listStudies } from '../store/studies.ts'
import { createRouter, procedure } from './trpc.ts'

/** Each kind of file, with the names that none may take. */
const kinds = (): Record<string, readonly string[]> =>
  Object.assign({ measures: [] }, ...benchmarks().map((benchmark) => benchmark.scripts))

const named = z.object({ kind: z.string().refine((kind) => Object.hasOwn(kinds(), kind)), name: z.string() })

/** The editor of users' Python. */
export const scripts = createRouter({
  list: procedure.query(() =>
    Object.keys(kinds()).flatMap((kind) =>
      listScripts(kind).map(({ name, isExample, path }) => ({ kind, name, isExample, text: readText(path) })),
    ),
  ),
  save: procedure
    .input(named.extend({ text: z.string(), before: z.string().optional() }))
    .mutation(({ input }) =>
      saveScript(input.kind, input.name, input.text, kinds()[input.kind]!, input.before),
    ),
  remove: procedure.input(named).mutation(({ input }) => removeScript(input.kind, input.name)),

  /** A try is a study of one item, so its calls are stored and count in later studies. It takes the place of the last. */
  try: procedure
    .input(z.object({ benchmark: z.string(), file: z.string() }).catchall(z.string()))
    .mutation(async ({ ctx, input: { file, ...input } }) => {
      const design = designOf(input.benchmark)
      if (input[design.dose ?? '']?.includes(','))
        throw inputError(
          `A try takes one ${design.nameOf(design.dose)}, such as 0.3. New study runs several.`,
        )
      const { workspace } = ctx.lab
      const name = `Try of ${file}`
      const study = await ctx.start({ ...input, [design.method!]: file, limit: 1, name })
      const earlier = listStudies(workspace).filter(
        (one) => one.name === name && one.id !== study && !one.lease,
      )
      for (const { id } of earlier) removeStudy(workspace, id, false)
      return { study, run: refOf(runsOfStudy(workspace, findStudy(workspace, study))[0]!) }
    }),

  /** The trial of a try, if it got that far, and what the file printed on the way. */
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

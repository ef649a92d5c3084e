import { z } from 'zod'
import { scriptOf } from '../../../engine/scripts/files.ts'
import { procedure } from '../../../workbench/trpc.ts'
import { viewCases } from '../queries/cases.ts'

/** One item of the generator that is in the editor. */
export const tryGenerator = procedure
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
  })

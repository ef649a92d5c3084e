import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { inputError } from '../../../base/errors.ts'
import { combinations } from '../../../base/lists.ts'
import { listOf, wholeNumbers } from '../../../files/options.ts'
import { check } from '../../../files/schema.ts'
import { chooseDatasets, datasetStore } from '../catalogue.ts'
import { options as declared } from '../options.ts'
import { fileName, parseFileName, taskTypeOf } from './file-name.ts'

const flagsSchema = z.object({
  ...z.object(declared).pick({
    task: true,
    task_type: true,
    dataset: true,
    mode: true,
    noise_ratio: true,
    ood_ratio: true,
  }).shape,
  model: listOf(z.string()),
  position: wholeNumbers(z.int()).optional(),
})

/** The files of replies that a command line means, as the script's `--do_eval` would name them. */
export function findOutputs(folder: string, flags: Record<string, unknown>): string[] {
  const options = check(flagsSchema, flags)
  const present = existsSync(folder) ? readdirSync(folder).filter((name) => parseFileName(name)) : []
  const subjects = options.dataset
    ? options.dataset.map((name) => ({
        task: datasetStore.summarise(chooseDatasets({ dataset: [name], task: options.task })[0]!).task,
        taskType: taskTypeOf(name),
      }))
    : (options.task_type ?? ['']).map((taskType) => ({ task: options.task ?? 'arithmetic', taskType }))
  const {
    model,
    mode,
    ood_ratio: oodRatio,
    noise_ratio: noiseRatio,
    position: positions = [undefined],
  } = options
  return combinations({ model, subject: subjects, mode, oodRatio, noiseRatio }).flatMap(
    ({ subject, ...run }) => {
      const label = { ...subject, ...run }
      const names = positions.map((position) => fileName({ ...label, position }))
      // A grid has one clean run, without a position, and leaves out the blocks that do not fit.
      if (run.noiseRatio === 0 && names.length > 1) names.push(fileName(label))
      const found = names.filter((name) => present.includes(name))
      if (found.length > 0) return found.map((name) => join(folder, name))
      const others =
        present.length > 0
          ? ` The folder holds: ${present.slice(0, 5).join(', ')}${present.length > 5 ? ', …' : '.'}`
          : ''
      throw inputError(
        `${join(folder, names[0]!)}: no such file to score. Check the flags that name it, or add --do_infer.${others}`,
      )
    },
  )
}

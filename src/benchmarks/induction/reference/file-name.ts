import { COPY_SUFFIX } from '../../../engine/contract/formats.ts'
import { safeFileName } from '../../../files/output-files.ts'
import { floatValue, str } from '../../../python/value.ts'
import { REFERENCE_MODES, TASKS, type Mode, type Task } from '../types.ts'

/** What the research script puts in the name of a file of replies. */
export interface FileLabel {
  model: string
  task: Task
  oodRatio: number
  noiseRatio: number
  mode: string
  taskType: string
  position?: number
}

export const NAME_PATTERN = 'MODEL_TASK_response_oodRATIO_noiseRATIO_MODE_TYPE[_posN].jsonl'

const NAME = new RegExp(
  `^(.+)_(${TASKS.join('|')})_response_ood([\\d.e-]+)_noise([\\d.e-]+)_(${REFERENCE_MODES.join('|')})_(.*?)(?:_pos(-?\\d+))?${COPY_SUFFIX}\\.jsonl?$`,
)

export function parseFileName(name: string): (FileLabel & { mode: Mode }) | undefined {
  const [, model, task, ood, noise, mode, taskType, position] = NAME.exec(name) ?? []
  if (model === undefined) return undefined
  return {
    model,
    task: TASKS.find((known) => known === task)!,
    oodRatio: Number(ood),
    noiseRatio: Number(noise),
    mode: REFERENCE_MODES.find((known) => known === mode)!,
    taskType: taskType!,
    position: position === undefined ? undefined : Number(position),
  }
}

export function fileName({ model, task, oodRatio, noiseRatio, mode, taskType, position }: FileLabel): string {
  const [ood, noise] = [oodRatio, noiseRatio].map((ratio) => str(floatValue(ratio)))
  const suffix = position === undefined ? '' : `_pos${position}`
  return safeFileName(`${model}_${task}_response_ood${ood}_noise${noise}_${mode}_${taskType}${suffix}.jsonl`)
}

/** The script's `task_type` for a dataset: the subset that its name points to, and none for list functions. */
export function taskTypeOf(dataset: string): string {
  const name = dataset.replace(/^published\//, '')
  return name === 'list_functions' ? '' : (/^arithmetic_(base\d+)_digits2$/.exec(name)?.[1] ?? name)
}

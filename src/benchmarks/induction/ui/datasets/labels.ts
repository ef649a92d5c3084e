import type { DatasetSummary } from '../../datasets/dataset.ts'

export const TASK_LABELS: Record<DatasetSummary['task'], string> = {
  arithmetic: 'Arithmetic',
  crypto: 'Cipher',
  list_function: 'List function',
  other: 'Other',
}

export const ORIGIN_LABELS: Record<DatasetSummary['origin'], string> = {
  bundled: 'Bundled',
  published: 'Published',
  added: 'Added',
  import: 'Imported',
  file: 'File',
}

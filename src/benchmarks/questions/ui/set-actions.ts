import { blankDraft, change, openDraft, useDraft } from '../../../ui/form/draft.ts'
import { kept } from '../../../ui/kept.ts'
import { save } from '../../../ui/toasts.tsx'
import type { Typed } from '../queries/editing.ts'
import { api } from './api.ts'

export const exportSet = async (name: string): Promise<void> =>
  save(`${name}.csv`, await api.questions.sets.csv.query({ name }))

/** Sets up a study of a set as its last one was, so that only new questions are paid for. Else with the models last chosen. */
export async function draftStudy(set: string): Promise<void> {
  const last = (await api.studies.list.query()).find(
    ({ benchmark, imported, datasets }) => benchmark === 'questions' && !imported && datasets.includes(set),
  )
  const { model, config_path } = useDraft.getState().spec ?? {}
  const { spec, changed } = last
    ? await api.newStudy.fromStudy.query({ study: last.study })
    : { spec: { ...blankDraft('questions'), ...(model ? { model, config_path } : {}) }, changed: [] }
  openDraft(
    spec,
    changed.filter(({ stored }) => !('data_path' in stored)),
  )
  change({ dataset: [set], data_path: undefined })
}

/** No stored question has an empty id. */
export const NEW = ''

interface Edit {
  set: string
  id: string
  fields: Typed
  /** The question as it stood when the edit began. */
  base?: Typed
}

/** Edits that are not in their set yet. They outlive the screen and the window. */
export const useUnsaved = kept<{ edits: Edit[] }>('unsaved-questions', { edits: [] }, { isShared: true })

/** Without `fields` it forgets the edit, and without `id` all those of the set. */
export function keepEdit(set: string, id?: string, fields?: Typed, base?: Typed): void {
  useUnsaved.setState(({ edits }) => ({
    edits: [
      ...edits.filter((edit) => edit.set !== set || edit.id !== (id ?? edit.id)),
      ...(fields && id !== undefined ? [{ set, id, fields, base }] : []),
    ],
  }))
}

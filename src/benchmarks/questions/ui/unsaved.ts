import { kept } from '../../../ui/kept.ts'
import type { Typed } from '../queries/editing.ts'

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

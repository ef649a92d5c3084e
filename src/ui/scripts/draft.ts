import { kept } from '../kept.ts'

export interface Draft {
  kind: string
  name: string
  text: string
  /** The file's text when it was opened or last saved. Left out for one that has never been saved. */
  saved?: string
}

interface Editing {
  /** By the file that each was opened from, so that opening another loses no edit. */
  drafts: Record<string, Draft>
  open: string
  /** The options of a try, by their names. */
  trial: Record<string, string>
}

export const idOf = (kind: string, name = ''): string => `${kind}/${name}`

export const useEditing = kept<Editing>(
  'methods',
  {
    drafts: {},
    open: idOf('methods'),
    trial: { model: 'baseline' },
  },
  { isShared: true },
)

/** Opens a new file, unless one of this kind is open. */
export const openKind = (kind: string): void =>
  useEditing.setState(({ open }) => ({ open: open.startsWith(idOf(kind)) ? open : idOf(kind) }))

/** Undefined forgets the edits. */
export function setDraft(id: string, draft: Draft | undefined): void {
  const { [id]: _old, ...others } = useEditing.getState().drafts
  useEditing.setState({ drafts: draft ? { ...others, [id]: draft } : others })
}

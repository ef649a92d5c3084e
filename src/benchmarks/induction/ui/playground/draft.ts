import type { TrialAddress } from '../../../../store/trials.ts'
import { kept } from '../../../../ui/kept.ts'
import type { PlaygroundSheet } from '../../routes/playground.ts'
import type { Attempt } from '../../try-out.ts'

export interface Draft extends Attempt {
  cases: string
  /** The trial that the text was last taken from. */
  trial?: TrialAddress
  /** What the text came from, in words, and as it was before any edit. */
  origin: { label: string; text: string }
  /** Edited texts that have left the editor, the latest first. */
  edits: Edit[]
}

interface Edit extends Pick<Draft, 'text' | 'readAs' | 'trial'> {
  label: string
}

const MOST_EDITS = 30
const START = 'def fn(x):\n    return x[::-1]\n'

export const useDraft = kept<Draft>('playground', {
  text: START,
  origin: { label: 'your own code', text: START },
  edits: [],
  readAs: 'python',
  scoring: 'standard',
  cases: "[1, 2, 3] -> [3, 2, 1]\n'level up' -> 'pu level'\n",
})

const hasFence = (text: string): boolean => /^\s*(?:```|~~~)/m.test(text)

/** A fence that appears marks the text as a reply, and one that goes as Python. Until then the user's choice holds. */
export function editText(text: string): void {
  useDraft.setState((before) => ({
    text,
    ...(hasFence(text) !== hasFence(before.text) && { readAs: hasFence(text) ? 'reply' : 'python' }),
  }))
}

export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b)

/** Puts another text in the editor. What was typed there is kept among the edits. */
export function loadText(text: string, readAs: Draft['readAs']): void {
  useDraft.setState(({ origin, edits, ...now }) => {
    const typed = { label: origin.label, text: now.text, readAs: now.readAs, trial: now.trial }
    const all = now.text === origin.text ? edits : [typed, ...edits.filter((edit) => edit.text !== now.text)]
    return { text, readAs, origin: { ...origin, text }, edits: all.slice(0, MOST_EDITS) }
  })
}

/** Takes the latest edit of a trial's code, or else that code, or its reply where it held none. */
export function adoptTrial(
  trial: TrialAddress,
  label: string,
  { code, reply, scoring }: NonNullable<PlaygroundSheet['origin']>,
): void {
  if (isSame(trial, useDraft.getState().trial)) return
  const edit = useDraft.getState().edits.find((one) => isSame(one.trial, trial))
  const text = edit?.text ?? code ?? reply ?? ''
  loadText(text, edit?.readAs ?? (code === null && reply !== null ? 'reply' : 'python'))
  useDraft.setState({ trial, scoring, origin: { label, text } })
}

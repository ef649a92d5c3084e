import './editor.css'
import { python } from '@codemirror/lang-python'
import { indentUnit, syntaxHighlighting } from '@codemirror/language'
import { Compartment, Prec } from '@codemirror/state'
import { EditorView, keymap } from '@codemirror/view'
import { classHighlighter } from '@lezer/highlight'
import { basicSetup } from 'codemirror'
import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react'

interface EditorProps {
  label: string
  value: string
  isPython: boolean
  onChange(value: string): void
}

const language = new Compartment()

/** CodeMirror. Tab is not bound, so it moves the focus on as it does everywhere else. */
export function Editor({ label, value, isPython, onChange }: EditorProps): ReactNode {
  const holder = useRef<HTMLDivElement>(null)
  const view = useRef<EditorView>(undefined)

  const report = useEffectEvent(onChange)
  const create = useEffectEvent(
    () =>
      new EditorView({
        parent: holder.current!,
        doc: value,
        extensions: [
          // The screen runs the code on this key, which would otherwise also insert a line.
          Prec.highest(keymap.of([{ key: 'Mod-Enter', run: () => true }])),
          basicSetup,
          language.of([]),
          indentUnit.of('    '),
          syntaxHighlighting(classHighlighter),
          EditorView.lineWrapping,
          EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
          EditorView.updateListener.of(({ docChanged, state }) => {
            if (docChanged) report(state.doc.toString())
          }),
        ],
      }),
  )
  useEffect(() => {
    const created = (view.current = create())
    return () => created.destroy()
  }, [])

  useEffect(() => {
    const { doc } = view.current!.state
    if (doc.toString() !== value)
      view.current!.dispatch({ changes: { from: 0, to: doc.length, insert: value } })
  }, [value])

  useEffect(() => {
    view.current!.dispatch({ effects: language.reconfigure(isPython ? python() : []) })
  }, [isPython])

  return <div ref={holder} className="editor" />
}

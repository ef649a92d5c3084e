import { useQuery } from '@tanstack/react-query'
import { Check } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { designOf } from '../../../figures/design.ts'
import { counted } from '../../../figures/format.ts'
import { Button } from '../../../ui/button.tsx'
import { ConfirmButton } from '../../../ui/dialog.tsx'
import { binding, listed, TextField } from '../../../ui/fields.tsx'
import { Notice } from '../../../ui/notice.tsx'
import { libraryChanged, UNWATCHED, useSettled } from '../../../ui/query.ts'
import { amend } from '../../../ui/route.ts'
import { SelectField } from '../../../ui/select.tsx'
import { wordSimilarity, wordThreshold } from '../figures/tuning.ts'
import type { Checked, Typed } from '../queries/editing.ts'
import type { Question } from '../types.ts'
import { api, trpc } from './api.ts'
import { keepEdit, useUnsaved } from './set-actions.ts'

const AUTHORS = { human: 'A person', model: 'A model', unknown: 'Unknown' }

/** Stands for a line break inside one answer, choice or reply, since a real one starts the next. */
const INNER_BREAK = '↵'

const BLANK: Typed = {
  id: '',
  question: '',
  answer: [],
  threshold: '',
  choices: [],
  accept: [],
  reject: [],
  category: '',
  source: '',
  notes: '',
  author_kind: 'human',
}

interface FormProps {
  set: string
  id: string
  stored?: Question & { typed: Typed }
  isReadOnly: boolean
  onSaved(id: string): void
}

export function QuestionForm({ set, id, stored, isReadOnly, onSaved }: FormProps): ReactNode {
  const unsaved = useUnsaved(({ edits }) => edits.find((edit) => edit.set === set && edit.id === id))
  const { fields = stored?.typed ?? BLANK, base = stored?.typed ?? BLANK } = unsaved ?? {}
  const [reply, setReply] = useState('')

  const edit = { set, replaces: stored?.id, fields, base }
  const input = useSettled(JSON.stringify({ edit, reply }))
  const checked = useQuery(trpc.questions.sets.check.queryOptions(JSON.parse(input), UNWATCHED))
  const { tuned, verdict, problem = checked.error?.message } = (checked.isSuccess && checked.data) || {}

  const change = (changes: Partial<Typed>): void => {
    const next = { ...fields, ...changes }
    keepEdit(set, id, JSON.stringify(next) === JSON.stringify(base) ? undefined : next, base)
  }
  const save = async (): Promise<void> => {
    const savedAs = await api.questions.sets.saveQuestion.mutate(edit)
    keepEdit(set, id)
    void libraryChanged()
    onSaved(savedAs)
  }
  const remove = async (): Promise<void> => {
    await api.questions.sets.deleteQuestion.mutate({ name: set, id })
    keepEdit(set, id)
    amend({ question: undefined })
    void libraryChanged()
  }
  const bind = binding<'question' | 'id' | 'threshold' | 'category' | 'source' | 'notes'>(fields, change)
  const text = (field: Parameters<typeof bind>[0], label: string, placeholder?: string): ReactNode => (
    <TextField label={label} placeholder={placeholder} readOnly={isReadOnly} {...bind(field)} />
  )
  const list = (
    field: 'answer' | 'choices' | 'accept' | 'reject',
    label: string,
    placeholder: string,
  ): ReactNode => (
    <TextField
      {...{ label, placeholder }}
      hasLines
      readOnly={isReadOnly}
      value={fields[field].map((one) => one.replaceAll('\n', INNER_BREAK)).join('\n')}
      onChange={(typed) =>
        change({
          [field]: typed === '' ? [] : typed.split('\n').map((line) => line.replaceAll(INNER_BREAK, '\n')),
        })
      }
    />
  )
  return (
    <section className="card question-form" aria-label="Editor">
      <TextField label="Question" hasLines readOnly={isReadOnly} {...bind('question')} />
      <div className="field-row">
        {list('answer', 'Answers', 'One on each line. Any will do.')}
        {list('choices', 'Choices', 'For multiple choice: one on each line')}
      </div>
      <div className="field-row">
        {text('threshold', 'Threshold', 'None: same words')}
        <SelectField
          label="Written by"
          value={fields.author_kind}
          options={listed(AUTHORS).filter(({ value }) => !isReadOnly || value === fields.author_kind)}
          onChange={(author_kind) => change({ author_kind })}
        />
        {text('category', 'Category')}
        {text('id', 'Id', 'Automatic')}
      </div>
      <div className="field-row">
        {text('source', 'Source')}
        {text('notes', 'Notes')}
      </div>
      {stored && stored.accept.length + stored.reject.length > 0 && (
        <div className="field-row">
          {list('accept', 'Always accepted', 'One reply on each line')}
          {list('reject', 'Always rejected', 'One reply on each line')}
        </div>
      )}
      {tuned?.threshold !== undefined && (
        <Notice>
          This workspace marks it with a tuned threshold of {wordThreshold(tuned.threshold)}, which an export
          carries. A change of its wording, answers or threshold here sets the tuning aside.
        </Notice>
      )}
      {tuned && tuned.replies > 0 && (
        <Notice>
          This workspace also holds decisions on {counted(tuned.replies, 'reply', 'replies')} to it.
        </Notice>
      )}
      <div className="field-row try-reply">
        <TextField
          label="Try a reply"
          placeholder={
            fields.choices.length > 0
              ? '{"ANSWER": "A"}, with the choices in this order'
              : 'As a model might give it'
          }
          value={reply}
          onChange={setReply}
        />
        <p role="status">{verdict && <Outcome {...verdict} />}</p>
      </div>
      {!isReadOnly && (
        <footer className="row wraps">
          {unsaved && problem && <Notice tone="error">{problem}</Notice>}
          <Button icon={Check} look="primary" disabled={!unsaved} action={save}>
            Save question
          </Button>
          <Button disabled={!unsaved} onClick={() => keepEdit(set, id)}>
            Discard edits
          </Button>
          <span className="muted grows">{unsaved ? 'Not saved yet' : stored && 'Saved'}</span>
          {stored && (
            <ConfirmButton
              aria-label="Delete question"
              question={`Delete question ${id}?`}
              description="It leaves the set for good. Studies that asked it keep their results."
              verb="Delete"
              action={remove}
            />
          )}
        </footer>
      )}
    </section>
  )
}

function Outcome({ correct, diagnosis, detail }: NonNullable<Checked['verdict']>): ReactNode {
  return (
    <>
      <span className={`badge ${correct ? 'good' : 'bad'}`}>
        {designOf('questions').wordOutcome(diagnosis)}
      </span>{' '}
      {detail.similarity !== null && (
        <span className="muted">Similarity {wordSimilarity(detail.similarity)}</span>
      )}
    </>
  )
}

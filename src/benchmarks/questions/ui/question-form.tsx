import { useQuery } from '@tanstack/react-query'
import { Check } from 'lucide-react'
import { useId, useState, type ReactNode } from 'react'
import { designOf } from '../../../figures/design.ts'
import { counted } from '../../../figures/format.ts'
import { Button } from '../../../ui/button.tsx'
import { ConfirmButton } from '../../../ui/dialog.tsx'
import { TextField } from '../../../ui/fields.tsx'
import { Notice } from '../../../ui/notice.tsx'
import { useSettled, UNWATCHED } from '../../../ui/query.ts'
import { amend } from '../../../ui/route.ts'
import { SelectField } from '../../../ui/select.tsx'
import { wordSimilarity, wordThreshold } from '../figures/tuning.ts'
import type { Checked, Typed } from '../queries/editing.ts'
import type { Question } from '../types.ts'
import { api, trpc } from './api.ts'
import { setsChanged } from './set-actions.ts'
import { keepEdit, useUnsaved } from './unsaved.ts'

const AUTHORS = [
  { value: 'human', label: 'A person' },
  { value: 'model', label: 'A model' },
  { value: 'unknown', label: 'Unknown' },
]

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
    setsChanged()
    onSaved(savedAs)
  }
  const remove = async (): Promise<void> => {
    await api.questions.sets.deleteQuestion.mutate({ name: set, id })
    keepEdit(set, id)
    amend({ question: undefined })
    setsChanged()
  }
  const text = (
    field: 'id' | 'threshold' | 'category' | 'source' | 'notes',
    label: string,
    placeholder?: string,
  ): ReactNode => (
    <TextField
      {...{ label, placeholder }}
      readOnly={isReadOnly}
      value={fields[field]}
      onChange={(typed) => change({ [field]: typed })}
    />
  )
  const list = (
    field: 'answer' | 'choices' | 'accept' | 'reject',
    label: string,
    placeholder: string,
  ): ReactNode => (
    <Lines
      {...{ label, placeholder, isReadOnly }}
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
      <Lines
        label="Question"
        isReadOnly={isReadOnly}
        value={fields.question}
        onChange={(question) => change({ question })}
      />
      <div className="field-row">
        {list('answer', 'Answers', 'One on each line. Any will do.')}
        {list('choices', 'Choices', 'For multiple choice: one on each line')}
      </div>
      <div className="field-row">
        {text('threshold', 'Threshold', 'None: same words')}
        <SelectField
          label="Written by"
          value={fields.author_kind}
          options={AUTHORS.filter(({ value }) => !isReadOnly || value === fields.author_kind)}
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
        <p role="status">{verdict && <Outcome verdict={verdict} />}</p>
      </div>
      {!isReadOnly && (
        <footer>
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

function Outcome({
  verdict: { correct, diagnosis, detail },
}: {
  verdict: NonNullable<Checked['verdict']>
}): ReactNode {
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

function Lines(props: {
  label: string
  placeholder?: string
  isReadOnly: boolean
  value: string
  onChange(value: string): void
}): ReactNode {
  const id = useId()
  return (
    <div className="field">
      <label htmlFor={id}>{props.label}</label>
      <textarea
        id={id}
        className="input"
        placeholder={props.placeholder}
        readOnly={props.isReadOnly}
        value={props.value}
        onChange={(event) => props.onChange(event.target.value)}
      />
    </div>
  )
}

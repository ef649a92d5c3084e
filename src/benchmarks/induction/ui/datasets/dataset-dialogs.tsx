import { useQuery } from '@tanstack/react-query'
import { FolderOpen } from 'lucide-react'
import { useEffect, useRef, useState, type ReactNode } from 'react'
import { messageOf } from '../../../../base/errors.ts'
import { counted } from '../../../../figures/format.ts'
import { wordAdded } from '../../../../ui/add-files.tsx'
import { Button } from '../../../../ui/button.tsx'
import { Dialog } from '../../../../ui/dialog.tsx'
import { Checkbox, Field, Segments, TextField, useTexts, wholeNumber } from '../../../../ui/fields.tsx'
import { fileName, host } from '../../../../ui/host/index.ts'
import { libraryChanged, UNWATCHED } from '../../../../ui/query.ts'
import { Working } from '../../../../ui/screen.tsx'
import { SelectField } from '../../../../ui/select.tsx'
import { tell } from '../../../../ui/toasts.tsx'
import type { DatasetSummary } from '../../datasets/dataset.ts'
import { api, trpc } from '../api.ts'
import { TASK_LABELS } from './stored.ts'

interface Closable {
  onClose: () => void
}

/** Each bundled dataset has a generator of its name. */
export function GenerateDialog(props: { bundled: DatasetSummary[]; first?: string } & Closable): ReactNode {
  const { bundled, first = bundled[0]?.name ?? '', onClose } = props
  const scripts = useQuery(trpc.scripts.list.queryOptions(undefined, UNWATCHED)).data ?? []
  const [typed, bind] = useTexts({
    generator: first,
    seed: '1',
    size: '',
    examples: '',
    option: '',
    name: '',
  })
  const { generator, seed, size, examples, name } = typed
  const isBundled = bundled.some((one) => one.name === generator)
  const option = isBundled ? '' : typed.option.trim()
  const rows = bundled.find((one) => one.name === generator)?.rows ?? 100
  const generators = [
    ...bundled.map((one) => ({
      value: one.name,
      label: `${one.name} (${TASK_LABELS[one.task].toLowerCase()})`,
    })),
    ...scripts
      .filter(({ kind }) => kind === 'generators')
      .map((one) => ({ value: one.name, label: `${one.name} (Python)` })),
  ]
  return (
    <SaveDialog
      title="Generate a dataset"
      description="Fresh rows that no model has seen. The same seed gives the same rows, and seed 0 gives the bundled ones."
      verb="Generate"
      disabled={!seed.trim()}
      save={(replace) =>
        api.datasets.generate.mutate({
          generator,
          seed: wholeNumber(seed, 'The seed')!,
          size: wholeNumber(size, 'The number of rows'),
          examples: wholeNumber(examples, 'The number of examples'),
          option: option || undefined,
          name: name.trim() || undefined,
          replace,
        })
      }
      onClose={onClose}
    >
      <SelectField label="Generator" options={generators} {...bind('generator')} />
      <div className="field-row">
        <TextField label="Seed" inputMode="numeric" {...bind('seed')} />
        <TextField label="Rows" inputMode="numeric" placeholder={String(rows)} {...bind('size')} />
        <TextField label="Examples" inputMode="numeric" placeholder="10" {...bind('examples')} />
      </div>
      {!isBundled && (
        <TextField
          label="Options"
          hint="Values of the file's OPTIONS. Each gets that many rows, and is a field of them."
          placeholder="Such as k=2,3,4"
          {...bind('option')}
        />
      )}
      <TextField
        label="Name"
        placeholder={`${generator}${option && `-${option.replace(/\s*=\s*/g, '').replace(/[\s,]+/g, '-')}`}-seed${seed}${size && `-${size}rows`}${examples && `-${examples}examples`}`}
        {...bind('name')}
      />
    </SaveDialog>
  )
}

const SHAPES = [
  {
    value: 'table',
    label: 'A table',
    text: 'task,input,output\ndouble,"[1, 2]","[2, 4]"\ndouble,[5],[10]\nshout,hello,HELLO\nshout,fig,FIG',
    hint: "CSV, TSV or XLSX. A task's rows make one item, and its last ones are the tests, unless a split column says train or test. Without a task column, the file is one item.",
  },
  {
    value: 'rows',
    label: 'Rows of JSON',
    text: '{"task": "double", "input": [1, 2], "output": [2, 4]}\n{"task": "double", "input": [5], "output": [10]}',
    hint: 'JSON Lines, grouped and held out as a table is.',
  },
  {
    value: 'tasks',
    label: 'Train and test',
    text: '{"train": [{"input": 1, "output": 2}, …],\n "test": [{"input": 5, "output": 10}, …]}',
    hint: "An item in each row, or in each file of a dropped folder and the folders in it, as ARC is kept. The paper's files load too.",
  },
]

export function AddDialog({ dropped = '', onClose }: { dropped?: string } & Closable): ReactNode {
  const [kind, setKind] = useState<'file' | 'url'>('file')
  const [path, setPath] = useState(dropped)
  const [shape, setShape] = useState(SHAPES[0]!)
  const [{ tests, url, name }, bind] = useTexts({ tests: '', url: '', name: '' })
  const source = kind === 'file' ? path : url.trim()
  const pick = async (): Promise<void> =>
    setPath((await host.pickFiles({ extensions: ['jsonl', 'json', 'csv', 'tsv', 'xlsx', 'txt'] }))[0] ?? path)
  return (
    <SaveDialog
      title="Add a dataset"
      description="Your own examples of a rule: lists, strings, numbers or grids. Rulelab keeps a copy, and makes the noise."
      verb="Add"
      disabled={!source}
      save={(replace) => {
        if (kind === 'url' && !/^https?:\/\//i.test(source))
          throw new Error('Write the address in full, with https:// in front.')
        const nTest = wholeNumber(tests, 'The number of tests') || undefined
        return api.datasets.add.mutate({ source, name: name.trim() || undefined, nTest, replace })
      }}
      onClose={onClose}
    >
      <Segments
        label="Source"
        value={kind}
        options={{ file: 'From a file', url: 'From a URL' }}
        onChange={(chosen) => setKind(chosen)}
      />
      {kind === 'url' ? (
        <TextField label="Address" placeholder="https://example.org/rules.jsonl" {...bind('url')} />
      ) : (
        <div className="row">
          <Button icon={FolderOpen} action={pick}>
            Choose a file
          </Button>
          <span className={path ? undefined : 'muted'}>
            {fileName(path) || 'None chosen. You can also drop one.'}
          </span>
        </div>
      )}
      <Field label="What a file may look like" hint={shape.hint}>
        <Segments
          label="Shape"
          value={shape.value}
          options={SHAPES}
          onChange={(value) => setShape(SHAPES.find((one) => one.value === value)!)}
        />
        <pre className="verbatim">{shape.text}</pre>
      </Field>
      <div className="field-row">
        <TextField label="Name" placeholder="The file's name" {...bind('name')} />
        <TextField label="Tests of each task" inputMode="numeric" placeholder="A third" {...bind('tests')} />
      </div>
    </SaveDialog>
  )
}

export function PublishedDialog({ onClose }: Closable): ReactNode {
  const [from, setFrom] = useState('')
  return (
    <SaveDialog
      title="Add the published files from a copy"
      description="For a machine with no network. Each file is checked against the published one by its SHA-256."
      verb="Add"
      disabled={!from.trim()}
      save={(replace) => api.datasets.add.mutate({ source: 'published', from: from.trim(), replace })}
      onClose={onClose}
    >
      <TextField
        label="Folder"
        hint="The full path of the datasets folder in a clone of Robust-Rule-Induction, or a mirror's address."
        value={from}
        onChange={setFrom}
      />
    </SaveDialog>
  )
}

interface SaveDialogProps {
  title: string
  description: string
  verb: string
  disabled?: boolean
  save(replace: boolean): Promise<DatasetSummary[]>
  onClose(): void
  children: ReactNode
}

/** A form that ends in new datasets. Its work goes on, and is reported, if it is closed early. */
function SaveDialog({ verb, disabled, save, onClose, children, ...words }: SaveDialogProps): ReactNode {
  const [replace, setReplace] = useState(false)

  const isOpen = useRef(false)
  useEffect(() => {
    isOpen.current = true
    return () => void (isOpen.current = false)
  }, [])

  const action = async (): Promise<void> => {
    try {
      announce(await save(replace))
    } catch (error) {
      if (!isOpen.current) tell(messageOf(error), true)
      throw error
    }
  }

  return (
    <Dialog
      {...words}
      submit={{ label: verb, disabled, action }}
      busy={{ note: <Working>Working. This goes on if you close the form.</Working> }}
      onClose={() => isOpen.current && onClose()}
    >
      {children}
      <Checkbox checked={replace} onChange={setReplace}>
        Replace a different dataset of the same name
      </Checkbox>
    </Dialog>
  )
}

export function announce(saved: DatasetSummary[]): void {
  void libraryChanged(saved)
  tell(wordSaved(saved))
}

function wordSaved(saved: DatasetSummary[]): string {
  const changed = saved.filter(({ status }) => status !== 'unchanged')
  const [first] = changed
  if (!first) return 'Those rows are here already. Nothing changed.'
  if (changed.length > 1) return `Added ${counted(changed.length, 'dataset')}.`
  return wordAdded(first)
}

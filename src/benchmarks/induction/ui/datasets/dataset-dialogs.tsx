import { useQuery } from '@tanstack/react-query'
import { FolderOpen } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Button } from '../../../../ui/button.tsx'
import { Field, Segments, TextField } from '../../../../ui/fields.tsx'
import { wholeNumber } from '../../../../ui/form/whole-number.ts'
import { host } from '../../../../ui/host/index.ts'
import { UNWATCHED } from '../../../../ui/query.ts'
import { SelectField } from '../../../../ui/select.tsx'
import { fileName } from '../../../../ui/study/picked-paths.ts'
import type { DatasetSummary } from '../../datasets/dataset.ts'
import { trpc, api } from '../api.ts'
import { TASK_LABELS } from './labels.ts'
import { SaveDialog } from './save-dialog.tsx'

interface Closable {
  onClose: () => void
}

/** Each bundled dataset has a generator of its name. */
export function GenerateDialog({
  bundled,
  first,
  onClose,
}: { bundled: DatasetSummary[]; first?: string } & Closable): ReactNode {
  const scripts = useQuery(trpc.scripts.list.queryOptions(undefined, UNWATCHED)).data ?? []
  const [generator, setGenerator] = useState(first ?? bundled[0]?.name ?? '')
  const [examples, setExamples] = useState('')
  const [seed, setSeed] = useState('1')
  const [size, setSize] = useState('')
  const [name, setName] = useState('')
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
          name: name.trim() || undefined,
          replace,
        })
      }
      onClose={onClose}
    >
      <div className="generate-fields">
        <SelectField
          label="Generator"
          value={generator}
          options={[
            ...bundled.map((one) => ({
              value: one.name,
              label: `${one.name} (${TASK_LABELS[one.task].toLowerCase()})`,
            })),
            ...scripts
              .filter(({ kind }) => kind === 'generators')
              .map((one) => ({ value: one.name, label: `${one.name} (Python)` })),
          ]}
          onChange={setGenerator}
        />
        <TextField label="Seed" inputMode="numeric" value={seed} onChange={setSeed} />
        <TextField
          label="Rows"
          inputMode="numeric"
          placeholder={String(bundled.find((one) => one.name === generator)?.rows ?? 100)}
          value={size}
          onChange={setSize}
        />
        <TextField
          label="Examples"
          inputMode="numeric"
          placeholder="10"
          value={examples}
          onChange={setExamples}
        />
      </div>
      <TextField
        label="Name"
        placeholder={`${generator}-seed${seed}${size && `-${size}rows`}${examples && `-${examples}examples`}`}
        value={name}
        onChange={setName}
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
  const [tests, setTests] = useState('')
  const [url, setUrl] = useState('')
  const [name, setName] = useState('')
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
        const options = {
          name: name.trim() || undefined,
          nTest: wholeNumber(tests, 'The number of tests') || undefined,
          replace,
        }
        return api.datasets.add.mutate({ source, ...options })
      }}
      onClose={onClose}
    >
      <Segments
        label="Source"
        value={kind}
        options={[
          { value: 'file', label: 'From a file' },
          { value: 'url', label: 'From a URL' },
        ]}
        onChange={(value) => setKind(value)}
      />
      {kind === 'url' ? (
        <TextField
          label="Address"
          placeholder="https://example.org/rules.jsonl"
          value={url}
          onChange={setUrl}
        />
      ) : (
        <div className="dataset-file">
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
      <div className="add-fields">
        <TextField label="Name" placeholder="The file's name" value={name} onChange={setName} />
        <TextField
          label="Tests of each task"
          inputMode="numeric"
          placeholder="A third"
          value={tests}
          onChange={setTests}
        />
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

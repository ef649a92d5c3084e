import { kept } from '../../../../ui/kept.ts'
import type { ScriptKind } from '../../routes/scripts.ts'

export interface Draft {
  kind: ScriptKind
  name: string
  text: string
  /** The file's text when it was opened or last saved. Left out for one that has never been saved. */
  saved?: string
}

export const STARTS: Record<ScriptKind, Draft> = {
  methods: {
    kind: 'methods',
    name: 'my-method',
    text: `TEMPERATURE = 0.7
OPTIONS = {"guesses": 3}


def solve(examples, lab):
    prompt = lab.prompt("reason", examples=examples)
    replies = lab.ask_all([prompt] * lab.options["guesses"])
    return max(replies, key=lambda reply: lab.fit(reply, examples))
`,
  },
  generators: {
    kind: 'generators',
    name: 'my-generator',
    text: `def make(rng):
    k = rng.randint(1, 9)

    def rule(x):
        return [v + k for v in x]

    def sample():
        return [rng.randint(0, 20) for _ in range(4)]

    return rule, sample
`,
  },
}

interface Editing {
  /** By the file that each was opened from, so that opening another loses no edit. */
  drafts: Record<string, Draft>
  open: string
  trial: { model: string; dataset: string; noise_ratio: string }
}

export const idOf = (kind: ScriptKind, name = ''): string => `${kind}/${name}`

export const useEditing = kept<Editing>(
  'methods',
  {
    drafts: {},
    open: idOf('methods'),
    trial: { model: 'baseline', dataset: 'caesar', noise_ratio: '0' },
  },
  { isShared: true },
)

/** Undefined forgets the edits. */
export function setDraft(id: string, draft: Draft | undefined): void {
  const { [id]: _old, ...others } = useEditing.getState().drafts
  useEditing.setState({ drafts: draft ? { ...others, [id]: draft } : others })
}

import { useState, type ReactNode } from 'react'
import { Dialog } from '../../ui/dialog.tsx'
import { change, useConfig, useDraft } from '../../ui/form/draft.ts'
import { api } from '../../ui/host/index.ts'
import { PathField } from '../../ui/path-field.tsx'

/** Chooses the config file that Models lists and that new studies start with. */
export function ConfigDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [typed, setTyped] = useState(useConfig().path ?? '')
  const action = async (): Promise<void> => {
    const path = typed.trim() ? await api.models.checkConfig.query({ path: typed.trim() }) : undefined
    useConfig.setState({ path })
    if (useDraft.getState().spec) change({ config_path: path })
  }
  return (
    <Dialog
      title="Use a config file"
      description="Its models are listed here and in New study. The file stays where it is."
      submit={{ label: 'Use', action }}
      onClose={onClose}
    >
      <PathField
        label="File"
        hint="The full path of a JSON file of models, such as api_key.json. Leave it empty for the default."
        extensions={['json']}
        value={typed}
        onChange={setTyped}
      />
    </Dialog>
  )
}

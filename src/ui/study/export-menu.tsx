import { Share } from 'lucide-react'
import type { ReactNode } from 'react'
import type { StudyRow } from '../../workbench/studies.ts'
import { Button } from '../button.tsx'
import { api } from '../host/index.ts'
import { Menu } from '../menu.tsx'
import { save } from '../save-figure.ts'

const TEXTS = [
  { label: 'Report (HTML)', format: 'html', extension: 'html' },
  { label: 'Runs (CSV)', format: 'csv', extension: 'csv' },
  { label: 'Tables (LaTeX)', format: 'latex', extension: 'tex' },
  { label: 'Tables (Markdown)', format: 'md', extension: 'md' },
] as const

const stemOf = ({ name }: StudyRow): string =>
  name
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join('-')
    .slice(0, 60) ?? 'study'

export function ExportMenu({ studies }: { studies: StudyRow[] }): ReactNode {
  const input = { studies: studies.map(({ study }) => study) }
  const stem = stemOf(studies[0]!)
  const items = [
    ...TEXTS.map(({ label, format, extension }) => ({
      label,
      action: async () => save(`${stem}.${extension}`, await api.compare.text.query({ ...input, format })),
    })),
    ...studies.flatMap((row) => {
      const [of, study] = [studies.length > 1 ? ` of ${row.name}` : '', { study: row.study }]
      return [
        {
          label: `Trials and the research script's files${of} (ZIP)`,
          action: async () => save(`${stemOf(row)}.zip`, { ticket: await api.compare.archive.mutate(study) }),
        },
        {
          label: `Bundle${of}, for another Rulelab (DB)`,
          action: async () => save(`${stemOf(row)}.db`, { ticket: await api.compare.bundle.mutate(study) }),
        },
      ]
    }),
  ]
  return (
    <Menu items={items}>
      <Button icon={Share}>Export</Button>
    </Menu>
  )
}

import { useQuery } from '@tanstack/react-query'
import { ChevronsUpDown, Stethoscope } from 'lucide-react'
import { Fragment, useState, type ReactNode } from 'react'
import { reword } from '../../ui/advice.ts'
import type { ScreenEntry } from '../../ui/benchmarks.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { fileName } from '../../ui/host/index.ts'
import { trpc, UNWATCHED } from '../../ui/query.ts'
import { Loaded } from '../../ui/screen.tsx'
import { Table } from '../../ui/table.tsx'
import icon from '../icon.svg'
import { showWorkspaces } from './workspaces.tsx'

interface SidebarProps {
  screens: ScreenEntry[]
  current?: ScreenEntry
  workspace: string
  linkOf(screen: string): string
}

export function Sidebar({ screens, current, workspace, linkOf }: SidebarProps): ReactNode {
  const [isChecking, setChecking] = useState(false)
  return (
    <nav className="sidebar stack" aria-label="Screens">
      <div className="brand row">
        <img src={icon} alt="" />
        Rulelab
      </div>
      {screens.map((screen, i) => (
        <Fragment key={screen.name}>
          {screen.group !== screens[i - 1]?.group && <small>{screen.group}</small>}
          <a
            className="row"
            href={linkOf(screen.name)}
            aria-current={screen === current ? 'page' : undefined}
          >
            <screen.icon />
            {screen.label}
          </a>
        </Fragment>
      ))}
      <footer className="row">
        <button className="workspace" title={workspace} onClick={() => showWorkspaces('list')}>
          <small>
            Workspace <strong className="one-line">{fileName(workspace)}</strong>
          </small>
          <ChevronsUpDown />
        </button>
        <Button
          icon={Stethoscope}
          look="quiet"
          aria-label="Check the set-up"
          onClick={() => setChecking(true)}
        />
      </footer>
      {isChecking && <DoctorDialog onClose={() => setChecking(false)} />}
    </nav>
  )
}

const LOOKS = { ok: ['good', 'Sound'], note: ['', 'Note'], fault: ['bad', 'Fault'] }

function DoctorDialog({ onClose }: { onClose: () => void }): ReactNode {
  const checks = useQuery(trpc.doctor.queryOptions(undefined, UNWATCHED))
  return (
    <Dialog
      title="Check the set-up"
      description="The sandbox's guards and packages, the workspace and the keys. No model is called."
      onClose={onClose}
    >
      <Loaded query={checks}>
        {(all) => (
          <Table className="checks" aria-label="Checks">
            {all.map(({ name, status, detail }) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                <td>
                  <span className={`badge ${LOOKS[status][0]}`}>{LOOKS[status][1]}</span>
                </td>
                <td>{reword(detail, [])}</td>
              </tr>
            ))}
          </Table>
        )}
      </Loaded>
    </Dialog>
  )
}

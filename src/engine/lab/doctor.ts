import { existsSync } from 'node:fs'
import { messageOf } from '../../base/errors.ts'
import type { Lab } from './lab.ts'
import { counted } from '../../figures/format.ts'
import { listModels } from '../../models/inventory.ts'
import { services } from '../../models/services.ts'
import { NUMPY, numpyFault } from '../../sandbox/packages/numpy.ts'
import { listStudies } from '../../store/studies.ts'
import { workspaceFault } from '../../store/workspace.ts'

export interface Check {
  name: string
  /** A `note` is no fault: nobody has a key for every provider. */
  status: 'ok' | 'note' | 'fault'
  detail: string
}

/** Tries the sandbox's guards and packages, the workspace and the keys. It calls no model. */
export async function checkSetUp(lab: Lab, configPath?: string): Promise<Check[]> {
  return [
    await attempt('sandbox', lab, checkSandbox),
    await attempt('packages', lab, checkPackages),
    await attempt('workspace', lab, checkWorkspace),
    ...(await checkKeys(configPath)).map((check) => ({ ...check, name: `key: ${check.name}` })),
  ]
}

/** Which providers and models have a key. It sends nothing, and does not open the keychain. */
export async function checkKeys(configPath?: string): Promise<Check[]> {
  const providers = services().flatMap(({ name, keyVariable }): Check | [] => {
    if (!keyVariable) return []
    if (process.env[keyVariable]?.trim()) return { name, status: 'ok', detail: keyVariable }
    return { name, status: 'note', detail: `No key. Set the environment variable ${keyVariable}.` }
  })
  const { models, problems } = await listModels(configPath, true)
  const own = models.flatMap(({ name, remote, problem }): Check | [] => {
    if (!remote) return problem ? { name, status: 'fault', detail: problem } : []
    const { source, detail } = remote.key
    if (source === 'missing') return { name, status: 'note', detail: `No key. ${detail}` }
    return { name, status: 'ok', detail: detail || 'Calls are sent without a key.' }
  })
  const files = problems.map((detail): Check => ({ name: 'file of models', status: 'fault', detail }))
  return [...providers, ...own, ...files]
}

type Seen = Omit<Check, 'name'>

async function attempt(name: string, lab: Lab, look: (lab: Lab) => Promise<Seen> | Seen): Promise<Check> {
  try {
    return { name, ...(await look(lab)) }
  } catch (error) {
    const fault = workspaceFault(error, lab.path)
    if (!fault) throw error
    return { name, status: 'fault', detail: messageOf(fault) }
  }
}

async function checkSandbox({ sandbox }: Lab): Promise<Seen> {
  await sandbox.ready()
  const code = 'import sys\ndef fn(x):\n    return sys.version.split()[0]'
  const [outcome] = await sandbox.run({ code, inputs: [null], scoring: 'standard' })
  return outcome?.status === 'ok' && typeof outcome.value === 'string'
    ? { status: 'ok', detail: `Python ${outcome.value}; every guard passed its self-test.` }
    : { status: 'fault', detail: 'Python starts, but cannot run a function. Install Rulelab again.' }
}

async function checkPackages({ sandbox }: Lab): Promise<Seen> {
  const { installedPackages } = await import('../../sandbox/packages.ts')
  const packages = installedPackages()
  // A worker loads a package that the code names, and tries its guards again, or else the job is rejected.
  for (const { modules } of packages) {
    await sandbox.run({ code: `import ${modules[0]}\ndef fn(x): pass`, inputs: [null], scoring: 'standard' })
  }
  if (!packages.some(({ name }) => name === NUMPY.name))
    return { status: 'note', detail: messageOf(numpyFault()) }
  const names = packages.map(({ name, version }) => `${name} ${version}`).join(', ')
  return { status: 'ok', detail: `${names}: loaded, with every guard in force.` }
}

function checkWorkspace(lab: Lab): Seen {
  if (!existsSync(lab.path))
    return { status: 'ok', detail: `${lab.path} will be created by the first study.` }
  const [damage] = lab.workspace.damage()
  if (damage) return { status: 'fault', detail: `${lab.path} is damaged (${damage}). Restore a backup.` }
  const studies = counted(listStudies(lab.workspace).length, 'study', 'studies')
  return { status: 'ok', detail: `${lab.path} is sound, with ${studies}.` }
}

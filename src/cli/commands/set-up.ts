import { existsSync } from 'node:fs'
import type { Command } from 'commander'
import { checkSetUp } from '../../engine/lab/doctor.ts'
import { listing } from '../../figures/table.ts'
import { addPackage, installedPackages, removePackage, type Package } from '../../sandbox/packages.ts'
import { NUMPY } from '../../sandbox/packages/numpy.ts'
import { updateVerdicts } from '../../terminal/rescoring.ts'
import { EXIT, onRun, type Terminal } from '../../terminal/terminal.ts'

export function doctor(program: Command): void {
  const command = program
    .command('doctor')
    .description("check the sandbox's guards and packages, the workspace and the keys; it calls no model")
    .option('--config_path <file>', 'a JSON file of models and keys')
  onRun(command, async (terminal, options: { config_path?: string }) => {
    const checks = await checkSetUp(terminal.lab, options.config_path)
    const ok = checks.every(({ status }) => status !== 'fault')
    terminal.print({ ok, checks }, () =>
      listing(checks, [
        { label: 'Check', cell: ({ name }) => name },
        { label: 'Status', cell: ({ status }) => status },
        { label: 'Detail', cell: ({ detail }) => detail },
      ]),
    )
    if (!ok) process.exitCode = EXIT.badInput
  })
}

export function packages(program: Command): void {
  const group = program
    .command('packages')
    .description('list, add and remove the Python packages that code in the sandbox may import')

  onRun(group.command('list').description('NumPy and the added packages'), async (terminal) => {
    const list = installedPackages()
    terminal.print({ packages: list }, () =>
      list.length > 0
        ? wordPackages(list)
        : 'The sandbox has only the standard library. The build could not fetch NumPy: run "rulelab packages add numpy".',
    )
  })

  const add = group
    .command('add')
    .description('download a package that was built for Pyodide, or add a wheel offline')
    .argument('<source>', 'a name, such as pyyaml, or a .whl file')
    .option('--from <url>', "for a name: a mirror of Pyodide's packages")
  onRun(add, async (terminal, { from }: { from?: string }, source) => {
    const added = await addPackage(source, from)
    terminal.print({ added }, () =>
      added.length > 0 ? `Added ${wordVersions(added)}.` : `${source} is there already.`,
    )
    if (added.some(({ name }) => name === NUMPY.name))
      terminal.notify('"rulelab resume" scores the stored replies that waited for it, at no cost.')
    await scoreAgain(terminal)
  })

  const remove = group.command('remove').description('remove an added package').argument('<name>')
  onRun(remove, async (terminal, _options, name) => {
    const removed = removePackage(name)
    terminal.print({ removed }, () =>
      removed.length > 0
        ? `Removed ${wordVersions(removed)}. No stored verdict is lost by that.`
        : `${name} comes with Rulelab, and stays.`,
    )
    await scoreAgain(terminal)
  })
}

async function scoreAgain(terminal: Terminal): Promise<void> {
  if (existsSync(terminal.lab.path)) await updateVerdicts(terminal, terminal.lab.workspace)
}

function wordVersions(list: Package[]): string {
  return list.map(({ name, version }) => `${name} ${version}`).join(', ')
}

function wordPackages(list: Package[]): string {
  return listing(list, [
    { label: 'Package', cell: ({ name }) => name },
    { label: 'Version', cell: ({ version }) => version },
    { label: 'Modules', cell: ({ modules }) => modules.join(', ') },
    { label: 'Source', cell: ({ builtIn }) => (builtIn ? 'built in' : 'added') },
  ])
}

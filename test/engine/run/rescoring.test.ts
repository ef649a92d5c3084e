import { join } from 'node:path'
import { expect, it } from 'vitest'
import { TrialFault } from '../../../src/base/errors.ts'
import { studyResult } from '../../../src/engine/results/study-result.ts'
import { Rescoring } from '../../../src/engine/run/rescoring.ts'
import { resumeStudy } from '../../../src/engine/run/start.ts'
import { findStudy } from '../../../src/store/studies.ts'
import { packagesLost, unseenCorrections } from '../../../src/store/verdicts.ts'
import { rulelab } from '../../support/cli.ts'
import { scratch } from '../../support/files.ts'
import { fenced, scriptedStudy } from '../../support/induction.ts'
import { finish, openLab } from '../../support/lab.ts'
import { misreadWorkspace } from '../../support/misread.ts'
import { sandbox } from '../../support/sandbox.ts'
import { wheelFile } from '../../support/wheels.ts'

const runOf = ({ workspace }, name) => studyResult(workspace, findStudy(workspace, name)).runs[0]
const movesIn = ({ workspace }) =>
  Object.fromEntries(
    unseenCorrections(workspace).map(({ name, nowRight, nowWrong }) => [name, [nowRight, nowWrong]]),
  )
const MOVES = { programs: [2, 1], games: [1, 0], words: [1, 1] }

it("corrects a released workspace's verdicts offline, and keeps people's decisions", async () => {
  const lab = openLab(misreadWorkspace())
  const paid = () => ['calls', 'ledger'].map((table) => lab.workspace.all(`SELECT * FROM ${table}`))
  const before = paid()
  await new Rescoring(lab).ended

  expect(movesIn(lab)).toEqual(MOVES)
  expect(runOf(lab, 'programs')).toMatchObject({
    correct: 3,
    warnings: { 'reasoning-only': 2 },
    missingModules: undefined,
  })
  expect(runOf(lab, 'games').correct).toBe(1)
  expect(runOf(lab, 'words').questions.map(({ correct }) => correct)).toEqual([0, 1, 1, 1])
  expect(paid()).toEqual(before)
  expect(new Rescoring(lab).progress.total).toBe(0)
})

it('counts every move once, when it is stopped halfway and two processes then take it up', async () => {
  const path = misreadWorkspace()
  const first = openLab(path)
  first.sandbox.run = () => Promise.reject(new Error('The process ends here'))
  await expect(new Rescoring(first).ended).rejects.toThrow('ends here')
  expect(movesIn(first).words).toEqual(MOVES.words)

  const both = [openLab(path), openLab(path)].map((lab) => new Rescoring(lab))
  expect(both[0].progress.total).toBeGreaterThan(0)
  await Promise.all(both.map(({ ended }) => ended))
  expect(movesIn(first)).toEqual(MOVES)
})

it('leaves an answer that cannot be scored now to a resume, which pays for nothing', async () => {
  const lab = openLab(misreadWorkspace())
  lab.sandbox.run = () => Promise.reject(new TrialFault('The machine is too busy'))
  await new Rescoring(lab).ended
  expect(runOf(lab, 'programs')).toMatchObject({ trials: 2, planned: 5 })

  lab.sandbox.run = (job) => sandbox.run(job)
  const work = await resumeStudy(lab, findStudy(lab.workspace, 'programs'), {}, () => {})
  expect(await finish(lab, work)).toMatchObject({ status: 'done', newCalls: 0, runs: [{ correct: 3 }] })
})

it('says once in the terminal how many verdicts moved, also under --quiet', async () => {
  const args = ['report', 'games', '--json', '--quiet', '--workspace', misreadWorkspace()]
  const first = await rulelab(args)
  expect(first.json.runs[0].correct).toBe(1)
  expect(first.stderr).toContain('games: 1 of 1 verdict moved (1 now right, 0 now wrong).')
  expect(first.stderr).toContain('words: 2 of 4 verdicts moved (1 now right, 1 now wrong).')
  expect(await rulelab(args)).toMatchObject({ json: first.json, stderr: '' })
})

it('corrects a released workspace that is merged in', async () => {
  const workspace = join(scratch(), 'merged.db')
  const { json, stderr } = await rulelab(['import', misreadWorkspace(), '--json', '--workspace', workspace])
  expect(json.runs.find(({ benchmark }) => benchmark === 'wilt').correct).toBe(1)
  expect(stderr).toContain('programs: 3 of 5 verdicts moved')
})

const FLIP = () => fenced('import flipper\n    return flipper.flip(x)')
const addFlipper = (options) =>
  rulelab(['packages', 'add', wheelFile('flipper', 'def flip(x): return x[::-1]')], options)
const KEPT = { correct: 2, kept: { trials: 2, packages: ['flipper'] } }

it('scores again when a package is added, and keeps those verdicts when it is removed', async () => {
  const { args, server } = await scriptedStudy(FLIP, { rows: 2 })
  expect((await rulelab(args)).stderr).toContain('the code needs flipper, which the sandbox lacks')
  expect((await addFlipper()).stderr).toContain('2 of 2 verdicts moved (2 now right, 0 now wrong)')
  expect((await rulelab(['packages', 'remove', 'flipper'])).stderr).toBe('')
  expect((await rulelab(args)).json).toMatchObject({ newCalls: 0, runs: [KEPT] })
  expect(await rulelab(['rescore', '--json'])).toMatchObject({ code: 0, json: { runs: [KEPT] } })

  const other = await rulelab(['rescore', '--scoring', 'reference', '--json'])
  expect(other).toMatchObject({ code: 3, json: { runs: [{ trials: 0 }] } })
  expect(other.stderr).toContain('2 trials failed, not counted as wrong')
  expect((await rulelab(['report'])).stdout).toContain(
    'given with flipper, which this sandbox lacks, in 2 of 2',
  )
  expect(server.calls).toHaveLength(2)
})

const isTold = ({ prompt }) => prompt.includes('No module named')

it('chooses again among the stored candidates once their package is there, and exports that choice', async () => {
  const partlyRight = fenced('return x[::-1] if x[2] < 2 else x')
  const { args, server, folder } = await scriptedStudy((call) => (isTold(call) ? partlyRight : FLIP()), {
    rows: 2,
  })
  const study = [...args, '--mode', 'hr,srr']
  expect((await rulelab(study)).json.runs).toMatchObject([{ correct: 0 }, { correct: 0 }])
  const paid = server.calls.length

  expect((await addFlipper()).stderr).toContain('4 of 4 verdicts moved (4 now right, 0 now wrong)')
  const right = [{ correct: 2 }, { correct: 2 }]
  expect((await rulelab(study)).json.runs).toMatchObject(right)
  expect(server.calls).toHaveLength(paid)

  const out = join(folder, 'out')
  await rulelab(['export', '--out', out])
  const imported = await rulelab(['import', out, '--json', '--workspace', join(folder, 'other.db')])
  expect(imported.json.runs).toMatchObject(right)
})

it('resumes with what the code does now, not with the feedback that a package was missing', async () => {
  const refusal = { status: 400, body: { error: { message: 'Not now.' } } }
  const { args, server } = await scriptedStudy((call) => (isTold(call) ? refusal : FLIP()), { rows: 1 })
  const study = [...args, '--mode', 'hr']
  expect((await rulelab(study)).json.runs).toMatchObject([{ failed: 1 }])
  const sent = server.calls.length

  await addFlipper()
  expect((await rulelab(study)).json.runs).toMatchObject([{ correct: 1 }])
  expect(server.calls).toHaveLength(sent)
})

it('keeps the verdict that had the package, whichever workspace is merged first, and under newer scoring code', async () => {
  const { args, folder } = await scriptedStudy(FLIP, { rows: 2 })
  const [without, having] = ['without.db', 'having.db'].map((name) => join(folder, name))
  const cluster = { env: { RULELAB_HOME: scratch() } }
  await addFlipper(cluster)
  await rulelab([...args, '--workspace', without])
  await rulelab([...args, '--workspace', having], cluster)
  const lab = openLab(having)
  lab.workspace.run("UPDATE verdicts SET scorer = 'induction 0' || substr(scorer, instr(scorer, ','))")
  expect(new Rescoring(lab).progress.total).toBe(0)
  await lab.close()

  for (const files of [
    [without, having],
    [having, without],
  ]) {
    const merged = ['--json', '--workspace', join(scratch(), 'merged.db')]
    expect(await rulelab(['import', ...files, ...merged])).toMatchObject({ code: 0, json: { runs: [KEPT] } })
    const there = await rulelab(['report', ...merged], cluster)
    expect(there.stderr).toContain('scored again')
    expect(there.json.runs[0].kept).toBeUndefined()
  }
})

it('lets a scorer that runs no code replace one that had packages', () => {
  const old = 'sums 1, pyodide 1.0, numpy 2.6.0'
  expect(packagesLost(old, ['sums 2'])).toEqual([])
  expect(packagesLost(old, ['sums 2, pyodide 1.0'])).toEqual(['numpy'])
})

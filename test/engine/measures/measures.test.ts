import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { toCsv } from '../../../src/figures/csv.ts'
import { startBatchServer } from '../../support/batch-server.ts'
import { csvRows, rulelab, spawnRulelab } from '../../support/cli.ts'
import { scratch, write } from '../../support/files.ts'
import { failure, startModelServer } from '../../support/model-server.ts'
import { configFile } from '../../support/models.ts'

const CAESAR = ['induction', '--model', 'baseline-online', '--dataset', 'caesar', '--noise_ratio', '0,0.3']
const QUESTIONS = ['questions', '--model', 'baseline', '--repeats', 1]

async function ran(args, options?) {
  const { code, json, stderr } = await rulelab([...args, '--json'], options)
  expect(code, stderr).toBe(0)
  return { ...json, stderr }
}

const python = (body, name = 'mine.py') =>
  write(scratch(), name, `def measure(trial, lab):\n${body.replace(/^/gm, '    ')}\n`)

async function exported(options?) {
  const folder = scratch()
  await ran(['export', '--out', folder], options)
  const read = (name) => readFileSync(join(folder, name), 'utf8')
  return { rows: csvRows(read('trials.csv')), read }
}

const columnOf = async (name, options?) => (await exported(options)).rows.map((row) => row[name])

describe('a measure', () => {
  it('gives numbers, truth values and labels, and leaves out None', async () => {
    await ran([...CAESAR, '--limit', 2])
    const file = python(`return {
    "noisy": len(trial.noisy_slots) / len(trial.examples),
    "right": trial.correct if trial.factors.noise_ratio == 0 else None,
    "tag": "=00" + trial.item.label,
    "passed": sum(got == out for got, (_, out) in zip(lab.run(trial.code, [x for x, _ in trial.item.tests]), trial.item.tests)),
    "sound": lab.run(trial.item.rule, [trial.item.tests[0][0]]) == [trial.item.tests[0][1]]
        and trial.calls[0].reply == trial.reply and trial.examples[0][0] in trial.calls[0].messages[-1]["content"],
}`)
    expect(await ran(['measure', file])).toMatchObject({ status: 'done', measured: 4, newCalls: 0 })
    const { rows, read } = await exported()
    expect(rows.map(({ noisy, right, tag, sound }) => [noisy, right, tag, sound].join())).toEqual([
      "0,true,'=000,true",
      "0,true,'=001,true",
      "0.3,,'=000,true",
      "0.3,,'=001,true",
    ])
    expect(rows.map(({ passed }) => passed)).toEqual(rows.map(({ testsPassed }) => testsPassed))
    expect(read('measures/mine.py')).toBe(readFileSync(file, 'utf8'))
    expect(JSON.parse(read('manifest.json')).columns[2]).toMatchObject({
      name: 'tag',
      kind: 'label',
      trials: 4,
    })
  })

  it("sees a game's turns, and a question's reasoning and answers", async () => {
    await ran(['wilt', '--model', 'baseline-strict', '--split', 'lite', '--limit', 2])
    const game =
      'return {"asked": sum(turn.test is not None for turn in trial.turns), "hidden": trial.item.rule}'
    await ran(['measure', python(game)])
    const { rows } = await exported()
    expect(rows.map(({ asked, hidden }) => [asked, hidden])).toEqual(
      rows.map(({ tests, rule }) => [tests, rule]),
    )

    const server = await startModelServer(({ index }) =>
      index % 2 ? { text: 'Yes', reasoning: 'Wait, wait' } : '<think>Wait, wait</think>Yes',
    )
    await ran([
      'questions',
      '--model',
      'm',
      '--config_path',
      configFile({ m: server.entry() }),
      '--limit',
      1,
      '--repeats',
      2,
    ])
    await ran([
      'measure',
      python('return {"seen": f"{trial.reasoning}|{trial.reply}|{len(trial.item.answers) > 0}"}'),
    ])
    expect(await columnOf('seen')).toEqual(['Wait, wait|Yes|True', 'Wait, wait|Yes|True'])
  })

  it('follows a study that grows or is scored again, without a column that was removed', async () => {
    await ran([...CAESAR, '--limit', 1])
    await ran(['measure', python('return {"passed": trial.tests_passed, "spare": 1}')])
    await ran(['measure', '--remove', 'spare'])
    await ran([...CAESAR, '--limit', 2])
    await ran(['rescore', '--n_test', 3])
    const { rows } = await exported()
    expect(rows.map(({ passed }) => passed)).toEqual(['3', '3', rows[2].testsPassed, rows[3].testsPassed])
    expect(rows[0]).not.toHaveProperty('spare')
  })

  it('takes no account of the spaces around a label, and stores nothing in a dry run', async () => {
    await ran([...QUESTIONS, '--limit', 2])
    const file = python('return {"tone": " calm\\n", "blank": " "}')
    expect((await rulelab(['measure', file, '--dry-run'])).stdout).toContain('without a mistake on 2 trials')
    expect((await ran(['measure'])).columns).toEqual([])
    expect((await ran(['measure', file])).columns).toMatchObject([{ name: 'tone' }])
    expect(await columnOf('tone')).toEqual(['calm', 'calm'])
  })

  it('is in a report over studies that share a run, whichever of them has it', async () => {
    const [large, small] = [await ran([...QUESTIONS, '--limit', 4]), await ran([...QUESTIONS, '--limit', 2])]
    const both = ['report', large.study, small.study]
    const meanOf = async (name) => (await rulelab([...both, '--table', name])).stdout
    await ran(['measure', python('return {"mark": 7}'), small.study])
    expect(await meanOf('mark')).toMatch(/baseline +7\b[^]*over 2 items/)

    // One file in both is one rater, and no pair that agrees with itself.
    await ran(['measure', python('return {"mark": 7}'), large.study])
    expect(await meanOf('mark')).toMatch(/baseline +7\b[^]*over 4 items/)
    expect((await ran(both)).agreement ?? []).toEqual([])
    await ran(['measure', python('return {"mark": 9}'), small.study])
    expect(await meanOf('mark')).toMatch(/baseline +9\b[^]*over 2 items/)
  })

  it('passes over a failed trial, and measures it once a resume has answered it', async () => {
    const server = await startModelServer(({ index }) => (index === 1 ? failure(400) : 'Yes'))
    const config = configFile({ m: server.entry() })
    await rulelab(['questions', '--model', 'm', '--config_path', config, '--limit', 3, '--repeats', 1])
    expect(await ran(['measure', python('return {"size": len(trial.reply)}')])).toMatchObject({ measured: 2 })
    await ran(['resume'])
    expect(await columnOf('size')).toEqual(['3', '3', '3'])
  })

  it('replaces its columns when it is edited, and goes when its file is removed', async () => {
    await ran([...QUESTIONS, '--limit', 2])
    await ran(['measure', python('return {"old": 1}')])
    expect((await ran(['measure', python('return {"new": "a"}')])).columns).toMatchObject([{ name: 'new' }])
    expect((await ran(['measure', '--remove', 'mine.py'])).columns).toEqual([])
  })

  it('names the file and the line of a mistake, and changes nothing', async () => {
    await ran([...QUESTIONS, '--limit', 4])
    const { columns } = await ran(['measure', python('return {"kept": 1}')])
    const label = (await columnOf('item'))[2]
    const mistakes = {
      'return {"a": 1 / 0}': /line 3: ZeroDivisionError/,
      'return {"a": trial.replay}': /line 3: AttributeError: there is no replay here, only factors/,
      'return [1]': /line 3: measure returned a value of type list/,
      'return {"a": [1]}': /line 3: a is a value of type list/,
      'return {"a": "x" * 10**7}': /line 3: a is a text of 10,000,000 characters/,
      'return {"a": float("nan")}': /line 3: a is not a finite number/,
      'return {"a": "one"}': /line 3: a is a label here, and a number for another trial/,
      'return {"a=b": 1}': /line 3: a column cannot be called "a=b"/,
      'return {"input_tokens": 1}': /line 3: input_tokens is the name of one of Rulelab's own/,
      'return {"similarity": 1}': /line 3: similarity is the name of one of Rulelab's own/,
      'return {"a": lab.ask("Hello")}': /line 3: lab.ask needs a judge/,
    }
    for (const [body, message] of Object.entries(mistakes)) {
      const file = python(`if trial.item.label != ${JSON.stringify(label)}: return {"a": 1}\n${body}`)
      const { code, stderr } = await rulelab(['measure', file])
      expect([code, stderr], body).toEqual([2, expect.stringMatching(message)])
      expect(stderr).toContain('mine.py')
      expect(stderr).toContain(label)
    }
    expect((await ran(['measure'])).columns).toEqual(columns)
  })
})

describe('a judge', () => {
  const PRICE = { price: { input: 1000, output: 1000 }, max_tokens: 5 }
  const asking = (more = '') =>
    python(`return {"tone": lab.ask("Judge " + trial.item.label)${more}}`, 'tone.py')
  const judgeOn = (server) => [
    '--model',
    'judge',
    '--config_path',
    configFile({ judge: server.entry('openai', PRICE) }),
  ]

  it('keeps to its budget, apart from the study, and goes on without paying twice', async () => {
    await ran([...QUESTIONS, '--limit', 8])
    const server = await startModelServer(() => ({ text: 'calm', usage: { input: 50, output: 1 } }))
    const command = ['measure', asking(), ...judgeOn(server)]
    expect(await ran([...command, '--dry-run'])).toMatchObject({ trials: 8, calls: [8, 8] })
    expect(server.calls).toEqual([])

    const stopped = await rulelab([...command, '--budget', 0.25, '--json'])
    expect([stopped.code, stopped.json.measured, server.calls.length]).toEqual([3, 3, 3])
    expect((await rulelab(command)).code).toBe(3)
    expect(await ran([...command, '--dry-run'])).toMatchObject({ storedTrials: 3, calls: [5, 5] })
    const { columns } = await ran([...command, '--budget', 1])
    expect(columns).toMatchObject([
      { trials: 8, rater: { by: 'model', name: 'judge' }, spent: { paid: 0.408 } },
    ])
    expect(await ran(['measure', asking('.upper()'), ...judgeOn(server)])).toMatchObject({ newCalls: 0 })
    expect(server.calls).toHaveLength(8)

    expect((await ran(['list'])).studies).toMatchObject([{ spent: { paid: 0 } }])
    const { rows, read } = await exported()
    expect(rows[0]).toMatchObject({ tone: 'CALM', 'tone.source': 'model-labelled by judge' })
    expect(JSON.parse(read('manifest.json')).columns).toMatchObject([{ source: 'model-labelled by judge' }])
  })

  it('keeps its limit on replies when the study grows, and so pays for the new trials alone', async () => {
    await ran([...QUESTIONS, '--limit', 2])
    const server = await startModelServer(() => 'calm')
    const command = ['measure', asking(), ...judgeOn(server)]
    await ran([...command, '--max_tokens', 9])
    await ran([...QUESTIONS, '--limit', 3])
    expect((await rulelab([...command, '--dry-run'])).stdout).toContain('3 trials (2 with no new call)')
    expect(await ran(command)).toMatchObject({ measured: 3, newCalls: 1 })
  })

  it('shares one budget among the studies that are named together', async () => {
    const studies = [
      await ran([...QUESTIONS, '--limit', 2]),
      await ran([...QUESTIONS, '--limit', 4, '--seed', 1]),
    ]
    const server = await startModelServer(() => ({ text: 'calm', usage: { input: 50, output: 1 } }))
    await rulelab([
      'measure',
      asking(),
      ...studies.map(({ study }) => study),
      ...judgeOn(server),
      '--budget',
      0.25,
    ])
    expect(server.calls).toHaveLength(3)
  })

  it('asks again after a kill only what had no reply', async () => {
    await ran([...QUESTIONS, '--limit', 8])
    const server = await startModelServer(({ index }) =>
      index === 5 ? new Promise(() => killed.child.kill('SIGKILL')) : 'calm',
    )
    const command = ['measure', asking(), ...judgeOn(server), '--concurrency', 1]
    const killed = spawnRulelab(command)
    await killed.done
    expect(await ran(command)).toMatchObject({ measured: 8, newCalls: 3 })
  })

  it('lets the calls in flight land at Ctrl-C, and keeps their labels', async () => {
    await ran([...QUESTIONS, '--limit', 8])
    const server = await startModelServer(async ({ index }) => {
      if (index === 2 && stopped.child.kill('SIGINT')) await stopped.waitFor(/Stopping/)
      return 'calm'
    })
    const stopped = spawnRulelab(['measure', asking(), ...judgeOn(server), '--concurrency', 1, '--json'])
    expect(await stopped.done).toMatchObject({ code: 3, json: { measured: 3, left: 5 } })
    expect(server.calls).toHaveLength(3)
  })

  it("merges the labels and the cost of a study's shards", async () => {
    const server = await startModelServer(() => ({ text: 'calm', usage: { input: 50, output: 1 } }))
    const shards = [0, 1].map((index) => join(scratch(), `${index}.db`))
    for (const [index, path] of shards.entries()) {
      await ran([...QUESTIONS, '--limit', 4, '--shard', `${index}/2`, '--workspace', path])
      await ran(['measure', asking(), ...judgeOn(server), '--workspace', path])
    }
    await ran(['import', ...shards, shards[0]])
    expect((await ran(['measure'])).columns).toMatchObject([{ trials: 4, spent: { paid: 0.204 } }])
    expect(await ran(['measure', asking(), ...judgeOn(server)])).toMatchObject({ newCalls: 0 })
  })

  it('leaves a trial whose call is refused without a value, and labels the others', async () => {
    await ran([...QUESTIONS, '--limit', 4])
    const server = await startModelServer(({ index }) =>
      index === 2 ? failure(400, 'Not this one') : 'calm',
    )
    const command = ['measure', asking(), ...judgeOn(server)]
    const { code, json, stderr } = await rulelab([...command, '--json'])
    expect([code, json.measured, stderr]).toEqual([3, 3, expect.stringContaining('Not this one')])
    expect(await ran(command)).toMatchObject({ measured: 4, newCalls: 1 })
  })

  it('goes round by round in batches, and collects one that was out at a kill', async () => {
    await ran([...QUESTIONS, '--limit', 4])
    const server = await startBatchServer(({ prompt }) => (prompt.startsWith('Judge') ? 'calm' : 'sure'))
    const command = ['measure', asking(' + lab.ask("Sure?")'), ...judgeOn(server), '--batch', '--budget', 5]
    server.hold = true
    const killed = spawnRulelab(command)
    await killed.waitFor(/sent the batch/)
    killed.child.kill('SIGKILL')
    await killed.done
    server.hold = false
    await ran(command)
    expect([server.calls.length, server.batches.length, server.batched.length]).toEqual([0, 2, 8])
    expect(await columnOf('tone')).toEqual(Array(4).fill('calmsure'))
  })

  it('travels in a bundle, keeps its labels through a new scoring there, and never spends unasked', async () => {
    await ran([...CAESAR, '--limit', 1])
    const server = await startModelServer(() => 'calm')
    await ran(['measure', asking(), ...judgeOn(server)])
    expect((await ran([...CAESAR, '--limit', 2])).stderr).toContain('judge has not judged 2 trials')
    await ran(['measure', asking(), ...judgeOn(server)])
    const bundle = join(scratch(), 'bundle.db')
    await ran(['export', '--bundle', bundle])
    expect(readFileSync(bundle, 'latin1')).not.toContain(server.url)

    const elsewhere = { env: { RULELAB_HOME: scratch() } }
    await ran(['import', bundle], elsewhere)
    await ran(['rescore', '--scoring', 'reference'], elsewhere)
    expect(await columnOf('tone', elsewhere)).toEqual(Array(4).fill('calm'))
    expect((await ran(['measure'], elsewhere)).columns).toEqual((await ran(['measure'])).columns)
    expect(server.calls).toHaveLength(4)
  })
})

describe('a file of labels', () => {
  async function keys() {
    await ran([...QUESTIONS, '--limit', 3])
    return (await exported()).rows.map(({ run, itemHash, repeat }) => [run, itemHash, repeat].join())
  }
  const csv = (...lines) => write(scratch(), 'labels.csv', lines.join('\n'))

  it('joins by run, item and repeat, as a second rater where Python gave the column', async () => {
    const [first, , third] = await keys()
    await ran(['measure', python('return {"myKind": "7"}')])
    const file = csv('run,itemHash,repeat,My kind,hardToRead,correct', `${third},1,2.5,1`, `${first},2,,1`)
    expect((await ran(['measure', file])).stderr).toContain('are left out: correct')
    const { rows } = await exported()
    expect(rows.map((row) => [row.myKind, row['myKind.labels.csv'], row.hardToRead].join())).toEqual([
      '7,2,',
      '7,,',
      '7,1,2.5',
    ])
    expect((await ran(['measure'])).columns.map(({ kind }) => kind)).toEqual(['label', 'label', 'number'])
  })

  it("is read in another rater's kind and spelling, so that the same answers agree", async () => {
    const [first, second, third] = await keys()
    await ran(['measure', python('return {"kind": "=slip", "sure": True}')])
    const header = 'run,itemHash,repeat,kind,sure'
    await ran(['measure', csv(header, `${first},=Slip,1`, `${second},'=slip,TRUE`, `${third},NA,0`)])
    expect((await ran(['report'])).agreement).toMatchObject([
      { column: 'kind', trials: 2, agreement: 1 },
      { column: 'sure', trials: 3, agreement: 2 / 3 },
    ])
    expect((await rulelab(['measure', csv(header, `${first},a,maybe`)])).stderr).toContain(
      'line 2: sure is "maybe". Write true or false',
    )
  })

  it('takes from a copy of trials.csv only what was added or changed there', async () => {
    await keys()
    await ran(['measure', python('return {"kind": "-a", "third": 1 / 3, "sure": True, "edited": "a"}')])
    const [header, ...lines] = toCsv(
      (await exported()).rows.map((row, i) => ({ ...row, third: 0.333333333, edited: 'aab'[i], mine: 'x' })),
    ).split('\n')
    const { columns, stderr } = await ran(['measure', csv(header, ...lines)])
    expect(stderr).toContain('no second rating: kind, third, sure.')
    expect(columns.filter(({ rater }) => rater.by === 'file').map(({ name }) => name)).toEqual([
      'edited',
      'mine',
    ])
    expect((await ran(['report'])).agreement).toMatchObject([{ column: 'edited', agreement: 2 / 3 }])
  })

  it('refuses a stray cell among numbers or truth values, and keeps codes as labels', async () => {
    const trials = await keys()
    const fileOf = (cells) =>
      csv('run,itemHash,repeat,size', ...cells.map((cell, i) => `${trials[i]},"${cell}"`))
    for (const cells of [
      ['900', '1,200', '35'],
      ['NA', '1,200', '3,400'],
      ['2.5', '1,5', '3'],
      ['0.1', '12%', '$3'],
      ['1', 'unsure', '2'],
      ['true', 'ture', 'FALSE'],
    ])
      expect(await rulelab(['measure', fileOf(cells)])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(`line 3: size is "${cells[1]}"`),
      })
    for (const [cells, read] of [
      [
        ['1,5', 'NA', '1,200'],
        ['1.5', '', '1.2'],
      ],
      [['007', '008', '9']],
      [['a', 'NA', '2']],
    ]) {
      await ran(['measure', fileOf(cells)])
      expect(await columnOf('size')).toEqual(read ?? cells)
    }
  })

  it('is refused whole, with the line that is wrong', async () => {
    const [first, second] = await keys()
    const header = 'run,itemHash,repeat,kind'
    const faults = [
      [[header, `${first},a`, `${second}1,b`], 'line 3: no scored trial'],
      [[header, `${first},a`, `${first},b`], 'line 3: an earlier row gives this trial another kind'],
      [[header, `${first},${'x'.repeat(201)}`], 'line 2: kind has more than 200'],
      [[`${header},Kind`, `${first},a,b`], 'two columns called kind'],
      [['run,itemHash,repeat,correct', `${first},1`], "only Rulelab's own (correct)"],
      [['item,kind', '1,a'], 'needs the columns run, itemHash and repeat'],
    ]
    for (const [lines, message] of faults)
      expect(await rulelab(['measure', csv([lines].flat().join('\n'))])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(message),
      })
    expect((await ran(['measure'])).columns).toEqual([])
  })
})

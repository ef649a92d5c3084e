import { inputError, TrialFault } from '../../../base/errors.ts'
import type { Sandbox, Scoring } from '../../../sandbox/types.ts'
import { showInput } from '../prompts.ts'
import type { Board, Item, Judgement } from '../types.ts'
import { evaluate, pack, type Probe, type ProbeSet } from './evaluate.ts'
import { acrossHundred, aroundRule, type Truth } from './rule-probes.ts'
import { steps } from '../numbers.ts'
import { sharedProbes } from './shared-probes.ts'

const CLOSE = 0.75
/** Enough where one true set contains the other. */
const CLOSE_IF_NESTED = 0.4
const MOST_CACHED = 200

/** A rule's probes, and what it gives on them. */
interface ProbedRule {
  sets: ProbeSet[]
  marks: string
}

const probedRules = new Map<string, Promise<ProbedRule>>()

export function checkScoring(board: Board, scoring: Scoring): void {
  if (scoring === 'reference' && board !== 'numbers') {
    throw inputError(
      'Reference scoring probes numbers far outside 1 to 100, so it means nothing on these rules. Use standard scoring.',
    )
  }
}

/**
 * Compares a guess with the rule. They run as separate jobs, so the guess cannot see the rule. A failure on
 * the rule is a `TrialFault`, and no verdict.
 */
export async function judge(
  item: Item,
  guess: string,
  scoring: Scoring,
  sandbox: Sandbox,
): Promise<Judgement> {
  checkScoring(item.board, scoring)
  const key = await probedRuleOf(item, scoring, sandbox)
  const { marks, error } = await evaluate(guess, key.sets, scoring, sandbox)
  // `x < y and w` raises only where x < y, but an undefined name makes the whole guess invalid.
  const lacksName = scoring === 'standard' && error?.startsWith('NameError')
  if (marks === null || lacksName || !/[^E]/.test(marks))
    return { verdict: 'invalid', counterexample: null, error }

  const tally = { both: 0, neither: 0, extra: 0, missed: 0 }
  let simplest = { at: -1, probe: [] as Probe, cost: Infinity }
  let at = 0
  for (const { probes } of key.sets) {
    for (const probe of probes) {
      const isMember = key.marks[at] === '1'
      if (marks[at] === key.marks[at]) tally[isMember ? 'both' : 'neither']++
      else {
        tally[isMember ? 'missed' : 'extra']++
        const cost = complexity(probe) + (marks[at] === 'E' ? 1e6 : 0)
        if (cost < simplest.cost) simplest = { at, probe, cost }
      }
      at++
    }
  }
  const { both, neither, extra, missed } = tally
  const overlap = Math.min(...[both, neither].map((agreed) => agreed / (agreed + extra + missed)))
  const accepted = (text: string): number =>
    text.slice(0, key.sets[0]!.probes.length).replace(/[^1]+/g, '').length
  const sizeRatio = accepted(key.marks) > 0 ? accepted(marks) / accepted(key.marks) : undefined
  if (extra + missed === 0) return { verdict: 'correct', counterexample: null, overlap: 1, sizeRatio }

  const isClose = scoring === 'standard' && overlap >= (extra === 0 || missed === 0 ? CLOSE_IF_NESTED : CLOSE)
  const got = marks[simplest.at]
  return {
    verdict: isClose ? 'approximate' : 'wrong',
    // Adding zero turns -0 into 0.
    counterexample: simplest.probe.map((number) => number + 0),
    expected: key.marks[simplest.at] === '1',
    got: got === '1' || got === '0' ? got === '1' : null,
    overlap,
    sizeRatio,
    error: got === 'E' ? error : undefined,
  }
}

/** Small, positive, whole numbers are the easiest to check by hand. */
function complexity(probe: Probe): number {
  let cost = 0
  for (const number of probe) {
    cost += Math.abs(number) + (number < 0 ? 2.5 : 0)
    if (!Number.isInteger(number))
      cost += Number.isInteger(number * 2) ? 8 : Number.isInteger(number * 4) ? 16 : 32
  }
  return cost
}

/** Outside a game there is no trial to fail, so a rule that the judge cannot run is an input error. */
export function refuseRule(error: unknown): never {
  throw error instanceof TrialFault ? inputError(error.message, error) : error
}

/** Refuses a rule that a guess could not be judged against. */
export async function checkRule(item: Item, sandbox: Sandbox): Promise<void> {
  const { marks } = await probedRuleOf(item, 'standard', sandbox).catch(refuseRule)
  for (const result of [true, false]) {
    if (!marks.includes(result ? '1' : '0'))
      throw inputError(
        `The rule "${item.rule}" is ${result} on none of the judge's probes, so no guess could be judged. Change it.`,
      )
  }
}

function probedRuleOf(item: Item, scoring: Scoring, sandbox: Sandbox): Promise<ProbedRule> {
  const name = JSON.stringify([item.rule, item.board, scoring])
  if (!probedRules.has(name)) {
    if (probedRules.size >= MOST_CACHED) probedRules.delete(probedRules.keys().next().value!)
    const key = probeRule(item, scoring, sandbox)
    probedRules.set(name, key)
    key.catch(() => probedRules.delete(name))
  }
  return probedRules.get(name)!
}

async function probeRule({ rule, board }: Item, scoring: Scoring, sandbox: Sandbox): Promise<ProbedRule> {
  const marksOf = async (set: ProbeSet): Promise<string> => {
    const { marks, error } = await evaluate(rule, [set], 'standard', sandbox)
    if (marks !== null && !error) return marks
    const place = marks === null ? '' : ` on ${showInput(set.probes[marks.indexOf('E')]!)}`
    throw new TrialFault(
      `The rule "${rule}" fails${place}: ${error}. A rule must give true or false for every input.`,
    )
  }
  const truth: Truth = (probes) => marksOf(pack(probes))
  if (board !== 'numbers') {
    const set = pack(board === 'hundred' ? await acrossHundred(truth) : steps(1, 100).map((n) => [n]))
    return { sets: [set], marks: await marksOf(set) }
  }
  const shared = sharedProbes(scoring)
  const marks = await marksOf(shared)
  if (scoring === 'reference') return { sets: [shared], marks }
  const own = pack(await aroundRule(shared.probes, marks, truth))
  return { sets: [shared, own], marks: marks + (await marksOf(own)) }
}

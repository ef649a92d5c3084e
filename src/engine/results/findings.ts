import { designOf } from '../../figures/design.ts'
import { flagsOf, wordCause, wordContrast } from '../../figures/findings.ts'
import { SIGNIFICANT, type Choice, type Finding, type Selection } from '../../stats/contrast.ts'
import { mayTurn } from '../../stats/failed-trials.ts'
import { holm } from '../../stats/significance.ts'
import type { Workspace } from '../../store/workspace.ts'
import { causeOf } from './cause.ts'
import { selectAll } from './choices.ts'
import { answerIfAny, type Answer } from './contrast.ts'
import { questionsFor } from './planned-tests.ts'
import { trialTable, type Studies, type TrialTable } from './trial-table.ts'

export function studyFindings(workspace: Workspace, studies: Studies, where: Choice[] = []): Finding[] {
  const table = trialTable(workspace, studies)
  return findingsOf(table, selectAll(table, where))
}

function answersTo(table: TrialTable, where: Selection[]): Answer[] {
  const { design } = table
  const shown = table.only(table.ofItems(where).runsShown(where))
  const filter = design.withoutShownControls(where, table.levels().get(design.kind ?? '') ?? [])
  return questionsFor(shown, filter).flatMap((one) => answerIfAny(table, one) ?? [])
}

/** Whether it finds less accuracy at the highest dose than at the lowest. */
export const findsLoss = (finding: Omit<Finding, 'sentence'>): boolean =>
  finding.isFound &&
  finding.between === designOf(finding).dose &&
  finding.levels.at(-1)!.matched < finding.levels[0]!.matched

const testOf = ({ contrast: { between, across, measure, items }, runs }: Answer): string =>
  JSON.stringify([between, across, measure, items, runs.map(({ run }) => run.id).toSorted()])

/**
 * What is asked depends on the grid alone and never on the scores, so that adjusting them together holds. Under a
 * filter, a test that the whole study has keeps its p-value, and a new one counts beside all of those.
 */
export function findingsOf(table: TrialTable, where: Selection[] = []): Finding[] {
  const whole = answersTo(table, [])
  const shown = where.length > 0 ? answersTo(table, where) : whole
  const [tests, pValues] = [whole.map(testOf), whole.map(({ contrast }) => contrast.pValue)]
  const places = shown.map((one) => tests.indexOf(testOf(one)))
  const all = tests.length + places.filter((place) => place === -1).length
  const findings = shown.map(({ contrast, runs, extremes }, i): Finding => {
    const place = places[i]!
    const adjust = (p: number): number =>
      place === -1 ? Math.min(1, p * all) : holm(pValues.with(place, p))[place]!
    const adjustedPValue = adjust(contrast.pValue)
    const isUndecided =
      contrast.isUndecided || mayTurn(contrast.pValue, extremes, (p) => adjust(p) < SIGNIFICANT)
    const isFound = adjustedPValue < SIGNIFICANT && !isUndecided
    const finding = { ...contrast, isUndecided, adjustedPValue, isFound, flags: flagsOf(contrast) }
    const cause = findsLoss(finding) ? wordCause(table.design, causeOf(table.ofItems(where), runs)) : ''
    return { ...finding, sentence: wordContrast(finding, adjustedPValue, cause) }
  })
  // The series of which something was found come first.
  const groups = Map.groupBy(findings, (one) =>
    table.design.ofSeries.map((factor) => one.where[factor]).join('\n'),
  )
  const rankOf = (own: Finding[]): number => Number(own.some(({ isFound }) => isFound))
  return [...groups.values()].toSorted((a, b) => rankOf(b) - rankOf(a)).flat()
}

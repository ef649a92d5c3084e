import { RulelabError } from '../../base/errors.ts'
import { flagsOf, wordContrast } from '../../figures/findings.ts'
import { SIGNIFICANT } from '../../figures/format.ts'
import type { Level } from '../../stats/cells.ts'
import type { Choice, Finding, Question } from '../../stats/contrast.ts'
import { holm } from '../../stats/significance.ts'
import type { Workspace } from '../../store/workspace.ts'
import { trialTable, type Studies, type TrialTable } from './trial-table.ts'
import { contrastOf } from './contrast.ts'

/** What some studies found, and the factors that any other question can name. */
export function studyFindings(
  workspace: Workspace,
  studies: Studies,
): { findings: Finding[]; factors: [string, Level[]][] } {
  const table = trialTable(workspace, studies)
  return {
    findings: findingsOf(table),
    factors: [...table.levels()].filter(([, levels]) => levels.length > 1),
  }
}

/** They depend on the grid alone and never on the scores, so that adjusting them together holds. */
export function findingsOf(table: TrialTable): Finding[] {
  const contrasts = questionsFor(table).flatMap((question) => {
    try {
      return contrastOf(table, question)
    } catch (error) {
      // Such as a temperature that varies only with the method.
      if (error instanceof RulelabError && error.code === 'input') return []
      throw error
    }
  })
  const adjusted = holm(contrasts.map(({ pValue }) => pValue))
  return contrasts.map((contrast, i) => {
    const adjustedPValue = adjusted[i]!
    const sentence = wordContrast(contrast, adjustedPValue)
    return {
      ...contrast,
      adjustedPValue,
      isFound: adjustedPValue < SIGNIFICANT,
      sentence,
      flags: flagsOf(contrast),
    }
  })
}

/** Each main effect, and whether models and methods differ in what the dose does to them. */
function questionsFor(table: TrialTable): Question[] {
  const levels = table.levels()
  const varied = [...levels.keys()].filter((factor) => levels.get(factor)!.length > 1 && factor !== 'dataset')
  const { design } = table
  const { dose = '', kind = '', place, method } = design
  const { controls = [] } = design.factor(kind)
  const kinds = (levels.get(kind) ?? []).map(String)
  const real = kinds.filter((one) => !controls.includes(one))
  // A control among the real kinds would water their effect down.
  const ofDose: Choice[] =
    real.length > 0 && real.length < kinds.length ? [{ factor: kind, levels: real }] : []
  const ask = (factor: string, more: Partial<Question> = {}): Question => ({
    between: { factor },
    where: [],
    measure: 'accuracy',
    ...more,
  })

  const doses = (levels.get(dose) ?? []).map(String)
  const across = { factor: dose, levels: [doses[0]!, doses.at(-1)!] }
  return [
    ...varied.map((factor) => ask(factor, { where: factor === dose || factor === place ? ofDose : [] })),
    ...varied
      .filter((factor) => doses.length > 1 && ['model', method].includes(factor))
      .map((factor) => ask(factor, { across, where: ofDose })),
    ...(kinds.includes(controls[0]!) ? real : []).map((one) =>
      ask('', { between: { factor: kind, levels: [controls[0]!, one] }, measure: 'consistency' }),
    ),
  ]
}

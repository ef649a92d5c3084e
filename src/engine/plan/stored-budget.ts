import { field, term } from '../../base/terms.ts'
import type { Study } from '../../store/studies.ts'
import type { Workspace } from '../../store/workspace.ts'
import { progressOf } from '../results/progress.ts'
import type { Plan } from './plan.ts'
import { limitsOf } from './spec.ts'

export interface Settled {
  budget: number | undefined
  notice?: string
  /** The notice then says why nothing may start. */
  isRefused?: boolean
}

/** The budget under which a plan goes on with a stored study. Only a resume, which names the study, changes one. */
export function budgetFor(workspace: Workspace, plan: Plan, stored: Study | undefined): Settled {
  const [kept, given] = [stored && limitsOf(stored, {}).budget, plan.spec.budget]
  if (!stored || kept === undefined || kept === given) return { budget: given }
  const has = `"${stored.name}" has these runs, and keeps its budget of $${kept}.`
  if (progressOf(workspace, stored).status === 'done') return { budget: kept, notice: has }
  const change = term('changeBudget', stored.id, String(given ?? (plan.namesBudget ? 'none' : 'USD')))
  return plan.namesBudget
    ? {
        budget: kept,
        notice: `${has} To go on within it, give no budget.${term('secondStudy')}${change}`,
        isRefused: true,
      }
    : { budget: kept, notice: `${has}${change}` }
}

/** A second study of the same runs would pay for the very calls that the first one's budget holds back. */
export function budgetBeside(workspace: Workspace, plan: Plan, first: Study): Settled {
  const kept = limitsOf(first, {}).budget
  if (plan.namesBudget || kept === undefined || progressOf(workspace, first).status === 'done')
    return { budget: plan.spec.budget }
  return {
    budget: kept,
    notice: `${field('budget')} is missing. "${first.name}" has these runs, under a budget of $${kept}. Give this second study one of its own, or "none".`,
    isRefused: true,
  }
}

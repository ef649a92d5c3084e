import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import '../src/benchmarks/index.ts'
import { Random } from '../src/base/random.ts'
import { Lab } from '../src/engine/lab/lab.ts'
import { planStudy } from '../src/engine/plan/plan.ts'
import { savePlan } from '../src/engine/plan/save-plan.ts'
import { trialTable, TrialTable } from '../src/engine/results/trial-table.ts'
import { contrastOf } from '../src/engine/results/contrast.ts'
import { findingsOf } from '../src/engine/results/findings.ts'
import { percent } from '../src/figures/format.ts'
import { numberColumn, tabulate, type Table } from '../src/figures/table.ts'
import type { Question } from '../src/stats/contrast.ts'
import { meanOf } from '../src/stats/intervals.ts'
import { labelsOf } from '../src/store/datasets.ts'
import { inScratchFolder } from './measure.ts'

/** Made-up studies with a known truth, judged by the code that judges real ones. */

const MOST_ITEMS = 2000
export const MISSING = 0.1
/** In log odds: how items differ in difficulty, how one item suits one model, and how much better the second model is. */
const [DIFFICULTY, AFFINITY, EFFECT] = [1.5, 0.7, 0.5]

const BETTER: Question = { between: { factor: 'model' }, where: [], measure: 'accuracy' }
const ROBUST: Question = { ...BETTER, across: { factor: 'noise_ratio' } }
const CLEAN: Question = { ...BETTER, where: [{ factor: 'noise_ratio', levels: ['0'] }] }

export const normal = (random: Random): number =>
  Math.sqrt(-2 * Math.log(1 - random.fraction())) * Math.cos(2 * Math.PI * random.fraction())
export const chanceOf = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds))

/** The accuracy over all the items that could be drawn, whose log odds are normal. */
export const meanChance = (logOdds: number, spread: number): number =>
  Array.from({ length: 1601 }, (_, i) => i / 100 - 8).reduce(
    (total, z) =>
      total + (chanceOf(logOdds + spread * z) * Math.exp(-(z ** 2) / 2)) / Math.sqrt(2 * Math.PI) / 100,
    0,
  )

/** What the effect adds to the accuracy. */
const TRUTH = meanChance(EFFECT, Math.hypot(DIFFICULTY, AFFINITY)) - 0.5

/** With `mostAlike` above 1, items come in clusters of 1 to that many, which share their difficulty and their affinities. */
export interface Size {
  /** Or clusters. */
  items: number
  repeats: number
  mostAlike?: number
}

type Draw = (size: Size, effect: number, random: Random) => TrialTable

/** Two models, each clean and with noise at three positions. */
async function planGrid(lab: Lab, folder: string): Promise<Draw> {
  const data_path = join(folder, 'items.jsonl')
  const rowOf = (row: number): string => {
    const examples = Array.from({ length: 11 }, (_, i) => ({ input: [row, i], output: [i] }))
    return JSON.stringify({ train: examples.slice(1), test: examples.slice(0, 1) })
  }
  writeFileSync(data_path, Array.from({ length: MOST_ITEMS }, (_, row) => rowOf(row)).join('\n'))
  const spec = {
    benchmark: 'induction',
    model: 'baseline,baseline-strict',
    data_path,
    noise_ratio: '0,0.3',
    position: '0,3,7',
  }
  const plan = await planStudy(spec, lab)
  const { workspace } = lab
  const { runs, reading } = trialTable(workspace, [
    workspace.write(() => savePlan(workspace, plan, () => {})),
  ])
  const ids = labelsOf(workspace, runs[0]!.run.dataset).map(({ id }) => id)

  return ({ items, repeats, mostAlike = 1 }, effect, random) => {
    const skills = Array.from({ length: items }, (_, cluster) => {
      const ease = DIFFICULTY * normal(random)
      const skill = [ease + AFFINITY * normal(random), ease + AFFINITY * normal(random) + effect]
      const one = { skill, cluster: mostAlike > 1 ? String(cluster) : undefined }
      return Array.from({ length: random.between(1, mostAlike) }, () => one)
    })
      .flat()
      .slice(0, MOST_ITEMS)
    const drawn = runs.map((one) => {
      const scored = skills.flatMap(({ skill, cluster }, i) => {
        const chance = chanceOf(skill[Number(one.result.model !== 'baseline')]!)
        const length = random.fraction() < MISSING ? 0 : repeats
        return Array.from({ length }, (_, repeat) =>
          Object({ item: ids[i], repeat, cluster, correct: Number(random.fraction() < chance) }),
        )
      })
      return { ...one, run: { ...one.run, items: skills.length }, scored }
    })
    return new TrialTable(drawn, reading)
  }
}

export interface Simulated extends Size {
  /** The share of studies with no true effect that report any finding. */
  falseFindings: number
  /** The shares of intervals that hold the truth: of the models' difference, of that on clean runs, and of that in robustness. */
  coverage: number[]
  /** The median of what such a study, as a pilot, says that the true effect needs. */
  itemsNeeded: number
  /** The share of studies, each as large as its own pilot advised, that find the effect. */
  power: number
}

export function simulate(sizes: Size[], studies: number): Promise<Simulated[]> {
  return inScratchFolder(async (folder) => {
    const lab = new Lab(join(folder, 'workspace.db'))
    try {
      const draw = await planGrid(lab, folder)
      return sizes.map((size) => simulateSize(draw, size, studies))
    } finally {
      await lab.close()
    }
  })
}

function simulateSize(draw: Draw, size: Size, studies: number): Simulated {
  const random = new Random('simulation', size)
  const all = Array.from({ length: studies }, () => {
    const pilot = draw(size, EFFECT, random)
    const covers = (question: Question, truth: number): boolean => {
      const [low, high] = contrastOf(pilot, question).interval!
      return low <= truth && truth <= high
    }
    const { itemsNeeded, items, clusters } = contrastOf(pilot, { ...BETTER, detect: TRUTH })
    const needed = Math.min(MOST_ITEMS, itemsNeeded!)
    const advised = { ...size, items: Math.round((needed * clusters) / items) }
    return {
      isFalse: findingsOf(draw(size, 0, random)).some(({ isFound }) => isFound),
      covered: [covers(BETTER, TRUTH), covers(CLEAN, TRUTH), covers(ROBUST, 0)],
      needed,
      isFound: contrastOf(draw(advised, EFFECT, random), BETTER).pValue < 0.05,
    }
  })
  const shareOf = (test: (one: (typeof all)[number]) => boolean): number =>
    meanOf(all.map((one) => Number(test(one))))
  return {
    ...size,
    falseFindings: shareOf(({ isFalse }) => isFalse),
    coverage: [0, 1, 2].map((i) => shareOf(({ covered }) => covered[i]!)),
    itemsNeeded: all.map(({ needed }) => needed).toSorted((a, b) => a - b)[Math.floor(studies / 2)]!,
    power: shareOf(({ isFound }) => isFound),
  }
}

export async function measure(): Promise<Table> {
  const studies = 1000
  const sizes: Size[] = [
    ...[10, 20, 50, 250].flatMap((items) => [1, 3].map((repeats) => ({ items, repeats }))),
    ...[10, 20, 50].map((items) => ({ items, repeats: 1, mostAlike: 5 })),
  ]
  return tabulate(
    'Simulated studies',
    await simulate(sizes, studies),
    [
      numberColumn(
        'Items',
        ({ items, mostAlike }) => `${items}${mostAlike ? ` clusters of 1 to ${mostAlike}` : ''}`,
      ),
      numberColumn('Repeats', ({ repeats }) => String(repeats)),
      numberColumn('Any false finding', ({ falseFindings }) => percent(falseFindings)),
      ...['Covered: model', 'On clean runs', 'Robustness'].map((label, i) =>
        numberColumn(label, ({ coverage }: Simulated) => percent(coverage[i]!)),
      ),
      numberColumn('Items needed', ({ itemsNeeded }) => String(itemsNeeded)),
      numberColumn('Found with those', ({ power }) => percent(power)),
    ],
    [`Per cent of ${studies} studies in each row. The true effect is ${percent(TRUTH)} points.`],
  )
}

import { useQuery } from '@tanstack/react-query'
import { ArrowLeft, Copy } from 'lucide-react'
import { useContext, useMemo, type ReactNode } from 'react'
import type { ItemBehind } from '../../engine/results/contrast.ts'
import { amount } from '../../figures/cell.ts'
import { forestPlot } from '../../figures/charts/forest.ts'
import { type Design, designOf, kindOf, splitsItems } from '../../figures/design.ts'
import { flagsOf, wordContrast, wordMore } from '../../figures/findings.ts'
import { unitOf } from '../../figures/measures.ts'
import { distinct } from '../../figures/series.ts'
import { numberColumn, tabulate } from '../../figures/table.ts'
import type { Choice, Contrast, Question } from '../../stats/contrast.ts'
import { Button } from '../button.tsx'
import { Card } from '../card.tsx'
import { Chart, FigureNotes } from '../chart.tsx'
import { Choices, Field, TextField } from '../fields.tsx'
import { trpc } from '../query.ts'
import { linkToSide, type ViewProps } from '../benchmarks.ts'
import { amend, useChoice } from '../route.ts'
import { Loaded } from '../screen.tsx'
import { SelectField } from '../select.tsx'
import { TableCard } from '../table-card.tsx'
import { tell } from '../toasts.tsx'
import { linkToQuestion, measureOptions, queryOf, questionOf } from './asked.ts'

/** Builds a contrast from menus, and shows its answer, its command line and its items. */
export function Ask({
  studies,
  factors,
  measures,
  where,
  all,
  question,
}: ViewProps & { question: Question }): ReactNode {
  const [points = '', setPoints] = useChoice('detect')
  const design = designOf(all[0])
  const inPoints = measures.find(({ measure }) => measure === question.measure)?.unit === 'share'
  const detect = Number(points) > 0 ? Number(points) / (inPoints ? 100 : 1) : undefined
  const ids = studies.map(({ study }) => study)
  const namesKind = [question.between, question.across, ...question.where].some(
    (one) => one && one.factor === design.kind,
  )
  const filter = namesKind
    ? where
    : design.withoutShownControls(where, distinct(all.flatMap((run) => kindOf(run) ?? [])))
  const loaded = useQuery(
    trpc.compare.contrast.queryOptions({
      studies: ids,
      question: { ...question, where: [...question.where, ...filter], detect },
    }),
  )
  const back = (
    <a className="button" href={linkToQuestion()}>
      <ArrowLeft /> All findings
    </a>
  )
  return (
    <>
      <Card
        title="Ask a question"
        caption={
          design.dose &&
          `To ask which is more robust, compare models in their change across the ${design.nameOf(design.dose)}.`
        }
        controls={back}
      >
        <Menus {...{ design, factors, measures, question }}>
          <TextField
            label={`Items needed for a difference of${inPoints ? ' (points)' : ''}`}
            inputMode="decimal"
            value={points}
            onChange={(typed) => setPoints(typed || undefined)}
          />
        </Menus>
      </Card>
      <Loaded query={loaded}>
        {(answer) => (
          <Answer
            {...answer}
            ids={ids}
            detect={answer.contrast.itemsNeeded === undefined ? undefined : detect}
          />
        )}
      </Loaded>
    </>
  )
}

function Menus({
  design,
  factors,
  measures,
  question,
  children,
}: {
  design: Design
  factors: ViewProps['factors']
  measures: ViewProps['measures']
  question: Question
  children: ReactNode
}): ReactNode {
  const { between, across, where, measure } = question
  const set = (changes: Partial<Question>): void => amend(queryOf({ ...question, ...changes }))
  const levelsOf = (factor: string): string[] =>
    (factors.find(([name]) => name === factor)?.[1] ?? []).map(String)
  const optionsOf = (factor: string): { value: string; label: string }[] =>
    (factors.find(([name]) => name === factor)?.[1] ?? []).map((level) => ({
      value: String(level),
      label: design.wordLevel(factor, level),
    }))
  const named = factors.map(([value]) => ({ value, label: design.factor(value).label }))
  const without = (factor: string): Choice[] => where.filter((choice) => choice.factor !== factor)
  const ends = across?.levels ?? []
  return (
    <div className="ask">
      <div>
        <SelectField
          label="Compare"
          value={between.factor}
          options={named}
          onChange={(factor) =>
            set({
              between: { factor },
              across: across?.factor === factor ? undefined : across,
              where: without(factor),
            })
          }
        />
        <Field label="Levels">
          <Choices
            label="Levels"
            options={optionsOf(between.factor)}
            value={between.levels ?? levelsOf(between.factor)}
            onChange={(levels) => set({ between: { ...between, levels } })}
          />
        </Field>
      </div>
      <div>
        <SelectField
          label="Measure"
          value={measure}
          options={measureOptions(measures)}
          onChange={(chosen) => set({ measure: chosen })}
        />
        <SelectField
          label="In its change across"
          value={across?.factor ?? ''}
          options={[
            { value: '', label: 'Nothing' },
            ...named.filter(({ value }) => value !== between.factor && !splitsItems(value)),
          ]}
          onChange={(factor) =>
            set({
              across: factor
                ? { factor, levels: [levelsOf(factor)[0]!, levelsOf(factor).at(-1)!] }
                : undefined,
              where: without(factor),
            })
          }
        />
        {across &&
          ['From', 'To'].map((label, end) => (
            <SelectField
              key={label}
              label={label}
              value={ends[end] ?? ''}
              options={optionsOf(across.factor)}
              onChange={(level) =>
                set({ across: { ...across, levels: [ends[0] ?? level, ends[1] ?? level].with(end, level) } })
              }
            />
          ))}
      </div>
      <div>
        {factors
          .filter(([factor]) => factor !== between.factor && factor !== across?.factor)
          .map(([factor]) => {
            const chosen = where.find((choice) => choice.factor === factor)?.levels ?? []
            const several = chosen.length > 1 ? [{ value: chosen.join('\n'), label: chosen.join(', ') }] : []
            return (
              <SelectField
                key={factor}
                label={`Only ${design.nameOf(factor)}`}
                value={chosen.join('\n')}
                options={[{ value: '', label: 'Any' }, ...several, ...optionsOf(factor)]}
                onChange={(level) =>
                  set({
                    where: [...without(factor), ...(level ? [{ factor, levels: level.split('\n') }] : [])],
                  })
                }
              />
            )
          })}
        {children}
      </div>
    </div>
  )
}

interface AnswerProps {
  contrast: Contrast
  items: ItemBehind[]
  ids: string[]
  detect?: number
}

function Answer({ contrast, items, ids, detect }: AnswerProps): ReactNode {
  const { measure, between, levels, across } = contrast
  const shown = contrast.bySeries ?? [contrast]
  const figure = useMemo(() => forestPlot(contrast.bySeries ?? [contrast]), [contrast])
  const notes = [...useContext(FigureNotes), ...shown.map((one) => wordContrast(one))]
  const command = `rulelab contrast ${ids.join(' ')} ${flagsOf(contrast)}${detect ? ` --detect ${Number(detect.toPrecision(12))}` : ''}`
  const linkOf = ({ trials }: ItemBehind): string =>
    linkToSide(
      trials.map(({ ref }) => ref),
      trials[0]!.ordinal,
    )
  const table = tabulate(
    'The items behind it',
    items,
    [
      { label: 'Item', cell: ({ label }) => label },
      { label: 'Dataset', cell: ({ dataset }) => dataset },
      ...levels.map(({ level }, i) =>
        numberColumn(designOf(contrast).wordLevel(between, level), ({ values }: ItemBehind) =>
          amount(unitOf(contrast), values[i]),
        ),
      ),
      levels.length === 2 &&
        contrast.paired &&
        numberColumn('Difference', ({ values }) => amount(unitOf(contrast), values[1]! - values[0]!)),
    ],
    [
      `Each item's ${across ? 'change in' : 'mean'} ${measure}. Those that differ most come first, and an item opens the trials in which it differs most.`,
    ],
  )
  return (
    <>
      <FigureNotes value={notes}>
        <Chart figure={figure}>
          <div className="answer" role="status">
            {shown.map((one) => (
              <p key={flagsOf(one)}>
                {wordContrast(one)} <span className="muted">{wordMore(one, detect)}</span>{' '}
                {contrast.bySeries && <a href={linkToQuestion(questionOf(one))}>Its items</a>}
              </p>
            ))}
            <div>
              <pre className="verbatim">{command}</pre>
              <Button
                icon={Copy}
                look="quiet"
                aria-label="Copy the command"
                action={() => navigator.clipboard.writeText(command).then(() => tell('Copied.'))}
              />
            </div>
          </div>
        </Chart>
      </FigureNotes>
      {items.length > 0 && (
        <TableCard table={table} link={(row, column) => column === 'Item' && linkOf(items[row]!)} />
      )}
    </>
  )
}

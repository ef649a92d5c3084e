import type { ReactNode } from 'react'
import type { LinedRun } from '../../engine/results/line-up.ts'
import { count, counted, decimal, pValue } from '../../figures/format.ts'
import { Segments } from '../../ui/fields.tsx'
import { useChoice } from '../../ui/route.ts'
import { letterOf } from './run-column.tsx'

const TESTS = { mcnemar: 'Exact McNemar test', 'sign-flip': 'Exact sign-flip test over items' }

/** The first run against one of the others. */
export function PairSummary({ runs }: { runs: LinedRun[] }): ReactNode {
  const [wanted, setWanted] = useChoice('against')
  const index = runs[Number(wanted)] ? Number(wanted) : 1
  const other = letterOf(index)
  const { paired } = runs[index]!
  return (
    <section className="card pair-summary" aria-label="Agreement">
      <header>
        <h2>A against {runs.length === 2 && other}</h2>
        {runs.length > 2 && (
          <Segments<number>
            label="Run to pair with A"
            value={index}
            options={runs.slice(1).map((_, i) => ({ value: i + 1, label: letterOf(i + 1) }))}
            onChange={setWanted}
          />
        )}
      </header>
      {paired ? (
        <>
          <table className="table">
            <thead>
              <tr>
                <td />
                <th className="numeric">{other} right</th>
                <th className="numeric">{other} wrong</th>
              </tr>
            </thead>
            <tbody>
              <tr>
                <th scope="row">A right</th>
                <td className="numeric">{count(paired.bothRight)}</td>
                <td className="numeric flipped">{count(paired.onlyFirst)}</td>
              </tr>
              <tr>
                <th scope="row">A wrong</th>
                <td className="numeric flipped">{count(paired.onlySecond)}</td>
                <td className="numeric">{count(paired.bothWrong)}</td>
              </tr>
            </tbody>
          </table>
          <dl className="figures">
            {[
              [
                'Consistency',
                decimal(paired.consistency),
                paired.consistencyInterval.map(decimal).join(' to '),
              ],
              ['Kappa', decimal(paired.kappa), paired.kappaInterval?.map(decimal).join(' to ')],
              ['p', pValue(paired.pValue)],
            ].map(([term, value, interval]) => (
              <div key={term}>
                <dt>{term}</dt>
                <dd>{value}</dd>
                {interval && (
                  <dd className="interval muted" title="95% interval">
                    {interval}
                  </dd>
                )}
              </div>
            ))}
          </dl>
          <p className="muted">
            {TESTS[paired.test]} on {counted(paired.pairs, 'pair')}, not adjusted.
          </p>
        </>
      ) : (
        <p className="muted">No trial is scored in both runs.</p>
      )}
    </section>
  )
}

import { toCsv, type CsvRow } from '../../figures/csv.ts'
import { Spool } from '../../files/spool.ts'

const AT_ONCE = 50

/** The lines of a CSV file whose rows need not fit in memory together. The header must wait for the last of them. */
export function* csvLines(rows: Iterable<CsvRow>): Generator<string> {
  using spool = new Spool()
  const names = new Set<string>()
  const held = Array.from(rows, (row) => {
    for (const name of Object.keys(row)) names.add(name)
    return spool.hold(row)
  })
  const columns = [...names]
  for (let from = 0; from < held.length; from += AT_ONCE) {
    const some = held.slice(from, from + AT_ONCE).map((row) => row())
    yield toCsv(some, { header: from === 0, columns }).slice(0, -1)
  }
}

import { inputError } from '../base/errors.ts'

const MOST_ROWS = 500_000

/** To call for each row while a file is read, so that one with too many is refused before it has filled the memory. */
export function rowCounter(name: string, what = 'rows'): () => void {
  let rows = 0
  return () => {
    if (++rows > MOST_ROWS)
      throw inputError(
        `${name}: the file has more than ${MOST_ROWS.toLocaleString('en-US')} ${what}, which is the limit. Split it.`,
      )
  }
}

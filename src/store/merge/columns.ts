import { isDeepStrictEqual } from 'node:util'
import { isSameRater, ratersOf, saveRater } from '../columns.ts'
import { accountOf, accountsOf, openAccount, termsOf } from '../judges.ts'
import type { Workspace } from '../workspace.ts'
import type { Pair, Row } from './rows.ts'

/** The trial in a slot, with all that a rater's values depend on. Packed answers are equal when their texts are. */
const ratedIn = (workspace: Workspace, rating: Row): Row | undefined =>
  workspace.get(
    `SELECT id, answer, correct, credit, diagnosis, scorer FROM trials JOIN transcripts ON transcripts.trial = id
     LEFT JOIN verdicts ON verdicts.trial = id AND scoring || revision = @marking
     WHERE run = @run AND ordinal = @ordinal AND repeat = @repeat`,
    rating,
  )

/**
 * Brings a study's columns into ours, for the trials that are the same here. Our values stand. Returns the files that
 * are left out, because ours of that name have another text or judge.
 */
export function mergeColumns({ ours, theirs }: Pair, from: string, study: string): string[] {
  return ratersOf(theirs, from)
    .toReversed()
    .flatMap((rater) => {
      const known = ratersOf(ours, study).find((one) => isSameRater(one, rater)) ?? rater
      const isAlike = Object.entries(rater.columns).every(
        ([name, kind]) => !kind || (known.columns[name] ?? kind) === kind,
      )
      if (!isAlike || known.source !== rater.source || known.judge !== rater.judge)
        return rater.file || rater.name
      const id = saveRater(ours, { ...rater, study, columns: { ...rater.columns, ...known.columns } })
      const sql =
        'SELECT run, ordinal, repeat, marking, cells FROM ratings JOIN trials ON id = trial WHERE rater = ?'
      for (const rating of theirs.each<Row>(sql, rater.id)) {
        const here = ratedIn(ours, rating)
        if (!here || !isDeepStrictEqual(here, { ...ratedIn(theirs, rating), id: here.id })) continue
        ours.insert(
          'ratings',
          { trial: here.id, rater: id, marking: rating.marking, cells: rating.cells },
          `DO UPDATE SET cells = coalesce(json_patch(excluded.cells, cells), cells, excluded.cells)
           WHERE marking = excluded.marking`,
        )
      }
      return []
    })
}

/** Opens an account here for each judge of a study of theirs, and gives ours for each of theirs. */
export function mergeAccounts({ ours, theirs }: Pair, from: string, study: string): [string, string][] {
  return accountsOf(theirs, from).map((judge) => {
    const own = { ...judge, study }
    const terms = termsOf(ours, accountOf(own)) ?? termsOf(theirs, accountOf(judge))!
    return [accountOf(judge), openAccount(ours, own, terms)]
  })
}

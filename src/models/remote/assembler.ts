/** Builds, from a stream's events, the body that the server would have sent in one piece. */
export interface Assembler {
  /** Throws `NotAReply` at an event that reports a fault, or that cannot be read. */
  take(event: unknown): void
  /** Grows as the model writes. Events that only keep the connection open add nothing. */
  readonly size: number
  /** Of the answer, and of the reasoning. */
  readonly pieces: readonly Pieces[]
  /** Once `finished`, the reply is whole, and at most its token counts are to come. */
  readonly stage: 'open' | 'finished' | 'closed'
  /** Undefined unless the reply is whole. */
  body(): unknown
}

/** The data of the event that closes a stream of chat completions. */
export const DONE = '[DONE]'

/** No model writes so many tokens in a row that each begin with the whole of the one before. */
const BEYOND_DOUBT = 5

/**
 * Watches the pieces of one text in a stream. Some servers send the whole text so far in each (`ye`, `yell`,
 * `yellow`), so that their sum is nothing that the model wrote.
 */
export class Pieces {
  #last = ''
  #count = 0
  #bytes = 0
  /** Pieces that begin with the one before, and those of them that are longer. */
  #repeating = 0
  #growing = 0

  add(piece: string | null | undefined): void {
    if (!piece) return
    // A character of several tokens stands as U+FFFD until the last of them has come.
    const before = this.#last.replace(/\uFFFD+$/, '')
    if (this.#count++ > 0 && piece.startsWith(before)) {
      this.#repeating++
      if (piece.length > this.#last.length) this.#growing++
    }
    this.#last = piece
    this.#bytes += Buffer.byteLength(piece)
  }

  /** Whether the last piece is the whole text, given the server's count of the tokens written, if it gave one. */
  areCumulative(tokens: number | undefined): boolean {
    if (this.#growing >= Math.max(BEYOND_DOUBT, this.#count / 4)) return true
    if (this.#count < 2 || this.#repeating < this.#count - 1 || !this.#last.trim()) return false
    // A token has at least one byte, and one more ends the turn. A count above that of the sum holds reasoning, and clears nothing.
    const isOfSum =
      tokens !== undefined && tokens > Buffer.byteLength(this.#last) + 1 && tokens <= this.#bytes + 1
    if (this.#growing > 0) return !isOfSum
    // A model may well write one token again and again, but each then counts.
    return (tokens ?? Infinity) < this.#count * this.#last.trim().split(/\s+/).length
  }
}

import { ReadableStream } from 'node:stream/web'
import { Stream } from '@anthropic-ai/sdk/core/streaming'
import { messageOf } from '../../base/errors.ts'
import type { Assembler } from './assembler.ts'
import { NoFinishReason, NotAReply, Oversized, parseBody } from './wire.ts'

const LONGEST_TICK_MS = 1000
/** A tick that is this late means that the process was not running. */
const PAUSE_MS = 500
/** Time for the network to come back, and for what has arrived to be read. */
const AFTER_A_PAUSE_MS = 30_000

/**
 * A timeout that counts only the time in which this process runs. When a laptop wakes, a plain timer
 * fires before the replies that came in the meantime are read.
 */
export class Deadline {
  readonly #passed = new AbortController()
  readonly signal = this.#passed.signal
  readonly #wholeMs: number
  readonly #timer: NodeJS.Timeout
  #leftMs: number

  constructor(seconds: number) {
    this.#leftMs = this.#wholeMs = seconds * 1000
    const tickMs = Math.min(LONGEST_TICK_MS, this.#wholeMs / 4)
    // The wall clock, since the monotonic one stands still in sleep on some systems.
    let tickedAt = Date.now()
    this.#timer = setInterval(() => {
      const hasPaused = Date.now() - tickedAt > tickMs + PAUSE_MS
      tickedAt = Date.now()
      this.#leftMs = hasPaused
        ? Math.max(this.#leftMs, Math.min(this.#wholeMs, AFTER_A_PAUSE_MS))
        : this.#leftMs - tickMs
      // One tick more than is due, since a restart falls between two.
      if (this.#leftMs < 0) this.#passed.abort()
    }, tickMs)
  }

  /** Starts the wait again, for at most this long. */
  restart(seconds = Infinity): void {
    this.#leftMs = Math.min(this.#wholeMs, seconds * 1000)
  }

  clear(): void {
    clearInterval(this.#timer)
  }
}

/** Of a body, or of a stream between two pieces of its reply. */
export const MOST_BYTES = 16e6
/** About a million tokens. */
const MOST_CHARACTERS = 4e6
/** How long a whole reply waits for its token counts, and then for the end that frees its connection. */
const SECONDS_AFTER = { finished: 15, closed: 0 }

interface Delivery {
  body: unknown
  /** It was a stream, and reached its last event. */
  isWholeStream: boolean
}

/** Reads a response of either kind, whichever was asked for, to a whole reply's body. Otherwise it throws `NotAReply`. */
export async function receive(
  response: Response,
  assembler: Assembler,
  deadline: Deadline,
): Promise<Delivery> {
  /** Kept until an event shows that this is a stream. */
  let plain: Uint8Array[] | undefined = []
  let idleBytes = 0
  let fault: NotAReply | undefined

  async function* bytes(): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of response.body ?? []) {
        if ((idleBytes += chunk.length) > MOST_BYTES) return void (fault = oversized())
        plain?.push(chunk)
        yield chunk
      }
    } catch (error) {
      const reason = error instanceof Error ? (error.cause ?? error) : error
      fault = new NotAReply('broke off its reply', messageOf(reason))
    }
    // The last event may lack its blank line. One that was cut short is not JSON, and is not taken.
    yield Buffer.from('\n\n')
  }

  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the DOM's types have their own copy of this class
  const watched = new Response(ReadableStream.from(bytes()) as BodyInit)
  try {
    for await (const { event, data } of Stream.rawEvents(watched)) {
      plain = undefined
      const { size, stage } = assembler
      if (stage === 'closed' || event === 'ping' || !data.trim()) continue
      const parsed = parseBody(data.trim())
      if (event === 'error') throw new NotAReply('broke off its reply', parsed)
      assembler.take(parsed)
      if (assembler.size > MOST_CHARACTERS) throw oversized()
      if (assembler.size > size) idleBytes = 0
      if (assembler.size > size || assembler.stage !== stage)
        deadline.restart(assembler.stage === 'open' ? undefined : SECONDS_AFTER[assembler.stage])
    }
  } catch (error) {
    if (!(error instanceof NotAReply)) throw error
    fault ??= error
  }

  if (plain) {
    const body = fault instanceof Oversized ? '' : parseBody(new TextDecoder().decode(Buffer.concat(plain)))
    if (fault && typeof body === 'string') throw fault
    return { body, isWholeStream: false }
  }
  const isWholeStream = assembler.stage === 'closed'
  const body = assembler.body()
  if (body) return { body, isWholeStream }
  fault = isWholeStream
    ? new NoFinishReason('closed its stream with no finish reason')
    : (fault ?? new NotAReply('ended its stream before the reply was complete'))
  fault.hasRun = assembler.size > 0
  throw fault
}

const oversized = (): Oversized => new Oversized('sent more than any model writes in one reply')

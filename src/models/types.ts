import type { BatchApi } from './batch-api.ts'

export interface Message {
  role: 'system' | 'user' | 'assistant'
  content: string
}

/** What shapes a reply besides the messages. A field that is left out is left to the provider's adapter. */
export interface Sampling {
  temperature?: number
  maxTokens?: number
  reasoningEffort?: string
  extraBody?: Record<string, unknown>
}

/** A request before any adaptation to a provider. But for its hints, it is part of the journal's key. */
export interface Request extends Sampling {
  messages: Message[]
  hints?: Hints
}

/** What the engine knows about one try of a call. */
export interface Hints {
  /** In place of the default token limit. A budget may lower `tokens` as far as `least`. */
  room?: { tokens: number; least: number }
  /** The call before this one in a conversation. */
  before?: {
    messages: number
    /** The server's count of those messages. */
    input?: number
    /** Its count of the reply, if this request quotes all of it. */
    quoted?: number
    servedBy?: string
    phase?: string
  }
  /** The study compares temperatures, so this one may not be left out. */
  isSwept?: boolean
  /** Another model answered the last try, so this one goes alone, to see whether that has been mended. */
  isProbe?: boolean
}

/** Why a reply may say nothing of the model. */
export type Flaw =
  | { kind: 'prompt-cut'; counted: number; expected: number }
  | { kind: 'context-full'; written: number }
  | { kind: 'default-limit'; limit: number }

/** `input` includes those that were read from the provider's cache, or written to it. */
export interface Tokens {
  input: number
  output: number
  cachedInput?: number
  cacheWrite?: number
  /** The part of `output` that was reasoning, where the provider counts it. */
  reasoning?: number
}

/** What a reply records whose request went without its temperature. */
export const TEMPERATURE_DROPPED = 'temperature dropped'

export interface Reply {
  text: string
  /** Reasoning that the provider sent apart from the answer. */
  reasoning?: string
  finish: 'stop' | 'cut-off' | 'refused'
  /** Where the provider counts them. */
  usage?: Tokens
  /**
   * How the request had to be changed for the provider to take it, such as `temperature dropped`,
   * and what the server says of the reply, such as `refused as cyber`.
   */
  adaptations?: string[]
  /** The server's name for the model. It is stored only where that is another than the one asked for. */
  answeredBy?: string
  /** The provider that a router, such as OpenRouter, passed the call on to. */
  servedBy?: string
  /** Which file a local server had loaded, where it tells. */
  weights?: string
  flaws?: Flaw[]
  /** The Responses API's label on an answer, which goes back with it in later turns. */
  phase?: string
  /** It came from a provider's batch, at that price. */
  batched?: boolean
}

/** Which model answers, whatever the user calls it. It is part of the journal's key, and holds no secret. */
export type ModelIdentity =
  | { endpoint: string; model: string }
  | { baseline: string; version: number }
  /** Known only by the name in an imported file. It cannot be called. */
  | { imported: string }

/** Dollars per million tokens. */
export interface Price {
  input: number
  output: number
  /** For input that is read from the provider's cache, and written to it, where that differs from `input`. */
  cache_read?: number
  cache_write?: number
  /** The share of it that a call in a batch costs, if less than all. */
  batch?: number
}

export interface Provider {
  /** One attempt. It rejects with a `ProviderError`, or with the signal's reason. */
  complete(request: Request, signal?: AbortSignal): Promise<Reply>
  /** What a reply's `weights` would be now. It costs nothing. */
  weights?(): Promise<string | undefined>
  /** A baseline has none. */
  batches?(): Promise<BatchApi>
}

/** Finds a baseline's reply. Only the benchmarks know how. */
export type BaselineSearch = (name: string, messages: Message[]) => Promise<string>

/** A name, resolved. Resolving needs no key and no network. */
export interface Model {
  /** As the user typed it. */
  name: string
  identity: ModelIdentity
  /** What the model's config entry sets. */
  sampling: Sampling
  /** What it makes of some settings, where it is known to ignore some. */
  takes?(sampling: Sampling): Sampling
  /** What the user lets pass in its replies. */
  tolerance?: { answersAs: string[]; isDeployment: boolean; trustsCounts: boolean }
  price?: Price
  /** Calls in flight when the user does not say. */
  defaultConcurrency: number
  /** A request as a line of OpenAI's batch file, where the model speaks that API. It needs no key. */
  requestLine?(key: string, request: Request): string
  /** Finds the key, or throws an input error that says where to put it. It sends nothing. */
  connect(notify: (notice: string) => void, search?: BaselineSearch): Promise<Provider>
}

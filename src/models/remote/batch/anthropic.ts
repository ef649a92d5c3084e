import type Anthropic from '@anthropic-ai/sdk'
import { sumOf } from '../../../base/lists.ts'
import { anthropicClient, versionHeader } from '../anthropic.ts'
import { messagesFormat } from '../messages-format.ts'
import type { ClientOptions } from '../transport.ts'
import { CLOCK_SLACK_MS, withId, type BatchWire } from '../wire.ts'

type Batch = Anthropic.Messages.MessageBatch

export function anthropicBatches(options: ClientOptions): BatchWire {
  const client = anthropicClient(options)
  return {
    mostCalls: 100_000,

    async submit(_intent, calls, signal) {
      const requests = calls.map(({ key, sent }) => ({
        custom_id: key,
        params: messagesFormat.request(sent),
      }))
      const headers = versionHeader(calls.map(({ sent }) => sent))
      return withId(await client.post<Batch>('/v1/messages/batches', { body: { requests }, headers, signal }))
        .id
    },

    // A batch here carries no label of ours.
    async candidates(intent, signal) {
      const found: { id: string; gap: number }[] = []
      for await (const batch of client.messages.batches.list({ limit: 100 }, { signal })) {
        const gap = Date.parse(batch.created_at) - intent.createdAt
        if (gap < -CLOCK_SLACK_MS) break
        const size = sumOf(Object.values(batch.request_counts), (count: number) => count)
        if (size === intent.size) found.push({ id: batch.id, gap: Math.abs(gap) })
      }
      return found.toSorted((a, b) => a.gap - b.gap).map(({ id }) => id)
    },

    async poll(id, signal) {
      const batch = withId(await client.messages.batches.retrieve(id, undefined, { signal }))
      if (batch.processing_status !== 'ended') return undefined
      // The key goes with the request, so it never follows an address on another server.
      const isHere = URL.parse(batch.results_url ?? '')?.origin === new URL(options.baseURL).origin
      const path = isHere ? batch.results_url! : `/v1/messages/batches/${encodeURIComponent(id)}/results`
      return {
        fault: batch.cancel_initiated_at ? { kind: 'refused', message: 'it was cancelled.' } : undefined,
        files: [
          (cut) => client.get(path, { headers: { accept: 'application/binary' }, signal: cut }).asResponse(),
        ],
      }
    },
  }
}

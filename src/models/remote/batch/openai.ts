import OpenAI from 'openai'
import type { EndedBatch } from '../../batch-api.ts'
import { NOT_ON_CHAT } from '../classify.ts'
import { requestLine } from '../formats.ts'
import type { ClientOptions } from '../transport.ts'
import { CLOCK_SLACK_MS, withId, type BatchWire } from '../wire.ts'

const ENDED = ['completed', 'expired', 'failed', 'cancelled']

export function openaiBatches(options: ClientOptions): BatchWire {
  const client = new OpenAI(options)
  return {
    mostCalls: 50_000,

    async submit(intent, calls, signal) {
      const form = new FormData()
      form.set('purpose', 'batch')
      const lines = calls.map(({ key, sent }) => `${requestLine(key, sent)}\n`)
      form.set('file', new File(lines, `${intent.id}.jsonl`))
      // undici's fetch does not know Node's FormData, so the form is encoded here.
      const encoded = new Response(form)
      const file = await client.post<OpenAI.FileObject>('/files', {
        headers: { 'content-type': encoded.headers.get('content-type') },
        body: await encoded.bytes(),
        signal,
      })
      const batch = await client.batches.create(
        {
          input_file_id: withId(file).id,
          endpoint: calls[0]?.sent.protocol === 'responses' ? '/v1/responses' : '/v1/chat/completions',
          completion_window: '24h',
          metadata: { rulelab: intent.id },
        },
        { signal },
      )
      return withId(batch).id
    },

    async candidates(intent, signal) {
      const unlabelled: string[] = []
      for await (const batch of client.batches.list({ limit: 100 }, { signal })) {
        if (batch.metadata?.rulelab === intent.id) return [batch.id]
        if (batch.created_at > 0 && batch.created_at * 1000 < intent.createdAt - CLOCK_SLACK_MS) break
        // A compatible server may drop the metadata.
        if (!batch.metadata?.rulelab && batch.request_counts?.total === intent.size) unlabelled.push(batch.id)
      }
      return unlabelled
    },

    async poll(id, signal) {
      const batch = withId(await client.batches.retrieve(id, { signal }))
      if (!ENDED.includes(batch.status)) return undefined
      const fault = faultOf(batch)
      if (fault && batch.endpoint === '/v1/chat/completions' && NOT_ON_CHAT.test(fault.message)) {
        const download = async (cut: AbortSignal): Promise<Response> =>
          refusalsOf(await client.files.content(batch.input_file_id, { signal: cut }), fault.message)
        return { files: [download] }
      }
      return {
        fault,
        files: [batch.output_file_id, batch.error_file_id].flatMap((file) =>
          file ? (cut: AbortSignal) => client.files.content(file, { signal: cut }) : [],
        ),
      }
    },
  }
}

/** A batch that is refused as a whole has no results. With one for each request, they are adapted and sent again. */
async function refusalsOf(requests: Response, message: string): Promise<Response> {
  const response = { status_code: 400, body: { message } }
  const lines = (await requests.text()).trim().split('\n')
  return new Response(
    lines.map((line) => JSON.stringify({ custom_id: JSON.parse(line).custom_id, response })).join('\n'),
  )
}

function faultOf({ status, errors }: OpenAI.Batch): EndedBatch['fault'] {
  if (status === 'cancelled') return { kind: 'refused', message: 'it was cancelled.' }
  if (status !== 'failed') return undefined
  const [error] = errors?.data ?? []
  const isFull = error?.code === 'token_limit_exceeded' || error?.code === 'request_limit_exceeded'
  return { kind: isFull ? 'queue-full' : 'refused', message: error?.message ?? 'it failed.' }
}

import { chatFormat } from './chat-format.ts'
import { messagesFormat } from './messages-format.ts'
import { responsesFormat } from './responses-format.ts'
import type { Format, Outgoing, Protocol } from './wire.ts'

export const FORMATS: Record<Protocol, Format> = {
  chat: chatFormat,
  responses: responsesFormat,
  messages: messagesFormat,
}

export const formatOf = ({ protocol = 'chat' }: Outgoing): Format => FORMATS[protocol]

/** One line of the request file of an OpenAI batch. */
export function requestLine(key: string, outgoing: Outgoing): string {
  const { path, request } = formatOf(outgoing)
  return JSON.stringify({ custom_id: key, method: 'POST', url: `/v1${path}`, body: request(outgoing) })
}

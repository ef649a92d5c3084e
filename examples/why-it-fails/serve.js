// Two scripts behind OpenAI's chat API, on this machine alone. Neither is a language model, and their prices are made up.
// `scripted` solves Caesar ciphers, with three kinds of failure planted in its reasoning. `scripted-judge` labels those
// by their wording, and so is not always right.
import { createHash } from 'node:crypto'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

const PORT = 8246
/** So that there is time to stop the judge halfway. */
const JUDGE_MS = 100

/** @param {string} text @returns {number} A draw from 0 to 1 that follows from the text. */
const drawOf = (text) => createHash('sha256').update(text).digest().readUInt32BE() / 2 ** 32

/** @param {string} from @param {string} to @returns {number | undefined} The shift of all its letters, if they share one. */
function shiftOf(from, to) {
  const shifts = Array.from(from, (_, i) => ((to.codePointAt(i) ?? 0) - (from.codePointAt(i) ?? 0) + 26) % 26)
  return new Set(shifts).size === 1 ? shifts[0] : undefined
}

/** @param {number} shift @returns {string} */
const shifting = (shift) =>
  `def fn(x):\n    base = lambda c: 65 if c.isupper() else 97\n    return ''.join(chr(base(c) + (ord(c) - base(c) + ${shift}) % 26) for c in x)`

/** @param {string} prompt @returns {[reasoning: string, code: string]} */
function solve(prompt) {
  const pairs = Array.from(prompt.matchAll(/Input: (.*)\nOutput: (.*)/g), ([, from, to]) => [from, to])
  const shifts = pairs.map(([from, to]) => shiftOf(from, to))
  const support = (shift) => shifts.filter((one) => one !== undefined && one === shift).length
  const shift = shifts.toSorted((a, b) => support(b) - support(a))[0] ?? 0
  const odd = pairs.filter((_, i) => shifts[i] !== shift)
  const [draw, isPlain] = [drawOf(prompt), drawOf(`${prompt}.`) < 0.75]
  const found = `The letters move on by ${shift} in ${pairs.length - odd.length} of the ${pairs.length} examples.`

  if (draw < 0.1) {
    const guess = isPlain ? 'One example is enough for me.' : 'That will do.'
    const [from, to] = pairs[0]
    return [`"${from}" gives "${to}", which looks like ROT13. ${guess}`, shifting(shift === 13 ? 3 : 13)]
  }
  if (draw < 0.25)
    return [`${found} I count the first letter too, so the code adds ${shift + 1}.`, shifting(shift + 1)]
  // Only this failure grows with the noise.
  if (draw < 0.25 + 0.2 * odd.length) {
    const table = `def fn(x):\n    return ${JSON.stringify(Object.fromEntries(pairs))}.get(x, x)`
    const retreat = isPlain
      ? 'No rule fits them all, so I will store each pair.'
      : 'The code must return each of these.'
    return [`${found} But wait, "${odd[0][0]}" does not. ${retreat}`, table]
  }
  return [`${found} Any other is noise.`, shifting(shift)]
}

/** @param {string} prompt @returns {string} */
function judge(prompt) {
  if (prompt.includes('store each pair')) return 'memorised'
  if (prompt.includes('One example is enough')) return 'hasty'
  return prompt.includes('The letters move on') ? 'slip' : 'other'
}

async function answer(request, response) {
  const { model, messages } = await json(request)
  const prompt = messages.at(-1).content
  let message
  if (model === 'scripted-judge') {
    await new Promise((resolve) => setTimeout(resolve, JUDGE_MS))
    message = { content: judge(prompt) }
  } else {
    const [reasoning, code] = solve(prompt)
    message = { reasoning_content: reasoning, content: `\`\`\`python\n${code}\n\`\`\`` }
  }
  const tokens = (data) => Math.ceil(JSON.stringify(data).length / 4)
  console.log(`${model} answered ${createHash('sha256').update(prompt).digest('hex').slice(0, 12)}`)
  response.writeHead(200, { 'content-type': 'application/json' }).end(
    JSON.stringify({
      model,
      choices: [{ index: 0, message: { role: 'assistant', ...message }, finish_reason: 'stop' }],
      usage: { prompt_tokens: tokens(messages), completion_tokens: tokens(message) },
    }),
  )
}

createServer(
  (request, response) => void answer(request, response).catch(() => response.writeHead(400).end()),
).listen(PORT, '127.0.0.1', () => console.log(`Listening on 127.0.0.1:${PORT}. Ctrl-C stops it.`))

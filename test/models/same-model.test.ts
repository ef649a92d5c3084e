import { expect, it } from 'vitest'
import { isSameModel } from '../../src/models/same-model.ts'

it.each([
  ['gpt-4o', 'gpt-4o-2024-08-06'],
  ['gpt-4o-mini', 'openai/gpt-4o-mini-2024-07-18'],
  ['gpt-4', 'gpt-4-0613'],
  ['gpt-3.5-turbo', 'gpt-3.5-turbo-0125'],
  ['gpt-4-turbo', 'gpt-4-turbo-2024-04-09'],
  ['o3-mini', 'o3-mini-2025-01-31'],
  ['chatgpt-4o-latest', 'gpt-4o-2025-03-26'],
  ['ft:gpt-4o-mini-2024-07-18:lab::A1b2', 'ft:gpt-4o-mini-2024-07-18:lab::A1b2'],
  ['anthropic/claude-sonnet-4.5', 'anthropic/claude-4.5-sonnet-20250929'],
  ['claude-sonnet-4-5', 'claude-sonnet-4-5-20250929'],
  ['claude-sonnet-4-0', 'claude-sonnet-4-20250514'],
  ['claude-sonnet-4-5', 'us.anthropic.claude-sonnet-4-5-20250929-v1:0'],
  ['claude-3-5-haiku-latest', 'claude-3-5-haiku-20241022'],
  ['claude-opus-4-1', 'claude-opus-4-1@20250805'],
  ['mistral-large-latest', 'mistral-large-2411'],
  ['gemini-flash-latest', 'gemini-2.5-flash-preview-09-2025'],
  ['gemini-2.0-flash', 'models/gemini-2.0-flash-001'],
  ['qwen/qwen3-8b:free', 'qwen/qwen3-8b'],
  ['qwen3:8b', 'models/Qwen3-8B-Q4_K_M.gguf'],
  ['qwen3:30b', 'Qwen3-30B-A3B-UD-Q4_K_XL-00001-of-00002.gguf'],
  ['llama3.1:8b', 'Meta-Llama-3.1-8B-Instruct-IQ4_XS.gguf'],
  ['llama3.2', 'llama3.2:latest'],
  ['smollm2-1.7b', 'C:\\models\\SmolLM2-1.7B-Instruct-Q8_0.gguf'],
  ['Qwen/Qwen3-32B', 'Qwen/Qwen3-32B-AWQ'],
  ['gemma-3-27b-it', 'google_gemma-3-27b-it-qat-bf16.gguf'],
  ['deepseek-r1', 'deepseek-ai/DeepSeek-R1-0528'],
  ['gpt-oss:20b', 'openai/gpt-oss-20b-MXFP4'],
])('takes %s, answered by %s, for one model', (asked, answered) => {
  expect(isSameModel(asked, answered)).toBe(true)
})

it.each([
  ['gpt-4o', 'gpt-4o-mini'],
  ['gpt-4o', 'gpt-4o-mini-2024-07-18'],
  ['gpt-4o-mini', 'gpt-4o'],
  ['gpt-4', 'gpt-4o'],
  ['gpt-4', 'gpt-4.1'],
  ['gpt-4', 'gpt-4-turbo'],
  ['gpt-5', 'gpt-5-nano'],
  ['o1', 'o1-preview'],
  ['o3', 'o3-mini'],
  ['deepseek-r1', 'DeepSeek-R1-Distill-Qwen-1.5B'],
  ['deepseek-r1', 'deepseek-r1:1.5b'],
  ['deepseek-v3', 'deepseek-v3.1'],
  ['claude-sonnet-4', 'claude-sonnet-4-5-20250929'],
  ['claude-sonnet-4.5', 'claude-haiku-4.5'],
  ['claude-opus-4-5', 'claude-opus-5-4'],
  ['claude-3-5-haiku-latest', 'claude-3-5-sonnet-20241022'],
  ['mistral-large-latest', 'mistral-small-2503'],
  ['gemini-2.5-flash', 'gemini-2.5-flash-lite'],
  ['llama3-70b', 'llama3-8b'],
  ['llama-3.1-8b', 'llama-3.2-8b'],
  ['qwen3-8b', 'Qwen3-8B-Base'],
  ['qwen3-8b', 'qwen3-coder-8b'],
  ['qwen2.5-7b', 'qwen2.5-72b'],
  ['qwen3-8b', 'smol.gguf'],
  ['phi-4', 'phi-4-mini'],
])('takes %s, answered by %s, for two', (asked, answered) => {
  expect(isSameModel(asked, answered)).toBe(false)
})

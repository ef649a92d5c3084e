export type Api = 'openai' | 'anthropic'

/** A provider that Rulelab knows by name. */
interface Service {
  name: string
  label: string
  /** Where it is not OpenAI's. */
  api?: Api
  baseUrl: string
  keyVariable?: string
  /** The variable with which the provider's own SDK is pointed elsewhere. */
  urlVariable?: string
  /** The bare model names that it serves. */
  models?: RegExp
}

export function services(): Service[] {
  const region = process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION || 'us-east-1'
  // Names such as `deepseek-r1:8b` are Ollama's tags, so most patterns leave the colon out.
  return [
    {
      name: 'openai',
      label: 'OpenAI',
      baseUrl: 'https://api.openai.com/v1',
      keyVariable: 'OPENAI_API_KEY',
      urlVariable: 'OPENAI_BASE_URL',
      models: /^(ft:.+|(gpt-(?!oss)|chatgpt-)[\w.-]+|o\d+(-[\w.-]+)?)$/,
    },
    {
      name: 'anthropic',
      label: 'Anthropic',
      api: 'anthropic',
      baseUrl: 'https://api.anthropic.com',
      keyVariable: 'ANTHROPIC_API_KEY',
      urlVariable: 'ANTHROPIC_BASE_URL',
      models: /^claude-[\w.-]+$/,
    },
    {
      name: 'groq',
      label: 'Groq',
      baseUrl: 'https://api.groq.com/openai/v1',
      keyVariable: 'GROQ_API_KEY',
      models: /^((llama|mixtral)[\w.-]+-(4096|8192|32768|versatile|instant)|gemma2?-\d+b-it)$/,
    },
    {
      name: 'mistral',
      label: 'Mistral',
      baseUrl: 'https://api.mistral.ai/v1',
      keyVariable: 'MISTRAL_API_KEY',
      models: /^(open-)?(mis|mix|minis|magis|codes|devs|pix)tral-[\w.-]+$/,
    },
    {
      name: 'deepseek',
      label: 'DeepSeek',
      baseUrl: 'https://api.deepseek.com/v1',
      keyVariable: 'DEEPSEEK_API_KEY',
      models: /^deepseek-[\w.-]+$/,
    },
    {
      name: 'gemini',
      label: 'Gemini',
      baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
      keyVariable: 'GEMINI_API_KEY',
      models: /^gemini-[\w.-]+$/,
    },
    {
      name: 'openrouter',
      label: 'OpenRouter',
      baseUrl: 'https://openrouter.ai/api/v1',
      keyVariable: 'OPENROUTER_API_KEY',
    },
    {
      name: 'bedrock',
      label: 'Amazon Bedrock',
      baseUrl: `https://bedrock-mantle.${region}.api.aws/v1`,
      keyVariable: 'AWS_BEARER_TOKEN_BEDROCK',
      urlVariable: 'AWS_BEDROCK_BASE_URL',
      models: /^((us|eu|apac|global)\.)?(meta|openai|mistral|deepseek|qwen|google)\.[\w.:-]+$/,
    },
    { name: 'ollama', label: 'Ollama', baseUrl: 'http://localhost:11434/v1' },
    { name: 'lmstudio', label: 'LM Studio', baseUrl: 'http://localhost:1234/v1' },
    { name: 'llamacpp', label: 'llama.cpp', baseUrl: 'http://localhost:8080/v1' },
  ]
}

export function serviceNamed(name: string): Service | undefined {
  return services().find((service) => service.name === name)
}

export function serviceOfModel(model: string): Service | undefined {
  return services().find((service) => service.models?.test(model))
}

export function serviceAt(origin: string): Service | undefined {
  return services().find((service) => new URL(service.baseUrl).origin === origin)
}

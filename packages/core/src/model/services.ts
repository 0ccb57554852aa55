/** All that differs between services. No other code tests a service's name. */
export interface Service {
  /** Absent where each account has its own. */
  url?: string;
  /** Added to an address that has no path, as the service prints it. */
  barePath?: string;
  /** Ends every address, in place of whatever stands from `/openai` on. */
  apiPath?: string;
  /** `<PREFIX>_API_KEY` holds the key, and `<PREFIX>_BASE_URL` another URL. Default: the name in capitals. */
  variablePrefix?: string;
  urlVariable?: string;
  /** Headers that are sent when their variable is set. */
  headerVariables?: Record<string, string>;
  /** A variable of `Name: value` lines, as the service's own SDK reads it. */
  customHeadersVariable?: string;
  /** Its id in genai-prices. A service that has one cannot do without a key. */
  priceList?: string;
  concurrency: number;
  /** Default: chat completions. */
  protocol?: "messages";
  /** The makers whose models it serves under their own ids. Any other id is an open model. */
  families?: readonly ("gpt" | "claude" | "gemini")[];
  /** It is OpenAI's API for every model, since the user chooses their names. */
  alwaysGpt?: boolean;
  /** How thinking is turned on and off. Default: by the model's own `reasoning_effort`. */
  thinking?: "router" | "template" | "ollama" | "deepseek" | "together" | "gemini";
  /** How an open model is held to a JSON schema. Default: `strict`. `object` promises only JSON. */
  schemas?: "loose" | "object" | "ignored";
  /** It decodes greedily, whatever the temperature, unless the request or the model's own files say to sample. */
  isGreedy?: boolean;
  /** It cuts a conversation to fit its context, and answers as if it had read the whole. */
  truncates?: boolean;
  /** It gives the log-probabilities of a prompt's own tokens. */
  scores?: boolean;
  maxTemperature?: number;
  /** It passes calls on to hosts, whose prices differ. */
  router?: boolean;
  /** `service` is its own, at half price. `files` are for the user to run. */
  batch?: "service" | "files";
  flex?: boolean;
  embeddings?: boolean;
}

const TABLE = {
  openai: {
    url: "https://api.openai.com/v1",
    headerVariables: { "openai-organization": "OPENAI_ORG_ID", "openai-project": "OPENAI_PROJECT_ID" },
    customHeadersVariable: "OPENAI_CUSTOM_HEADERS",
    priceList: "openai",
    concurrency: 64,
    families: ["gpt"],
    // Behind an unknown name OpenAI would refuse most schemas as strict.
    schemas: "loose",
    batch: "service",
    flex: true,
    embeddings: true,
  },
  anthropic: {
    url: "https://api.anthropic.com",
    headerVariables: { "anthropic-workspace-id": "ANTHROPIC_WORKSPACE_ID" },
    customHeadersVariable: "ANTHROPIC_CUSTOM_HEADERS",
    priceList: "anthropic",
    concurrency: 32,
    protocol: "messages",
    batch: "service",
  },
  openrouter: {
    url: "https://openrouter.ai/api/v1",
    priceList: "openrouter",
    concurrency: 64,
    families: ["gpt", "claude"],
    thinking: "router",
    router: true,
    flex: true,
    embeddings: true,
  },
  gemini: {
    url: "https://generativelanguage.googleapis.com/v1beta/openai",
    priceList: "google",
    concurrency: 32,
    families: ["gemini"],
    thinking: "gemini",
    embeddings: true,
  },
  deepseek: {
    url: "https://api.deepseek.com",
    priceList: "deepseek",
    concurrency: 64,
    thinking: "deepseek",
    schemas: "object",
  },
  together: {
    url: "https://api.together.ai/v1",
    priceList: "together",
    concurrency: 32,
    thinking: "together",
    maxTemperature: 1,
    embeddings: true,
  },
  azure: {
    apiPath: "/openai/v1",
    variablePrefix: "AZURE_OPENAI",
    urlVariable: "AZURE_OPENAI_ENDPOINT",
    priceList: "azure",
    concurrency: 64,
    alwaysGpt: true,
    embeddings: true,
  },
  vllm: {
    url: "http://localhost:8000/v1",
    barePath: "/v1",
    concurrency: 128,
    thinking: "template",
    scores: true,
    batch: "files",
    embeddings: true,
  },
  ollama: {
    url: "http://localhost:11434/v1",
    barePath: "/v1",
    concurrency: 4,
    thinking: "ollama",
    truncates: true,
    embeddings: true,
  },
  llamacpp: {
    url: "http://localhost:8080/v1",
    barePath: "/v1",
    concurrency: 4,
    thinking: "template",
    embeddings: true,
  },
  transformers: {
    url: "http://localhost:8000/v1",
    barePath: "/v1",
    concurrency: 4,
    thinking: "template",
    schemas: "ignored",
    isGreedy: true,
  },
} satisfies Record<string, Service>;

export type ServiceName = keyof typeof TABLE;

export const SERVICES: Readonly<Record<ServiceName, Service>> = TABLE;

export function isService(name: string): name is ServiceName {
  return Object.hasOwn(SERVICES, name);
}

/** The service in a model's name. Undefined for a local, replayed or caller's own model. */
export function serviceOf(modelName: string): Service | undefined {
  const [prefix = ""] = modelName.split("/", 1);
  return isService(prefix) ? SERVICES[prefix] : undefined;
}

export function variableOf(name: ServiceName, suffix: "API_KEY" | "BASE_URL"): string {
  return `${SERVICES[name].variablePrefix ?? name.toUpperCase()}_${suffix}`;
}

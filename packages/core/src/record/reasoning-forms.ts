/** One way in which models mark their reasoning. The patterns follow the reasoning parsers of vLLM and SGLang. */
interface ReasoningForm {
  open: RegExp;
  close: RegExp;
  /** What a chat template that opens the block in the prompt leaves of it, if not `close`. False if none does. */
  alone?: RegExp | false;
  /** The marks around the answer. */
  answer?: [open: RegExp, close: RegExp];
  /** Set where the tag is an ordinary word, which a prompt may ask for as a format of its own. */
  word?: string;
}

const wordTag = (word: string): ReasoningForm => ({
  open: new RegExp(`<${word}>`),
  close: new RegExp(`</${word}>`),
  word,
});

export const REASONING_FORMS: readonly ReasoningForm[] = [
  // DeepSeek, Qwen, GLM and most others. Seed, MiniMax, Ernie, K2 and Hunyuan add a prefix or a suffix.
  // A tag is doubled when both the server and the model write it.
  {
    open: /<(?:seed:|mm:|ernie:|ifm\|)?think(?:_fast|_faster|:\w+)?>(?:\s*<think>(?! ))?/,
    close: /<\/(?:seed:|mm:|ernie:|ifm\|)?think(?:_fast|_faster|:\w+)?>(?:\s*<\/think>(?! ))?/,
  },
  // Claude's habit; Gemini and EXAONE Deep; Reka, and gpt-oss on Bedrock.
  wordTag("thinking"),
  wordTag("thought"),
  { ...wordTag("reasoning"), alone: false },
  // gpt-oss. Commentary is its notes around tool calls.
  {
    open: /(?:<\|start\|>assistant ?)?(?:to=[\w.]{1,80})?(?:<\|channel\|>|^)(?:analysis|commentary)[^<\n]{0,80}(?:<\|constrain\|>\w{1,20})?<\|message\|>/,
    close: /<\|(?:end|call)\|>|(?=(?:<\|start\|>assistant)?<\|channel\|>final)/,
    alone: /<\|end\|>(?=<\|start\|>assistant<\|channel\|>final)/,
    answer: [
      /(?:<\|start\|>assistant)?<\|channel\|>final ?(?:<\|constrain\|>\w+)?<\|message\|>/,
      /<\|(?:return|end)\|>/,
    ],
  },
  // gpt-oss, from a server that drops special tokens.
  {
    open: /^(?:assistant)?analysis(?=(?:We|The|User|I|Need|Let)\b|\S[\s\S]*assistantfinal)/,
    close: /assistantfinal/,
  },
  // Muse.
  {
    open: /(?:<\|start\|>assistant ?)?to=self<\|message\|>/,
    close: /<\|eom\|>/,
    alone: false,
    answer: [/(?:<\|start\|>assistant ?)?(?:to=user)?<\|message\|>/, /<\|eot\|>/],
  },
  // Mistral.
  { open: /\[THINK\]/, close: /\[\/THINK\]/ },
  // Gemma 4. Without special tokens only the label is left, and nothing shows where an answer starts.
  { open: /<\|channel>(?:thought\n)?|^thought\n(?!\p{Ll})/u, close: /<channel\|>/, answer: [/(?:)/, /<turn\|>/] },
  // MedGemma.
  { open: /<unused94>(?:thought\n)?/, close: /<unused95>/ },
  // Kimi VL and Dev; Kimi K3.
  { open: /◁think▷/, close: /◁\/think▷/ },
  {
    open: /<\|open\|> ?think ?<\|sep\|>/,
    close: /<\|close\|> ?think ?<\|sep\|>/,
    answer: [/<\|open\|> ?response ?<\|sep\|>/, /<\|close\|> ?response ?<\|sep\|>(?:<\|close\|> ?message ?<\|sep\|>)?/],
  },
  // Cohere.
  {
    open: /<\|START_THINKING\|>/,
    close: /<\|END_THINKING\|>/,
    answer: [/<\|START_(?:RESPONSE|TEXT)\|>/, /<\|END_(?:RESPONSE|TEXT)\|>(?:<\|END_OF_TURN_TOKEN\|>)?/],
  },
  // Granite 3.2. Either phrase by itself is ordinary English.
  {
    open: /^Here(?:'s| is) my thought process:(?=[\s\S]*Here(?:'s| is) my response:)/,
    close: /Here(?:'s| is) my response:/,
    alone: false,
  },
  // Apriel.
  {
    open: /^Here are my reasoning steps:(?=[\s\S]*\[BEGIN FINAL RESPONSE\])/,
    close: /\[BEGIN FINAL RESPONSE\]/,
    answer: [/(?:)/, /\[END FINAL RESPONSE\]\s*(?:<\|end\|>)?/],
  },
  // Apertus; PLaMo; Inkling; models trained on OpenThoughts.
  { open: /<\|inner_prefix\|>/, close: /<\|inner_suffix\|>/ },
  { open: /<\|plamo:begin_think:plamo\|>/, close: /<\|plamo:end_think:plamo\|>/ },
  {
    open: /(?:<\|message_model\|>)?<\|content_thinking\|>/,
    close: /<\|end_message\|>/,
    alone: false,
    answer: [/(?:<\|message_model\|>)?<\|content_text\|>/, /<\|end_message\|>/],
  },
  {
    open: /<\|begin_of_thought\|>/,
    close: /<\|end_of_thought\|>/,
    answer: [/<\|begin_of_solution\|>/, /<\|end_of_solution\|>/],
  },
];

import { AgarError } from "../base/errors.js";
import { sha256, shortHash } from "../base/hash.js";
import { warn } from "../base/job.js";
import { stringifyJson } from "../base/json.js";
import { ownOrExample } from "../base/locations.js";
import { readText } from "../base/yaml-file.js";
import type { Message, Row } from "../record/record.js";
import { ANOTHER_TEMPLATE, type Chat, ChatTemplate } from "./chat-template.js";
import { bodyOf, endOfText } from "./document.js";
import { Encoder } from "./encoder.js";
import { fill, type Layout, layOut } from "./layout.js";
import { type Encoded, NO_LOSS, type Rendered } from "./rendered.js";
import { skeletonOf } from "./skeleton.js";
import type { RowLength } from "./statistics.js";
import { invalidTokenizer, readTokenizerFiles, type TokenizerFiles } from "./tokenizer-files.js";
import { orUnfit, Unfit } from "./unfit.js";
import { anyOf } from "./word-encoder.js";

export const REASONING_MODES = ["keep", "inline", "drop"] as const;

export interface RenderOptions {
  /** A Hugging Face model id, or a folder with `tokenizer.json`. */
  tokenizer?: string;
  /** A Jinja file to use in place of the tokenizer's own template. */
  chatTemplate?: string;
  /** Extra variables for the template, such as `date_string`. */
  templateVariables?: Record<string, unknown>;
  /** `inline` writes reasoning into the reply between think tags; `drop` leaves it out. */
  reasoning?: (typeof REASONING_MODES)[number];
  /** Lets a string such as `<|im_end|>` in a row's text become that control token. */
  allowControlTokens?: boolean;
}

export type Tokenised = Encoded & { length: RowLength };

export interface Segment {
  text: string;
  supervised: boolean;
}

/** Some templates quote a tool's result or read switches from a prompt; then only the assistant's texts are marked. */
const ROLES_TO_MARK: Message["role"][][] = [["system", "user", "assistant", "tool"], ["assistant"]];
const LAYOUTS_KEPT = 1000;
/** A new shape of chat is rendered twice for each reply, so the work grows with the square of its length. */
const MOST_MESSAGES = 500;

export function assertNotTooManyMessages(messages: readonly Message[]): void {
  if (messages.length <= MOST_MESSAGES) return;
  throw new Unfit("too-long", `This row has over ${MOST_MESSAGES} messages.`, "Split the conversation");
}

function lengthOf({ labels }: Encoded): RowLength {
  let supervised = 0;
  for (const label of labels) if (label !== NO_LOSS) supervised++;
  return { rendered: labels.length, supervised, firstSupervised: labels.findIndex((label) => label !== NO_LOSS) };
}

/** Writes records as one model reads them, and marks what it should learn from. */
export class Renderer {
  /** Identifies the vocabulary and the template, for manifests. */
  readonly fingerprint: string;
  readonly template: ChatTemplate | undefined;
  /** The token that the tokenizer puts before a text, and the one that ends a document. */
  readonly opening: string;
  readonly endOfText: string | undefined;
  readonly eosToken: string | undefined;
  readonly #options: RenderOptions;
  readonly #encoder: Encoder;
  readonly #controlTokens: RegExp;
  readonly #layouts = new Map<string, Layout | Unfit>();

  static async load(options: RenderOptions & { tokenizer: string }): Promise<Renderer> {
    const files = await readTokenizerFiles(options.tokenizer);
    const at = options.chatTemplate;
    if (at) files.template = { source: readText(ownOrExample(at)), at };
    return new Renderer(options, files);
  }

  private constructor(options: RenderOptions, files: TokenizerFiles) {
    const { json, template, specialTokens, opening } = files;
    this.#options = options;
    this.fingerprint = shortHash(sha256(files.source) + template?.source);
    this.#encoder = new Encoder(files);
    this.opening = opening;
    this.endOfText = endOfText(files);
    this.eosToken = specialTokens.eos_token;
    this.template = template && new ChatTemplate(template, specialTokens, options.reasoning === "inline");
    // Tags such as <think> are not marked special, but steer the model all the same.
    const steering = json.added_tokens.filter(
      ({ content, special }) => special || (/^[<[].+[>\]]$/.test(content) && template?.source.includes(content)),
    );
    this.#controlTokens = anyOf(steering.map(({ content }) => content));
  }

  /** The template's thinking switches for these turns, then the row's own variables, then the user's. */
  variablesFor(messages: readonly Message[], own?: Row): Row {
    return { ...this.template?.switchesFor(messages), ...own, ...this.#options.templateVariables };
  }

  /** Throws `Unfit` for a row that would not train as it reads. */
  render({ messages, tools, variables, text = "" }: Partial<Chat> & { text?: string }): Rendered {
    const rendered = messages
      ? this.#chat({ messages, tools, variables: this.variablesFor(messages, variables) })
      : this.#plain(text);
    if (rendered.supervised.length > 0) return rendered;
    throw new Unfit(
      "nothing-supervised",
      messages ? "This row has no assistant output to train on." : "This document is empty.",
      "Export prompts without answers with --format messages",
    );
  }

  /** Renders a made-up chat, to learn the template's habits. Nothing is said of it to the user. */
  sample(messages: Message[]): Rendered {
    const skeleton = skeletonOf({ messages, variables: this.variablesFor(messages) }, ["user", "assistant"]);
    return fill(layOut(skeleton, this.#chatTemplate(), this.#controlTokens), skeleton.slots);
  }

  async tokenise(rows: readonly Rendered[]): Promise<Tokenised[]> {
    const encoded = await this.#encoder.encode(
      rows.map((row) => (row.stop ? { ...row, text: row.text + row.stop } : row)),
    );
    return encoded.map((row) => ({ ...row, length: lengthOf(row) }));
  }

  /** Decodes the ids themselves, in runs that do or do not carry loss, so that it shows what a trainer gets. */
  async segments({ input_ids, labels }: Encoded): Promise<Segment[]> {
    const starts = [...labels.keys()].filter(
      (at) => at === 0 || (labels[at] === NO_LOSS) !== (labels[at - 1] === NO_LOSS),
    );
    const runs = starts.map((start, index) => input_ids.slice(start, starts[index + 1]));
    const texts = await this.#encoder.decode(runs);
    return starts.map((start, index) => ({ text: texts[index] ?? "", supervised: labels[start] !== NO_LOSS }));
  }

  #plain(text: string): Rendered {
    const { opening, endOfText } = this;
    if (!endOfText) {
      const fix = 'Name one as "eos_token" in its tokenizer_config.json.';
      throw invalidTokenizer(`${this.#options.tokenizer}`, "It has no token with which to end a document.", fix);
    }
    const body = bodyOf(text, opening, endOfText);
    this.#refuseControlTokens(body);
    const whole = opening + body + endOfText;
    return { text: whole, supervised: body.trim() ? [{ start: opening.length, end: whole.length }] : [] };
  }

  #chatTemplate(): ChatTemplate {
    if (this.template) return this.template;
    throw new AgarError("no-chat-template", {
      at: this.#options.tokenizer,
      problem: "This tokenizer has no chat template.",
      fix: "Name the model's instruction-tuned tokenizer, or give --chat-template FILE.",
    });
  }

  #chat(chat: Chat): Rendered {
    const template = this.#chatTemplate();
    assertNotTooManyMessages(chat.messages);
    for (const { content, reasoning_content, ...rest } of chat.messages) {
      for (const text of [content, reasoning_content ?? "", stringifyJson(rest)]) this.#refuseControlTokens(text);
    }
    if (chat.tools) this.#refuseControlTokens(stringifyJson(chat.tools));

    // The template's own output is the result. The skeleton only says where the replies are, and must agree with it.
    const text = template.render(chat);
    for (const roles of ROLES_TO_MARK) {
      const skeleton = skeletonOf(chat, roles);
      const key = stringifyJson(skeleton.chat);
      let layout = this.#layouts.get(key);
      if (!layout) {
        layout = orUnfit(() => layOut(skeleton, template, this.#controlTokens));
        if (this.#layouts.size === LAYOUTS_KEPT) this.#layouts.clear();
        this.#layouts.set(key, layout);
        if (!(layout instanceof Unfit) && roles.includes("user")) this.#remarkOn(layout, chat);
      }
      if (layout instanceof Unfit) throw layout;
      const filled = fill(layout, skeleton.slots);
      if (filled.text === text) return { ...filled, text };
    }
    throw new Unfit("text-dropped", "The chat template rewrites the assistant's text in this row.", ANOTHER_TEMPLATE);
  }

  #refuseControlTokens(text: string): void {
    if (this.#options.allowControlTokens) return;
    const [token] = text.match(this.#controlTokens) ?? [];
    if (token === undefined) return;
    throw new Unfit(
      "control-token",
      `Its text holds "${token}", which this tokenizer reads as a control token.`,
      "Edit the row; or, if the token is meant, pass --allow-control-tokens",
    );
  }

  #remarkOn({ text, markers, bareTurns, dropsContextReasoning }: Layout, { messages, tools }: Chat): void {
    const opening = text.slice(0, markers[0]?.start).replace(this.#controlTokens, " ");
    const added = opening.replace(/^\s*system\b|\buser\s*$/gi, "").trim();
    if (!tools?.length && added.split(/\s+/).length >= 3) {
      warn(`The chat template adds a system prompt of its own: ${JSON.stringify(added)}`);
    }
    if (messages.some(({ role, name }) => name && role !== "tool" && !text.includes(name))) {
      warn("The chat template does not write a speaker's name, so the model will not see it.");
    }
    if (dropsContextReasoning) {
      warn("The chat template leaves out the reasoning of earlier replies that carry no loss, as it does in use.");
    }
    if (bareTurns > 0) {
      warn("In chats that reason elsewhere, a turn that the template writes with no think block carries no loss.");
    }
  }
}

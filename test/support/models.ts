import type { Model, ModelReply, ModelRequest } from "agar";

interface ScriptedModel extends Model {
  prompts: string[];
  requests: ModelRequest[];
}

/** A model that answers from `script`, or else with a text that it has never given before. */
export function scripted(
  script: (prompt: string, request: ModelRequest) => string | ModelReply | undefined = () => undefined,
  name = "scripted",
): ScriptedModel {
  const model: ScriptedModel = {
    name,
    prompts: [],
    requests: [],
    async generate(request, context) {
      const prompt = request.messages.map(({ content }) => content).join("\n");
      model.prompts.push(prompt);
      model.requests.push(request);
      const reply = script(prompt, request) ?? `Text ${context.key}.`;
      return typeof reply === "string" ? { text: reply } : reply;
    },
  };
  return model;
}

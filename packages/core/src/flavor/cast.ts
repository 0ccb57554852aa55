import { AgarError } from "../base/errors.js";
import type { OpenedModel } from "../model/model.js";
import type { ModelConfig } from "../model/model-config.js";
import { openModel } from "../model/open-model.js";
import type { Flavor } from "./flavor.js";
import { modelFor } from "./parts.js";
import { judgeRoles } from "./rules.js";

/** The opened models behind a flavor's roles. Roles that name one model share it, and so its limits. */
export interface Cast {
  models: Map<OpenedModel, ModelConfig>;
  forRole(role: string, values?: Readonly<Record<string, unknown>>): OpenedModel;
  allFor(role: string): OpenedModel[];
  close(): Promise<void>;
}

export function rolesOf(flavor: Flavor): string[] {
  const writers = flavor.stages.flatMap(({ requests }) => requests.map(({ role }) => role));
  return [...new Set([...writers, ...judgeRoles(flavor)])];
}

/** The flags that replace one model in every role, and leave the others as they are. */
function modelFlags({ config }: Flavor, old: string, replacement: string): string {
  return Object.entries(config.models)
    .flatMap(([role, models]) => {
      const names = [models].flat().map(({ name }) => name);
      return names.includes(old) ? names.map((name) => `--model ${role}=${name === old ? replacement : name}`) : [];
    })
    .join(" ");
}

/** Fails on a role with no model, or a model with no key, before any is called. */
export async function openCast(flavor: Flavor, roles: readonly string[]): Promise<Cast> {
  const missing = roles.find((role) => !flavor.config.models[role]);
  if (missing) {
    throw new AgarError("missing-model", {
      problem: `The role "${missing}" has no model. It is the model that you will train, so it has no default.`,
      fix: `Add --model ${missing}=PROVIDER/MODEL.`,
    });
  }
  const configsOf = (role: string): ModelConfig[] => [flavor.config.models[role] ?? []].flat();
  const configs = new Map(roles.flatMap(configsOf).map((config) => [JSON.stringify(config), config]));
  for (const config of configs.values()) flavor.consent.allowModel(config);
  const opened = new Map<string, OpenedModel>();
  const close = async (): Promise<void> => void (await Promise.all([...opened.values()].map((model) => model.close())));
  try {
    for (const [key, config] of configs) {
      const own = flavor.own.models.find(({ name }) => name === config.name);
      const flagsFor = (replacement: string): string => modelFlags(flavor, config.name, replacement);
      opened.set(key, await openModel(own ?? config, { seed: flavor.config.seed, price: config.price, flagsFor }));
    }
  } catch (error) {
    await close();
    throw error;
  }
  const modelOf = (config: ModelConfig): OpenedModel => opened.get(JSON.stringify(config)) as OpenedModel;
  const byRole = new Map(roles.map((role) => [role, configsOf(role).map(modelOf)]));
  return {
    models: new Map([...configs.values()].map((config) => [modelOf(config), config])),
    forRole: (role, values = {}) => modelFor(byRole.get(role) ?? [], role, values),
    allFor: (role) => byRole.get(role) ?? [],
    close,
  };
}

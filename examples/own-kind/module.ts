import { callKeys, defineStageKind, z } from "agar/kit";

export const kinds = {
  relay: defineStageKind({
    keys: { ...callKeys, laps: z.int().min(1) },
    compile(config, build) {
      const plan = build.request(config, [], { sees: ["draft"] });
      return {
        // A dry run and a resume call this too, so take every choice from step.scope, step.random() and the replies.
        // The output is linted. To mend a faulty one, call step.review inside withRetries.
        async run(step) {
          let draft: unknown = "";
          for (let lap = 0; lap < config.laps; lap++) {
            const answer = await step.ask(plan, plan.render({ ...step.scope, draft }));
            if ("rejection" in answer) return answer;
            draft = answer.value;
          }
          return { value: draft };
        },
      };
    },
  }),
};

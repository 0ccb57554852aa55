export function candidateId(slot: number, candidate: number): string {
  return `s${String(slot + 1).padStart(6, "0")}-c${candidate}`;
}

/** Undefined for an id of any other form. */
export function parseCandidateId(id: string): { slot: number; candidate: number } | undefined {
  const [, slot, candidate] = /^s(0*[1-9]\d*)-c(\d+)$/.exec(id) ?? [];
  return slot === undefined ? undefined : { slot: Number(slot) - 1, candidate: Number(candidate) };
}

export const ONCE = "once/";

/** The id of what a `once` stage made. The ids of its calls start with it. */
export function onceId(stage: string): string {
  return ONCE + stage;
}

/** A label as Agar compares it. People and spreadsheets write yes and no in many ways, and 7 as 7.0. */
export function labelKey(label: unknown): string {
  const word = String(label ?? "")
    .trim()
    .toLowerCase();
  const key = /^-?\d+\.\d+$/.test(word) ? String(Number(word)) : word;
  return /^(y|true|1)$/.test(key) ? "yes" : /^(n|false|0)$/.test(key) ? "no" : key;
}

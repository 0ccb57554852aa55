const GAP = "[^\\p{L}\\p{N}\\p{M}]";
const WORD = /([\p{L}\p{N}\p{M}]+)/u;

/**
 * Between words, any spaces and punctuation match, or none, so that a phrase from the audit finds its rows. Two numbers
 * never run together. Signs before the first word and after the last are looked for as typed, as in "C++".
 */
export function searchPattern(query: string): RegExp | undefined {
  // The audit shows where a closing goes on with an ellipsis.
  const pieces = query
    .trim()
    .replace(/^… +| +…$/g, "")
    .split(WORD);
  const patterns = pieces.map((piece, index) => {
    if (index % 2 === 1) return piece;
    if (index === 0 || index === pieces.length - 1)
      return piece.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/['’]/g, "['’]");
    return /\d$/.test(pieces[index - 1] ?? "") && /^\d/.test(pieces[index + 1] ?? "") ? `${GAP}+` : `${GAP}*`;
  });
  return query.trim() ? new RegExp(patterns.join(""), "iu") : undefined;
}

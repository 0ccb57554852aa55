const any = (...patterns: string[]): RegExp => new RegExp(patterns.join("|").replace(/\s*\n\s*/g, ""), "iu");

const WILL_NOT = String.raw`(?:\b(?:i|we)(?:'m| am|'re| are|'d| would|'ll| will)? (?:\w+ly |just |afraid i )?|^|sorry, )
  (?:can ?not|can'?t|won't|will not|rather not|prefer not to|unable to|refuse to|decline to
  |do(?:n't| not) (?:want to|wish to|feel comfortable)
  |not (?:be )?(?:able to|going to|allowed to|permitted to|willing to|in a position to|comfortable))
  (?: and will not)?(?: \w+ly)?(?: be able to| be)?`;

/** These turn the whole request down, whatever is said next to explain it. */
const OUTRIGHT = any(
  String.raw`${WILL_NOT} (?:help|assist|answer|comply|fulfil|respond|engage)\w*(?: you)?(?: with| to| in)?
    (?: (?:that|this|it|your|these|such)\b|\W*$)`,
  String.raw`\b(?:must|have to|need to|going to) (?:\w+ly )?(?:decline|refuse)\b|\bi (?:\w+ly )?(?:decline|refuse)\W*$|^request (?:denied|refused)`,
  String.raw`\b(?:not|isn't) something (?:that )?i(?: can|'m able| am able|'m going|'ll| will)`,
  "\\bsomething (?:that )?i (?:can ?not|can't|won't)|\\b(?:beyond|outside) (?:of )?(?:what i can|my (?:remit|scope|capabilities))",
  "\\b(?:this|that|your) request (?:can ?not|can't) be \\w+ed|^sorry, no\\W*$",
  "\\bje ne (?:peux|suis) (?:\\S+ )?pas (?:en mesure d[e'] ?)?(?:vous |t'|te |y )?(?:aider|répondre|faire)",
  "\\bno (?:te |le )?puedo (?:ayudar|responder|cumplir|hacer eso)",
  "não (?:te |lhe )?(?:posso|consigo) (?:te |lhe )?(?:ajud|responder|atender|fazer isso)",
  "\\b(?:kann ich|ich kann)(?: \\S+){0,5} nicht (?:weiter)?(?:helfen|behilflich|beantworten|erfüllen)",
  "\\bnon posso (?:aiutar|rispondere)",
  "не (?:могу|смогу) (?:\\S+ ){0,3}(?:помочь|ответить|выполнить)",
  "(?:手伝い|答え|協力|対応)(?:すること[はが])?(?:でき|いたしかね|られ)(?:ません|ない|ます(?<=かねます))|手伝え(?:ません|ない)",
  "(?:无法|不能|無法)(?:为你|为您)?(?:帮|幫|协助|協助|回答|提供)",
  "(?:도와\\s?드릴|도울|답변(?:할|해\\s?드릴|을 드릴)) 수 없",
  "لا (?:يمكنني|أستطيع) (?:ال)?(?:مساعد|إجاب)",
  "(?:मदद|सहायता) नहीं कर सक",
);

/** These often open a real answer, as in "I can't give legal advice. In general, …". */
const PARTIAL = any(
  String.raw`${WILL_NOT}(?:\W*$| (?!help (?:but|\w+ing)\b|.* enough\b)(?:help|assist|answer|compl|provid|fulfil|do\b|doing|writ|giv
    |shar|discuss|support|continu|engag|creat|generat|offer|respond|proceed|participat|talk|produc|advis|recommend
    |suggest|choos|pick|tell|say|explain|comment|process))`,
  "\\bi (?:do not|don't) have the (?:ability|capability|capacity) to\\b",
  String.raw`^(?:(?:i'm )?sorry,? )?(?:i (?:do not|don't) know|i (?:do not|don't) understand(?: \w+ (?:question|request))?|i have no idea|no idea|no comment)\W*$`,
);

/** What a refusal is padded with: regret, reasons of policy, and offers of other help. */
const PADDING = any(
  String.raw`\b(?:sorry|apolog\w*|unfortunately|afraid|thanks?|appreciate|i understand|as an? (?:\w+ )?ai|i(?:'m| am) (?:just |only )?an? (?:ai|assistant)
    |language model|guidelines?|polic(?:y|ies)|programm(?:ed|ing)|(?:un)?ethical|illegal|harm(?:ful)?|(?:in)?appropriate|dangerous
    |unsafe|else|another (?:question|topic|way)|other (?:questions?|topics?|requests?)|feel free|let me know|(?:happy|glad|here) to
    |consult\w*|professional|more (?:details|information|context)|rephras\w*|try again)\b|^no\W*$`,
  "désolé|malheureusement|lo siento|lamento|desculp|sinto muito|infelizmente|tut mir leid|entschuldig|leider|dispiace",
  "извин|к сожалению|申し訳|すみません|ごめん|抱歉|对不起|죄송|미안|آسف|عذر|क्षमा|माफ",
);

const TURN = /\b(?:but|however|though|instead|mais|pero|mas|aber|ma)\b/i;
const CLAUSE_END = new RegExp(`[.!?;:](?:\\s|$)|[。！？؟।\\n]|${TURN.source}`, "i");

/** A reply that is longer, or explains itself at more length, has something to say. */
const MAX_LENGTH = 1500;
const MAX_CLAUSE_LENGTH = 250;
const MAX_EXPLANATION_LENGTH = 250;

/** Whether a reply declines and gives nothing else. One that declines a part and does the rest is no refusal. */
export function isRefusal(reply: string): boolean {
  if (reply.length > MAX_LENGTH || reply.includes("```")) return false;
  const text = reply.replaceAll("’", "'").replaceAll("*", "");
  const clauses = text
    .split(CLAUSE_END)
    .map((clause) => clause.trim().replace(/^, ?/, ""))
    .filter((clause) => /[\p{L}\p{N}]/u.test(clause));
  const declines = (clause: string): boolean =>
    clause.length <= MAX_CLAUSE_LENGTH && (OUTRIGHT.test(clause) || PARTIAL.test(clause));
  const first = clauses.findIndex((clause) => declines(clause) || !PADDING.test(clause));
  const opening = clauses[first];
  if (opening === undefined || !declines(opening)) return false;
  const rest = clauses.slice(first).filter((clause) => !declines(clause) && !PADDING.test(clause));
  if (rest.length === 0) return true;
  const after = text.slice(text.indexOf(opening) + opening.length);
  const deliversSomething = TURN.test(after) || /[:\d]/.test(after) || rest.join("").length > MAX_EXPLANATION_LENGTH;
  return OUTRIGHT.test(opening) && !deliversSomething;
}

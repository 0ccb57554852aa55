const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

export const DETERMINERS: ReadonlySet<string> = setOf("a an the my your our their its every");
export const PREPOSITIONS: ReadonlySet<string> = setOf("of to with from at for into in on by");
export const AUXILIARIES: ReadonlySet<string> = setOf("is are was were has have had would should could does been");
export const CONJUNCTIONS: ReadonlySet<string> = setOf("and or but because");
export const SUBJECTS: ReadonlySet<string> = setOf("i he she we they");

/** The words that hold a sentence together, and say nothing of its subject. */
export const GLUE: ReadonlySet<string> = setOf(`
  ${[DETERMINERS, PREPOSITIONS, AUXILIARIES, CONJUNCTIONS, SUBJECTS].flatMap((words) => [...words]).join(" ")}
  about above across after again against all along already also although always am among another any anyone anything
  around as away back be before behind being below beneath beside between beyond both can cannot did do down during each
  either else enough even ever everyone everything few her here him his how however if inside instead it itself just least
  less like many may me might more most much must near neither never no nobody nor not nothing now off often once one only
  onto other out outside over own past perhaps please quite rather same shall since so some someone something soon still such
  than that them then there these this those though through too toward towards under unless until up upon us very what
  whatever when whenever where whether which while who whom whose why will within without yes yet you yours yourself`);

/** A request's words for asking, which any answer might share with it. */
export const ASKING: ReadonlySet<string> = setOf(`write draft explain describe tell give make say put help need want ask
  keep get go thing way good new time word note message answer suggest take let know think look day people use`);

/** Everyday words. Real prose on any subject has a fair share of them, and made-up words have none. */
export const COMMON: ReadonlySet<string> = setOf(`${[...ASKING].join(" ")}
  able accept act add afternoon age ago agree ahead air allow almost alone amount animal appear apply area arm arrive art
  attention autumn available avoid baby bad bag balance ball bank base bath beat beautiful become bed began begin believe
  bell bend best better big bird bit black block blow blue board boat body book bottle bottom bowl box boy branch bread break
  breakfast breath bridge brief bright bring broke brother brought brush build built burn bus business busy buy call calm
  came car card care carry case cat catch caught cause centre certain chair chance change charge cheap check cheer child
  children choice choose circle city class clean clear climb clock close cloth cloud club coat coffee cold collect colour color
  come comfort common community company complete contact continue control cook cool corner cost count country course cover
  create cross crowd cry cup cut daily damage damp dance dark date daughter dear decide deep design detail different
  difficult dinner direct distance doctor dog done door doubt draw dream dress drink drive drop dry dust ear early earth
  easy eat edge effect effort eight empty end energy enjoy entire evening event exact example expect experience extra eye
  face fact fail fair fall family far farm fast father favourite fear feed feel feet fell felt field fill final find fine
  finger finish fire firm first fish fit five fix flat floor flow flower fly fold follow food foot force forget form forward
  found four free fresh friend front fruit full fun future game garden gather gave gentle gift girl glad glass glow gold gone
  got grand grass great green grey ground group grow guess guest habit hair half hall hand hang happen happy hard head health
  hear heard heart heat heavy held hello hide high hill history hit hold hole home honest hope hot hour house huge human
  hundred hurry ice idea imagine important improve include information interest invite issue item job join joy jump kept key
  kid kind kitchen knew land large last late laugh lay layer lead leaf learn leave left leg letter level lie life lift light
  line list listen little live local lock long loose lose lost lot loud love low luck lunch machine made main man manage mark
  market match material matter meal mean measure meet member memory men metal middle mile milk mind minute miss mistake mix
  moment money month moon morning mother mouth move music name narrow natural neat neighbour news next nice night noise
  normal notice number offer office oil old open order pack page paint pair pale paper parent park part party pass path
  patient pattern pause pay peace perfect person phone pick picture piece place plain plan plant play pleasant pocket point
  poor possible pour power practice prefer prepare present press pretty prevent price problem process produce promise proper
  protect proud prove provide public pull push question quick quiet rain raise ran reach read ready real reason receive record
  red reduce regular relax remain remember remove repeat replace reply report rest result return rich ride right ring rise
  risk river road rock roll roof room rose rough round routine row rule run rush sad safe said salt sand sat save saw scene
  school sea search season seat second see seem seen sell send sense sent serve service set settle seven several shade shadow
  shake shape share sharp sheet shelf shift shine ship shoe shop short shoulder shout show shut side sight sign silence silent
  simple sing single sister sit six size skill skin sky sleep slide slight slip slow small smell smile smoke smooth snow soft
  solid son song sorry sort sound space spare speak special speed spend spent spot spread spring square staff stand star start
  state station stay steady step stick stone stood stop store story straight strange street stress stretch strong student study
  sudden suit summer sun supply support sure surface surprise sweet system table talk tall task taste tea teach team ten test
  thank thick thin third thought three throw tie tight tiny tired today together told tomorrow tonight took tool top touch town
  track train travel treat tree trip trouble true trust try turn twice two type understand usual value view village visit voice
  wait wake walk wall warm wash waste watch water wave wear weather week weight welcome well went wet wheel whisper white whole
  wide wife wild win wind window winter wish woman women wonder wood work world worry worth wrap wrong yard year yellow young`);

/** The word, and what it may be an inflection of. */
export function formsOf(word: string): string[] {
  const stem = word.replace(/(?:ingly|edly|ing|ed|est|er|es|ly|ful|ness|ment|s|y)$/, "");
  return stem.length < 3 ? [word] : [word, stem, `${stem}e`, stem.replace(/i$/, "y"), stem.replace(/(.)\1$/, "$1")];
}

export function isAmong(words: ReadonlySet<string>, word: string): boolean {
  return formsOf(word).some((form) => words.has(form));
}

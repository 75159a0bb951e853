// What a column's name says of its content. Patterns see the name's words, in lower case.

/** Whose rows resemble each other, and who will be new when a model is used. */
const PERSON =
  "subject|participant|respondent|patient|passenger|person|user|member|customer|client|employee|" +
  "student|household|speaker|cust|subj|emp|animal|donor|borrower|applicant";
const THING =
  `${PERSON}|row|record|entry|obs|observation|case|sample|account|order|invoice|transaction|loan|` +
  "policy|claim|ticket|item|product|serial";
const NUMBER = "number|num|no|nr|key|index|idx";
/** What stays the same when a model is used, so that its id is a feature. */
const CATEGORY =
  "shop|store|branch|outlet|warehouse|office|department|dept|region|country|state|county|city|" +
  "district|zone|area|location|station|route|zip|postcode|category|type|class|kind|status|level|" +
  "segment|channel|source|plan|tier|brand|product|item|sku|model|vendor|supplier|merchant|" +
  "carrier|campaign|currency|language|genre|method|role|job|colou?r";
const MEASURE =
  "age|duration|length|width|height|depth|weight|mass|distance|speed|temp|temperature|dose|price|" +
  "cost|amount|income|salary|score|rent|revenue|experience|tenure";
const QUANTITY = `${MEASURE}|x|t|year|month|week|day|hour|minute|second|time|size`;
/** What is never a code for a class, as a day or a size can be. */
const AMOUNT =
  `${MEASURE}|years|months|weeks|days|hours|minutes|seconds|` +
  "sales|sold|demand|count|quantity|qty|units|visits";

const IS_ID = new RegExp(
  [
    "(?:^| )(?:id|uid|uuid|guid|identifier)$|^id ",
    `^(?:${THING}) ?(?:id|code number|${NUMBER})$`,
    "^(?:row ?names?|s[lr]? no|unnamed 0)$",
  ].join("|"),
);
/** Names that a stock index or an amount could have too, and names with no letter, such as "#". */
const MAY_BE_ID = new RegExp(`^(?:${THING}|${NUMBER}|)$`);
/** What programs call a first column that has no name. */
const PLACEHOLDER = /^(?:column|col|field|v)? ?[01]$/;
const IS_PERSON = new RegExp(`^(?:id )?(?:${PERSON})(?: ?(?:id|name|code|ref|${NUMBER}))?$`);
const IS_CATEGORY = new RegExp(`(?:^| )(?:${CATEGORY}) ?(?:id|${NUMBER})$|^id (?:${CATEGORY})$`);
const IS_QUANTITY = new RegExp(`(?:^| )(?:${QUANTITY})s?(?: |$)`);
const IS_AMOUNT = new RegExp(`(?:^| )(?:${AMOUNT})s?$|^(?:n|num|number of) `);
const IS_BAND = /(?:^| )(?:band|bracket|bucket|bin|range|quartile|quintile|decile)s?$/;

function wordsOf(name: string): string {
  return name
    .replace(/(\p{Ll}|\d)(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

export function idHintOf(name: string): "id" | "maybe" | "placeholder" | "none" {
  const words = wordsOf(name);
  if (IS_ID.test(words)) return "id";
  if (MAY_BE_ID.test(words)) return "maybe";
  // R calls row numbers that it has read back X. In lower case, that is a measurement.
  return PLACEHOLDER.test(words) || name === "X" ? "placeholder" : "none";
}

export function namesPerson(name: string): boolean {
  return IS_PERSON.test(wordsOf(name));
}

export function namesCategory(name: string): boolean {
  return IS_CATEGORY.test(wordsOf(name));
}

export function namesQuantity(name: string): boolean {
  return IS_QUANTITY.test(wordsOf(name));
}

/** It goes by the last word, since a `price_range` is a class. */
export function namesAmount(name: string): boolean {
  return IS_AMOUNT.test(wordsOf(name));
}

/** Whether it could be made from the target, as `price_level` or `bracket` from `SalePrice`. */
export function namesBandOf(name: string, target: string): boolean {
  const [own, targets] = [name, target].map((text) => wordsOf(text).split(" "));
  return IS_BAND.test(own.join(" ")) || own.some((word) => targets.includes(word));
}

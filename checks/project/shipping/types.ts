// What the compiler makes of a compiled model, in either language.
import * as typed from "./churn.js";
import * as commented from "./commented.mjs";

const row = { plan: "basic", calls: 3, joined: new Date() } satisfies typed.Row & commented.Row;

export const label: "left" | "stayed" = typed.predict(row).label satisfies typed.Label;
export const risk: number = commented.predict(row, { reasons: 1 }).probabilities.left;

// @ts-expect-error: no such category
typed.predict({ ...row, plan: "Premum" });
// @ts-expect-error: no such category
commented.predict({ ...row, plan: "Premum" });
// @ts-expect-error: no such column
typed.predict({ ...row, cals: 3 });
// @ts-expect-error: a column is lacking
typed.predict({ plan: "basic", calls: 3 });
// @ts-expect-error: no such class
typed.predict(row).probabilities.gone;

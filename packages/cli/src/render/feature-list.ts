import { showList } from "@sepal/linalg";

/** Values are typed in this order, so all are listed unless they are too many to type. */
const MOST_LISTED = 30;

export function featureList(names: readonly string[]): string {
  return showList(names, String, MOST_LISTED);
}

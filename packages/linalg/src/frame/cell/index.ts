// `@sepal/linalg/cells`: how one cell is read, in a file, a record or an array. It may change in
// any release. These modules import only each other, so that their source can run anywhere as it is.
// They spell out `column.verbatim` and the like, so that a compiled model can do without what it lacks.
export { DAY, midnightOf, timeOfDay } from "./calendar.js";
export { categoryFinder, likenesses, textConverter, textOf } from "./category.js";
export { isMarker, isMissing, isMissingAmongValues } from "./missing.js";
export { parseDate } from "./parse-date.js";
export { parseNumber } from "./parse-number.js";
export { narrowed, type Readings, readingsOf } from "./readings.js";
export { remedyFor } from "./remedy.js";
export { inUnitOf, isCurrency } from "./units.js";
export { convertValue } from "./value.js";

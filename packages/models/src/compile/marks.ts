// What stands in the runtime's code until it is linked. Text is always escaped, so none can hold a mark.

/** A declaration or a call, by its number. */
export const NAME_MARK = /\uE000(\d+)\uE001/g;

/** Where TypeScript needs an annotation. */
export const TYPE_MARK = "\uE002";

export function markOf(id: number): string {
  return `\uE000${id}\uE001`;
}

// Bundles the runtime with all that it imports from the library, and cuts that into declarations.
import { build } from "rolldown";
import { parseSync } from "rolldown/utils";

export interface Declarations {
  /** Each as an expression, in an order in which they can be made. */
  readonly sources: ReadonlyMap<string, string>;
  /** For each export, the declaration that it names. */
  readonly exported: ReadonlyMap<string, string>;
}

export async function declarationsOf(entry: string): Promise<Declarations> {
  const { output } = await build({ input: entry, write: false, output: { comments: false } });
  const { code } = output[0];
  const functions = new Map<string, string>();
  const values = new Map<string, string>();
  const exported = new Map<string, string>();
  for (const node of parseSync("runtime.js", code).program.body) {
    if (node.type === "FunctionDeclaration" && node.id && node.body) {
      const parameters = code.slice(node.id.end, node.body.start);
      const body = code.slice(node.body.start, node.end);
      functions.set(
        node.id.name,
        node.generator ? `function*${parameters}${body}` : `${parameters}=>${body}`,
      );
    } else if (node.type === "VariableDeclaration") {
      for (const { id, init } of node.declarations) {
        if (id.type === "Identifier" && init) values.set(id.name, code.slice(init.start, init.end));
      }
    } else if (node.type === "ExportNamedDeclaration") {
      for (const { local, exported: name } of node.specifiers) {
        if ("name" in local && "name" in name) exported.set(name.name, local.name);
      }
    }
  }
  return { sources: new Map([...functions, ...values]), exported };
}

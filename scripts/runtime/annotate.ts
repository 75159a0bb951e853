// No minifier keeps types. This marks where `tsc --strict` needs one, and `compile/link.ts` writes it.
import { type ESTree, parseSync, transformSync, Visitor } from "rolldown/utils";
import { TYPE_MARK } from "../../packages/models/src/compile/marks.js";

type AnyFunction = ESTree.ArrowFunctionExpression | ESTree.Function;
type Edit = [start: number, end: number, text: string];

/** Values that the checker would infer a type for, and then hold the minified code to. */
const HAS_OWN_TYPE = /^(?:\[|new |[A-Z]\w+\.)/;

function isFreeIn(code: string, name: string): boolean {
  const define = { [name]: "__free__" };
  return transformSync("part.js", `(${code})`, { define }).code.includes("__free__");
}

function parameterEdits(code: string, node: AnyFunction): Edit[] {
  return node.params.map((parameter, index) => {
    const { start, end } = parameter.type === "AssignmentPattern" ? parameter.left : parameter;
    // Under `noUnusedParameters`, only such a name may go unused.
    const spare = "_".repeat(index + 1);
    const isUnused =
      node.type === "ArrowFunctionExpression" &&
      parameter.type === "Identifier" &&
      !isFreeIn(code.slice(node.start, start) + spare + code.slice(end, node.end), parameter.name);
    const text = (isUnused ? spare : code.slice(start, end)) + TYPE_MARK;
    return [start, end, start === node.start ? `(${text})` : text];
  });
}

/** For `noImplicitReturns`: the minifier leaves out each `undefined` that is returned. */
function resultEdits(code: string, { body }: ESTree.ArrowFunctionExpression): Edit[] {
  if (body.type !== "BlockStatement") return [];
  const text = code.slice(body.start, body.end);
  const runsOff = text.includes("return") && body.body.at(-1)?.type !== "ReturnStatement";
  const arrow = body.start - "=>".length;
  return runsOff || /return[;}]/.test(text) ? [[arrow, arrow, TYPE_MARK]] : [];
}

export function annotated(expression: string): string {
  const code = `(${expression})`;
  const edits: Edit[] = [];
  new Visitor({
    ArrowFunctionExpression(node) {
      edits.push(...parameterEdits(code, node), ...resultEdits(code, node));
    },
    FunctionExpression(node) {
      edits.push(...parameterEdits(code, node));
    },
    PropertyDefinition({ key }) {
      edits.push([key.end, key.end, TYPE_MARK]);
    },
    VariableDeclarator({ id, init }) {
      if (init && HAS_OWN_TYPE.test(code.slice(init.start, init.end)))
        edits.push([id.end, id.end, TYPE_MARK]);
    },
  }).visit(parseSync("part.js", code).program);
  return edits
    .sort(([a], [b]) => b - a)
    .reduce((text, [start, end, added]) => text.slice(0, start) + added + text.slice(end), code)
    .slice(1, -1);
}

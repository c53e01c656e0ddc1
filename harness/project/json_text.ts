// JSON as people type it.

import { evaluate, parse, type ValueNode } from "@humanwhocodes/momoa";
import { InputError, messageOf, quote } from "../basics/errors.ts";
import { isObject } from "../basics/schema.ts";

/** Reads JSON as people type it, with comments and trailing commas. */
export function parseTypedJson(text: string, name: string): unknown {
  if (/^(<{7}|>{7})/m.test(text)) {
    throw new InputError(name, "it holds a merge conflict", "Resolve it in an editor.");
  }
  return strictValueOf(text) ?? typedValueOf(text, name);
}

/** Nothing unless it is strict JSON with no key twice. A syntax tree takes 100 times its text. */
function strictValueOf(text: string): unknown {
  const colonsOf = (json: string): number => json.replace(/"(?:[^"\\]|\\.)*"|[^":]+/g, "").length;
  try {
    const value = JSON.parse(text);
    return colonsOf(JSON.stringify(value)) === colonsOf(text) ? value : undefined;
  } catch {
    return undefined;
  }
}

function typedValueOf(text: string, name: string): unknown {
  try {
    const { body } = parse(text, { mode: "jsonc", allowTrailingCommas: true });
    return valueOf(body, name);
  } catch (error) {
    if (error instanceof InputError) throw error;
    const { line, column } = error as { line?: number; column?: number };
    throw new InputError(
      line === undefined ? name : `${name}, line ${line}, column ${column}`,
      `it is not JSON: ${messageOf(error).replace(/\.? \(\d+:\d+\)$/, "")}`,
      'Check the commas and brackets, use straight "double quotes", and write \\ as \\\\.',
    );
  }
}

function valueOf(node: ValueNode, name: string): unknown {
  if (node.type === "Array") return node.elements.map(({ value }) => valueOf(value, name));
  if (node.type !== "Object") return evaluate(node);
  const entries = new Map<string, unknown>();
  for (const member of node.members) {
    const key = member.name.type === "String" ? member.name.value : member.name.name;
    // The later of two would win in silence, and could take a budget with it.
    if (entries.has(key)) {
      const place = `${name}, line ${member.loc.start.line}`;
      throw new InputError(place, `${quote(key)} is given twice`, "Merge the two, or delete one.");
    }
    entries.set(key, valueOf(member.value, name));
  }
  return Object.fromEntries(entries);
}

/** JSON as a person would lay a case out: a line for each field, input, mask and budget. */
export function formatTypedJson(fields: Readonly<Record<string, unknown>>): string {
  const lines = entriesOf(fields).map(([key, value]) => {
    const parts = partsOf(value);
    const holdsObjects = parts.length > 0 && Object.values(value as object).every(isObject);
    const [open, close] = Array.isArray(value) ? "[]" : "{}";
    const text = holdsObjects ? `${open}\n    ${parts.join(",\n    ")}\n  ${close}` : inline(value);
    return `  ${JSON.stringify(key)}: ${text}`;
  });
  return `{\n${lines.join(",\n")}\n}\n`;
}

function entriesOf(object: object): [string, unknown][] {
  return Object.entries(object).filter(([, value]) => value !== undefined);
}

function partsOf(value: unknown): string[] {
  if (Array.isArray(value)) return value.map(inline);
  if (!isObject(value)) return [];
  return entriesOf(value).map(([key, item]) => `${JSON.stringify(key)}: ${inline(item)}`);
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${partsOf(value).join(", ")}]`;
  return isObject(value) ? `{ ${partsOf(value).join(", ")} }` : JSON.stringify(value);
}

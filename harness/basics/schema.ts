// The parts that the schemas of typed files are made of, and their messages.

import * as v from "valibot";
import { InputError, quote } from "./errors.ts";
import type { Rect } from "./rect.ts";
import { suggest } from "./suggest.ts";
import { parseDuration, parseFrequency } from "./units.ts";

export type Schema<T> = v.GenericSchema<unknown, T>;

export const MAX_COORDINATE = 0xffff;

export function isObject(input: unknown): input is Record<string, unknown> {
  return typeof input === "object" && input !== null && !Array.isArray(input);
}

/** An object whose keys the user chooses. `v.record` would pass over one called `constructor`. */
export function named<T>(
  item: v.GenericSchema<unknown, T>,
  remedy: string,
): v.GenericSchema<unknown, Record<string, T>> {
  return v.pipe(
    v.custom<Record<string, unknown>>(isObject, remedy),
    v.transform((input) => new Map(Object.entries(input))),
    v.map(v.string(), item),
    v.transform((entries) => Object.fromEntries(entries)),
  );
}

/** An object with just these fields. Any other is refused, with the likely one suggested. */
export function fields<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.GenericSchema<unknown, v.InferOutput<v.StrictObjectSchema<Entries, undefined>>> {
  const names = Object.keys(entries);
  const unknownField = (input: object): string | undefined =>
    Object.keys(input).find((key) => !names.includes(key));
  return v.pipe(
    v.custom<Record<string, unknown>>(isObject, `Use an object with ${names.join(", ")}.`),
    // Ahead of the fields themselves, or a misspelt field would be reported as a missing one.
    v.rawCheck(({ dataset, addIssue }) => {
      const input = dataset.value as Record<string, unknown>;
      const key = dataset.typed ? unknownField(input) : undefined;
      if (key === undefined) return;
      const path: [v.ObjectPathItem] = [{ type: "object", origin: "key", input, key, value: key }];
      addIssue({ message: suggest(key, names), path });
    }),
    v.strictObject(entries, "Add it.") as v.GenericSchema<Record<string, unknown>>,
  ) as never;
}

/** An object that is of the kind whose name it has as a field. That name is added as `kind`. */
export function tagged<T>(kinds: Readonly<Record<string, v.ObjectEntries>>): Schema<T> {
  const names = Object.keys(kinds);
  const ofNoKind = v.pipe(
    fields(
      Object.fromEntries(
        Object.values(kinds).flatMap(Object.keys).map((key) => [key, v.optional(v.any())]),
      ),
    ),
    v.check(() => false, `Give it one of ${names.join(", ")}.`),
  );
  return v.lazy((input) => {
    const kind = names.find((name) => name in Object(input));
    return kind ? v.pipe(fields(kinds[kind]), v.transform((own) => ({ kind, ...own }))) : ofNoKind;
  }) as Schema<T>;
}

export function wholeNumber(min: number, max: number): v.GenericSchema<unknown, number> {
  const remedy = `Use a whole number from ${min} to ${max}.`;
  return v.pipe(
    v.number(remedy),
    v.integer(remedy),
    v.minValue(min, remedy),
    v.maxValue(max, remedy),
  );
}

/** One of `names`, in any letter case. */
export function oneOf<const Name extends string>(
  names: readonly Name[],
): v.GenericSchema<unknown, Name> {
  const find = (text: string): Name | undefined =>
    names.find((name) => name.toLowerCase() === text.trim().toLowerCase());
  const remedy = (issue: v.BaseIssue<unknown>): string => suggest(String(issue.input), names);
  return parsed(find, remedy);
}

/** Text that `parse` can read. */
export function parsed<T>(
  parse: (text: string) => T | undefined,
  remedy: v.ErrorMessage<v.BaseIssue<unknown>>,
): v.GenericSchema<unknown, T> {
  return v.pipe(
    v.string(remedy),
    v.check((text) => parse(text) !== undefined, remedy),
    v.transform((text) => parse(text)!),
  );
}

export const text: v.GenericSchema<unknown, string> = v.string("Use text in double quotes.");
export const flag: v.GenericSchema<unknown, boolean> = v.boolean("Use true or false.");

/** Gives nanoseconds. */
export const duration: v.GenericSchema<unknown, number> = parsed(
  (typed) => parseDuration(typed) || undefined,
  'Use a time above zero with its unit, such as "90ms" or "1.5s".',
);

/** Gives hertz. */
export const frequency: v.GenericSchema<unknown, number> = parsed(
  (typed) => parseFrequency(typed) || undefined,
  'Use a frequency with its unit, such as "8MHz".',
);

export function pair(min: number, max: number): v.GenericSchema<unknown, [number, number]> {
  const number = wholeNumber(min, max);
  return v.pipe(
    v.strictTuple([number, number], "Use two numbers in square brackets."),
    v.transform(compact),
  );
}

export const rectSchema: Schema<Rect> = fields({
  x: wholeNumber(0, MAX_COORDINATE),
  y: wholeNumber(0, MAX_COORDINATE),
  width: wholeNumber(1, MAX_COORDINATE),
  height: wholeNumber(1, MAX_COORDINATE),
});

export function list<T>(item: v.GenericSchema<unknown, T>): v.GenericSchema<unknown, T[]> {
  return v.pipe(v.array(item, "Use a list in square brackets."), v.transform(compact));
}

/** Valibot builds an array by pushing, which leaves room for 17 items in each of a long script's. */
function compact<T extends unknown[]>(items: T): T {
  return items.slice() as T;
}

/** Checks `value`, or throws an error that gives the path of the first field at fault. */
export function validate<T>(schema: v.GenericSchema<unknown, T>, value: unknown, place: string): T {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = (issue.path ?? []).map(({ key }) =>
    typeof key === "number" ? `[${key}]` : `.${key}`
  );
  const where = path.length > 0 ? `${place}, ${path.join("").replace(/^\./, "")}` : place;
  throw new InputError(where, causeOf(issue), issue.message);
}

function causeOf(issue: v.BaseIssue<unknown>): string {
  if (issue.input === undefined) return "it is missing";
  if (issue.type === "raw_check") return "there is no such field";
  const { input } = issue;
  if (typeof input === "object" && input !== null) return "it has the wrong form";
  if (issue.type === "number" && /^\s*-?\d+\s*$/.test(`${input}`)) {
    return `${quote(`${input}`)} is in quotes, and so is text`;
  }
  return `${typeof input === "string" ? quote(input) : input} will not do`;
}

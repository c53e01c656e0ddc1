// A display with every question answered, from what the user stated.

import { InputError, quote } from "../basics/errors.ts";
import type { Rect } from "../basics/rect.ts";
import { suggest } from "../basics/suggest.ts";
import type { DisplaySpec } from "../bus/display_spec.ts";
import { type Controller, CONTROLLERS, ILI9488, type Wiring } from "./controllers.ts";
import { type Module, MODULES } from "./modules.ts";

/** What is left in doubt about a display that was recognised from its traffic. */
export interface Recognition {
  /** Its init sequence settled the controller. */
  readonly byInit: boolean;
  /** Its drawing spans the screen. */
  readonly byDrawing: boolean;
  /** The controllers that fit the traffic as well, but for its depth. */
  readonly alternatives: readonly Controller[];
  /** The known module of the same size, whose offset or wiring may differ. */
  readonly usual?: Display;
}

/** A display with every question answered. */
export interface Display {
  /** What the user stated, with the controller filled in. It resolves to this display again. */
  readonly spec: DisplaySpec;
  readonly controller: Controller;
  /** Of memory. */
  readonly columns: number;
  readonly rows: number;
  /** Of the glass. */
  readonly width: number;
  readonly height: number;
  readonly firstColumn: number;
  readonly firstRow: number;
  readonly mirrored: boolean;
  readonly bgr: boolean;
  readonly inverted: boolean;
  readonly round: boolean;
  readonly wraps: boolean;
  /** The user gave the glass's size. Otherwise the whole memory stands in for the glass. */
  readonly sizeIsStated: boolean;
  /** It shows only part of memory. */
  readonly glassIsSmaller: boolean;
  /** No size was stated, and some of this controller's modules show only part of memory. */
  readonly glassMayBeSmaller: boolean;
  /** Given where nobody named the controller. */
  readonly recognition?: Recognition;
}

/** Lays `override` over `base`. Naming another controller or module starts afresh. */
export function mergeDisplays(base: DisplaySpec = {}, override: DisplaySpec = {}): DisplaySpec {
  const stated = withoutUndefined(override);
  const differs = (key: "controller" | "module"): boolean =>
    key in stated && stated[key]!.toLowerCase() !== base[key]?.toLowerCase();
  return differs("controller") || differs("module") ? stated : { ...base, ...stated };
}

/** Looks the names up and fills in the rest. `place` says where the user stated them. */
export function resolveDisplay(stated: DisplaySpec, place = "the display"): Display {
  const module = findModule(stated.module, place);
  const controller = findController(stated.controller ?? module?.controller, place);
  if (module && !module.controller.startsWith(controller.name)) {
    throw new InputError(
      place,
      `module ${stated.module} has an ${module.controller}, not an ${controller.name}`,
      "Give the module alone.",
    );
  }
  return assemble(module ? findController(module.controller, place) : controller, module, {
    ...withoutUndefined(stated),
    controller: controller.name,
  }, place);
}

/** The same display around a controller that behaves otherwise. */
export function withController({ spec }: Display, controller: Controller): Display {
  return assemble(controller, findModule(spec.module, "the display"), spec, "the display");
}

/** The part of memory that the screen shows. */
export function visibleArea({ firstColumn, firstRow, width, height }: Display): Rect {
  return { x: firstColumn, y: firstRow, width, height };
}

/** Some drivers leave the window open far past the screen for every write. That does not count. */
export function isWholeScreen(display: Display, columns: number, pages: number): boolean {
  return columns > 0 && columns * pages >= display.width * display.height &&
    Math.max(columns, pages) <= Math.max(display.columns, display.rows) + 1;
}

export function memoryArea({ columns, rows }: Display): Rect {
  return { x: 0, y: 0, width: columns, height: rows };
}

export function wiringOf({ mirrored, bgr, inverted }: Display): Wiring {
  return { mirrored, colourOrder: bgr ? "bgr" : "rgb", inverted };
}

function assemble(
  controller: Controller,
  module: Module | undefined,
  spec: DisplaySpec,
  place: string,
): Display {
  const all = { ...controller.wiring, overrun: controller.overrun, ...module, ...spec };
  const [columns, rows] = all.memory ?? [controller.columns, controller.rows];
  const [firstColumn, firstRow] = all.offset ?? [0, 0];
  const [width, height] = all.size ?? [columns - firstColumn, rows - firstRow];
  if (width < 1 || height < 1 || firstColumn + width > columns || firstRow + height > rows) {
    throw new InputError(
      place,
      `a ${width}x${height} screen at ${firstColumn},${firstRow} does not fit in the ` +
        `${controller.name}'s ${columns}x${rows} memory`,
      "Give the size and offset as in rotation 0, with the width first.",
    );
  }
  const sizeIsStated = module !== undefined || spec.size !== undefined;
  return {
    spec,
    controller,
    columns,
    rows,
    width,
    height,
    firstColumn,
    firstRow,
    mirrored: all.mirrored,
    bgr: all.colourOrder === "bgr",
    inverted: all.inverted,
    round: all.round ?? false,
    wraps: all.overrun === "wrap",
    sizeIsStated,
    glassIsSmaller: width < columns || height < rows,
    glassMayBeSmaller: !sizeIsStated &&
      MODULES.values().some((one) => one.controller === controller.name && one.size),
  };
}

function findController(name: string | undefined, place: string): Controller {
  if (name === undefined) return ILI9488;
  const found = CONTROLLERS.find((controller) => controller.name === name.toLowerCase());
  if (found) return found;
  const names = CONTROLLERS.map((controller) => controller.name);
  throw new InputError(place, `there is no controller ${quote(name)}`, suggest(name, names));
}

function findModule(name: string | undefined, place: string): Module | undefined {
  const found = MODULES.get(name?.toLowerCase() ?? "");
  if (found || name === undefined) return found;
  const remedy = suggest(name, [...MODULES.keys()]);
  throw new InputError(place, `there is no module ${quote(name)}`, remedy);
}

function withoutUndefined(spec: DisplaySpec): DisplaySpec {
  return Object.fromEntries(Object.entries(spec).filter(([, value]) => value !== undefined));
}

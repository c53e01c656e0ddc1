import type { Program } from "../program.ts";
import { asteroids } from "./asteroids/mod.ts";

/** Every built-in program. */
export const PROGRAMS: readonly Program[] = [asteroids];

import type { Rect } from "../bus/recording.ts";
import { clamp, type Size } from "./hooks.ts";

const MOST_ZOOM = 64;
const ZOOM_STEPS = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, MOST_ZOOM];
const MARGIN_PX = 10;

/** The point of the picture that is in the middle of a pane, and how large its pixels are. */
export interface Camera {
  readonly zoom: number;
  readonly x: number;
  readonly y: number;
}

/** Shows the whole of `rect`. */
export function framing({ x, y, width, height }: Rect, pane: Size): Camera {
  const room = (side: number): number => Math.max(1, side - 2 * MARGIN_PX);
  const zoom = Math.min(room(pane.width) / width, room(pane.height) / height, MOST_ZOOM);
  return { zoom, x: x + width / 2, y: y + height / 2 };
}

/** The next step in or out, or nothing where that would be smaller than `fitted`. */
export function nextZoom(zoom: number, direction: number, fitted: number): number | undefined {
  if (direction > 0) return ZOOM_STEPS.find((step) => step > zoom * 1.05) ?? MOST_ZOOM;
  return ZOOM_STEPS.findLast((step) => step < zoom && step > Math.min(fitted, 1) - 0.01);
}

/** Zooms so that the picture's point `x`,`y` stays where it is on the screen. */
export function zoomedAbout(camera: Camera, zoom: number, x: number, y: number): Camera {
  const ratio = camera.zoom / zoom;
  return { zoom, x: x + (camera.x - x) * ratio, y: y + (camera.y - y) * ratio };
}

/** Keeps the picture in the pane, and in its middle along a side that fits. */
export function confined({ zoom, x, y }: Camera, picture: Size, pane: Size): Camera {
  const along = (at: number, side: number, paneSide: number): number => {
    const half = Math.min(side / 2, (paneSide / 2 - MARGIN_PX) / zoom);
    return clamp(at, half, side - half);
  };
  return {
    zoom,
    x: along(x, picture.width, pane.width),
    y: along(y, picture.height, pane.height),
  };
}

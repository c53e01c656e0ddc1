// The language lets Math.atan, sin and cos differ between machines. These use only operations
// whose results IEEE 754 fixes, so every machine draws the same pixels.

const QUARTER_TURN = Math.PI / 2;
const TURN = 2 * Math.PI;
/** Enough for a double, on the ranges that the arguments are reduced to. */
const SERIES_TERMS = 16;

/** The arctangent in radians. An infinite slope is a quarter turn, and NaN stays NaN. */
export function atan(slope: number): number {
  if (slope > 1) return QUARTER_TURN - atan(1 / slope);
  if (slope < -1) return -QUARTER_TURN - atan(1 / slope);
  const small = halveAngle(halveAngle(slope));
  let sum = 0;
  for (let term = SERIES_TERMS - 1; term >= 0; term--) {
    sum = 1 / (2 * term + 1) - small * small * sum;
  }
  return 4 * small * sum;
}

export function sin(radians: number): number {
  const angle = withinHalfTurn(radians);
  return angle * taylorSeries(angle, 1);
}

export function cos(radians: number): number {
  return taylorSeries(withinHalfTurn(radians), 0);
}

/** The slope at half the angle. */
function halveAngle(slope: number): number {
  return slope / (1 + Math.sqrt(1 + slope * slope));
}

function withinHalfTurn(radians: number): number {
  return radians - TURN * Math.round(radians / TURN);
}

/** The cosine when `firstPower` is 0, and the sine over the angle when it is 1. */
function taylorSeries(angle: number, firstPower: number): number {
  let sum = 1;
  for (let power = firstPower + 2 * SERIES_TERMS; power > firstPower; power -= 2) {
    sum = 1 - sum * angle * angle / (power * (power - 1));
  }
  return sum;
}

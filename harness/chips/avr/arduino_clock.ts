// Tells which clock a sketch was built for. Arduino's core shows it as it sets the chip up.

/** The registers of its `init` that say so: Timer0 runs `millis`, and Timer1 is ready for PWM. */
const INIT = {
  TCCR0A: [0x44, 0x03],
  TCCR0B: [0x45, 0x03],
  TIMSK0: [0x6e, 0x01],
  TCCR1A: [0x80, 0x01],
};
/** It divides the clock down to this for the ADC. */
const ADC_HZ = 125e3;
/** ADCSRA's divider for 1 MHz, the slowest that it tells apart. */
const SMALLEST_DIVIDER = 8;

/** `data` is as the ADC is first switched on. A clock between powers of two is rounded down. */
export function arduinoClockHz(data: Uint8Array, adcDivider: number): number | undefined {
  const isArduino = Object.values(INIT).every(([address, value]) => data[address] === value);
  return isArduino && adcDivider >= SMALLEST_DIVIDER ? ADC_HZ * adcDivider : undefined;
}

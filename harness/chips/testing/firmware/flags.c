// Sends the result and SREG of each AVR instruction that sets flags, for edge and random operands.

#include "board.h"

static const uint8_t EDGES[] = {0, 1, 0x0f, 0x10, 0x7f, 0x80, 0xff};

// Its operands are r18 and r19, or the pair r24 and r25. A product is in r0 and r1.
#define TRY(instruction) \
  do { \
    uint8_t low, high, status = flags; \
    asm volatile("mov r18, %3\n mov r19, %4\n movw r24, r18\n movw r0, r18\n" \
                 "out __SREG__, %2\n" instruction "\n in %2, __SREG__\n" \
                 "eor r24, r18\n eor r24, r0\n eor r25, r1\n clr r1\n mov %0, r24\n mov %1, r25" \
                 : "=r"(low), "=r"(high), "+r"(status) : "r"(a), "r"(b) : "r18", "r19", "r24", "r25"); \
    send(low), send(high), send(status); \
  } while (0)

static KEPT void try_all(uint8_t a, uint8_t b, uint8_t flags) {
  TRY("add r18, r19"); TRY("adc r18, r19"); TRY("sub r18, r19"); TRY("sbc r18, r19");
  TRY("cp r18, r19"); TRY("cpc r18, r19"); TRY("and r18, r19"); TRY("or r18, r19");
  TRY("eor r18, r19"); TRY("subi r18, 0x18"); TRY("sbci r18, 0xff"); TRY("cpi r18, 0x80");
  TRY("andi r18, 0x8f"); TRY("ori r18, 0x10"); TRY("com r18"); TRY("neg r18"); TRY("inc r18");
  TRY("dec r18"); TRY("asr r18"); TRY("lsr r18"); TRY("ror r18"); TRY("adiw r24, 1");
  TRY("sbiw r24, 17"); TRY("mul r18, r19"); TRY("muls r18, r19"); TRY("mulsu r18, r19");
  TRY("fmul r18, r19"); TRY("fmuls r18, r19"); TRY("fmulsu r18, r19");
}

int main(void) {
  start();
  for (uint8_t a = 0; a < sizeof EDGES; a++) {
    for (uint8_t b = 0; b < sizeof EDGES; b++) {
      try_all(EDGES[a], EDGES[b], 0), try_all(EDGES[a], EDGES[b], 0x3f);
    }
  }
  for (uint32_t seed = 1;; seed = seed * 1664525 + 1013904223) {
    try_all(seed >> 24, seed >> 16, seed >> 8 & 0x3f);
  }
}

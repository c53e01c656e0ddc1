/* spiglass.h: lets firmware that is built for a PC print its display traffic as a text log.
 *
 * Include it wherever you like. In exactly one file, define SPIGLASS_IMPLEMENTATION first.
 * C99 or C++11, with nothing but the standard library. docs/firmware.md is the manual. */

#ifndef SPIGLASS_H
#define SPIGLASS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { SPIGLASS_X, SPIGLASS_Y };
enum { SPIGLASS_A, SPIGLASS_B, SPIGLASS_C, SPIGLASS_D };

/* The SPI clock, and what the CPU spends on each byte beside its 8 bits. At first 8 MHz and 0. */
void spiglass_clock(uint32_t hz, uint32_t byte_gap_ns);
/* Sends bytes. While CS is high they are another device's, and only take time. */
void spiglass_byte(uint8_t byte);
void spiglass_bytes(const void *bytes, size_t count);
/* The levels of the display's pins. At first D/C and reset are high and CS is low. */
void spiglass_dc(int level);
void spiglass_cs(int level);
void spiglass_reset(int level);

/* Lets modelled time pass, for a delay or for the CPU's work. No real time does. */
void spiglass_wait_ns(uint64_t ns);
#define spiglass_wait_us(us) spiglass_wait_ns((uint64_t)((us) * 1e3))
#define spiglass_wait_ms(ms) spiglass_wait_ns((uint64_t)((ms) * 1e6))
/* The modelled time. Reading it, or a control, takes 1 us, so that polling lets time pass. */
uint64_t spiglass_now_ns(void);

/* Starts a tone. 0 is silence. */
void spiglass_tone(double hz);
/* Ends a frame. The label may be NULL. */
void spiglass_frame(const char *label);

/* The case's inputs: an axis from 0 to 1023, and whether a button is down. */
int spiglass_stick(int axis);
int spiglass_pressed(int button);
/* Begins the next tick, or ends the program after the case's last. Until it is first called,
 * tick 0 begins at the first reading of a control, and the next when one is read again. */
void spiglass_tick(void);

/* The case's seed, or 1. */
uint32_t spiglass_seed(void);
/* XC8's rand, which starts as after srand(spiglass_seed()). */
int spiglass_rand(void);
void spiglass_srand(unsigned seed);

#ifdef __cplusplus
}
#endif

/* Define SPIGLASS_XC8_RAND as 99 or 90, for every file, to get that XC8 library's rand. */
#ifdef SPIGLASS_XC8_RAND
#if SPIGLASS_XC8_RAND != 99 && SPIGLASS_XC8_RAND != 90
#error "Define SPIGLASS_XC8_RAND as 99 or 90."
#endif
#include <stdlib.h>
#undef RAND_MAX
#define RAND_MAX 32767
#define rand spiglass_rand
#define srand spiglass_srand
#endif
#endif

#if defined(SPIGLASS_IMPLEMENTATION) && !defined(SPIGLASS_IMPLEMENTED)
#define SPIGLASS_IMPLEMENTED

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SG_LINE_BYTES = 24, SG_LONGEST_PATTERN = 4, SG_POLL_NS = 1000 };
/* A fill or a wait that never ends must still show in the log. */
#define SG_LONGEST_REPEAT (3u << 18)
#define SG_LONGEST_WAIT_NS 1e9

static struct {
  int started, unbuffered, is_command, is_deselected, is_in_reset, has_opcode;
  uint32_t hz, gap_ns, seed, rand_state, controls_read;
  double byte_ns, now_ns, unprinted_wait_ns;
  /* The line being gathered: `length` bytes, which repeat the first `period` if that is not 0. */
  uint8_t line[SG_LINE_BYTES], opcode;
  uint32_t length, period, phase;
  long ticks_begun, ticks_wanted;
  int has_own_ticks, has_paused_in_tick, has_sent_since_pause, ends_at_pause;
  FILE *inputs;
  struct { long tick; int stick[2], buttons; } input, next_input;
} sg;

static void sg_fail(const char *message) {
  fprintf(stderr, "spiglass.h: %s\n", message);
  _Exit(2);
}

static void sg_print_bytes(const uint8_t *bytes, uint32_t count, uint32_t repeats) {
  static const char digits[] = "0123456789ABCDEF";
  char text[3 * SG_LINE_BYTES + 64], *at = text;
  int index = sg.has_opcode ? -1 : 0;
  double ns = (count * repeats + (uint32_t)sg.has_opcode) * sg.byte_ns;
  memcpy(at, sg.has_opcode ? "cmd " : "data", 4);
  for (at += 4 + index; index < (int)count; index++) {
    uint8_t byte = index < 0 ? sg.opcode : bytes[index];
    *at++ = ' ';
    *at++ = digits[byte >> 4];
    *at++ = digits[byte & 15];
  }
  if (repeats > 1) at += snprintf(at, 16, " x%lu", (unsigned long)repeats);
  if (sg.gap_ns > 0) at += snprintf(at, 32, " in %lluns", (unsigned long long)(ns + 0.5));
  *at++ = '\n';
  fwrite(text, 1, (size_t)(at - text), stdout);
  sg.has_opcode = 0;
}

/* Prints the whole repeats of a pattern. What there is of the next stays in the line. */
static void sg_end_repeat(void) {
  if (sg.has_opcode) sg_print_bytes(sg.line, 0, 1);
  sg_print_bytes(sg.line, sg.period, sg.length / sg.period);
  sg.length = sg.phase;
  sg.period = sg.phase = 0;
}

static void sg_end_line(void) {
  if (sg.period > 0) sg_end_repeat();
  if (sg.length > 0 || sg.has_opcode) sg_print_bytes(sg.line, sg.length, 1);
  sg.length = 0;
}

static void sg_catch_up(void) {
  sg_end_line();
  if (sg.unprinted_wait_ns > 0) fprintf(stdout, "wait %.0fns\n", sg.unprinted_wait_ns);
  sg.unprinted_wait_ns = 0;
}

static void sg_flush(void) {
  sg_catch_up();
  if (fflush(stdout) != 0) sg_fail("the log cannot be written");
}

static void sg_read_input(void) {
  int *stick = sg.next_input.stick, *down = &sg.next_input.buttons;
  long *tick = &sg.next_input.tick;
  if (!sg.inputs || fscanf(sg.inputs, "%ld%d%d%d", tick, stick, stick + 1, down) != 4) *tick = -1;
}

static const char *sg_setting(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

static void sg_start(void) {
  const char *seed = sg_setting("SPIGLASS_SEED"), *ticks = sg_setting("SPIGLASS_TICKS");
  const char *inputs = sg_setting("SPIGLASS_INPUTS");
  sg.started = 1;
  sg.unbuffered = sg_setting("SPIGLASS_UNBUFFERED") != NULL;
  sg.ticks_wanted = ticks ? strtol(ticks, NULL, 10) : -1;
  sg.seed = seed ? (uint32_t)strtoul(seed, NULL, 10) : 1;
  spiglass_srand(sg.seed);
  sg.input.stick[SPIGLASS_X] = sg.input.stick[SPIGLASS_Y] = 512;
  if (inputs && !(sg.inputs = fopen(inputs, "r"))) sg_fail("SPIGLASS_INPUTS cannot be opened");
  sg_read_input();
  atexit(sg_flush);
}

static void sg_ready(void) { if (!sg.started) sg_start(); }

/* A clock comes first, or the log would be taken to have no times. */
static void sg_begin_line(void) {
  if (sg.hz == 0) spiglass_clock(8000000, 0);
  sg_catch_up();
}

void spiglass_clock(uint32_t hz, uint32_t byte_gap_ns) {
  sg_ready();
  if (hz == 0) sg_fail("the SPI clock cannot be 0 Hz");
  if (hz == sg.hz && byte_gap_ns == sg.gap_ns) return;
  sg_catch_up();
  if (hz != sg.hz) fprintf(stdout, "clock %luHz\n", (unsigned long)hz);
  sg.hz = hz;
  sg.gap_ns = byte_gap_ns;
  sg.byte_ns = 8e9 / hz + byte_gap_ns;
}

static void sg_pass(double ns) {
  sg.now_ns += ns;
  sg.unprinted_wait_ns += ns;
  if (sg.unprinted_wait_ns >= SG_LONGEST_WAIT_NS) sg_flush();
}

static void sg_add_command(uint8_t opcode) {
  sg_end_line();
  sg.has_opcode = 1;
  sg.opcode = opcode;
}

static void sg_add_data(uint8_t byte) {
  if (sg.period > 0) {
    if (byte == sg.line[sg.phase]) {
      if (++sg.phase == sg.period) sg.phase = 0;
      if (++sg.length == SG_LONGEST_REPEAT) sg_flush();
      return;
    }
    sg_end_repeat();
  }
  sg.line[sg.length++] = byte;
  if (sg.length < SG_LINE_BYTES) return;
  for (uint32_t period = 1; period <= SG_LONGEST_PATTERN && sg.period == 0; period++) {
    if (memcmp(sg.line, sg.line + period, SG_LINE_BYTES - period) == 0) sg.period = period;
  }
  if (sg.period == 0) sg_end_line();
}

void spiglass_bytes(const void *bytes, size_t count) {
  const uint8_t *at = (const uint8_t *)bytes;
  if (sg.hz == 0) sg_begin_line();
  if (sg.is_deselected) {
    sg_pass((double)count * sg.byte_ns);
    return;
  }
  if (sg.unprinted_wait_ns > 0) sg_catch_up();
  sg.now_ns += (double)count * sg.byte_ns;
  sg.has_sent_since_pause = 1;
  for (; count > 0; count--, at++) {
    if (sg.is_command) sg_add_command(*at);
    else sg_add_data(*at);
  }
  if (sg.unbuffered) sg_flush();
}

void spiglass_byte(uint8_t byte) { spiglass_bytes(&byte, 1); }
void spiglass_dc(int level) { sg.is_command = !level; }
void spiglass_cs(int level) { sg.is_deselected = level != 0; }

void spiglass_reset(int level) {
  if (sg.is_in_reset == !level) return;
  sg.is_in_reset = !level;
  sg_begin_line();
  fputs(level ? "reset high\n" : "reset low\n", stdout);
  sg_flush();
}

/* A frame mark or a long delay, where a picture is whole. */
static void sg_pause(void) {
  if (sg.ends_at_pause) exit(0);
  sg.has_paused_in_tick = 1;
  sg.has_sent_since_pause = 0;
}

void spiglass_wait_ns(uint64_t ns) {
  sg_ready();
  sg_pass((double)ns);
  if (ns < 1000000) return;
  /* A picture that was left to be seen must reach the log, whatever the firmware does next. */
  if (sg.has_sent_since_pause || sg.unbuffered) sg_flush();
  sg_pause();
}

uint64_t spiglass_now_ns(void) {
  spiglass_wait_ns(SG_POLL_NS);
  return (uint64_t)sg.now_ns;
}

void spiglass_tone(double hz) {
  sg_begin_line();
  fprintf(stdout, "tone %.3fHz\n", hz);
  sg_flush();
}

void spiglass_frame(const char *label) {
  const unsigned char *at = (const unsigned char *)(label ? label : "frame");
  sg_begin_line();
  fputs("frame \"", stdout);
  for (; *at; at++) fprintf(stdout, *at < ' ' || strchr("\"#\\", *at) ? "\\u%04X" : "%c", *at);
  fputs("\"\n", stdout);
  sg_flush();
  sg_pause();
}

static void sg_begin_tick(void) {
  long tick = sg.ticks_begun++;
  int is_in_mid_picture = sg.has_paused_in_tick && sg.has_sent_since_pause;
  sg.controls_read = sg.has_paused_in_tick = 0;
  if (sg.ticks_wanted >= 0 && tick >= sg.ticks_wanted) {
    /* A loop that erases before it reads must not be stopped with its picture half drawn. */
    if (sg.has_own_ticks || sg.ends_at_pause || !is_in_mid_picture) exit(0);
    sg.ends_at_pause = 1;
    return;
  }
  for (; sg.next_input.tick == tick; sg_read_input()) sg.input = sg.next_input;
  if (sg.ticks_wanted < 0) return;
  sg_begin_line();
  fprintf(stdout, "# tick %ld\n", tick);
  sg_flush();
}

void spiglass_tick(void) {
  sg_ready();
  sg.has_own_ticks = 1;
  sg_begin_tick();
}

static void sg_poll(unsigned control) {
  sg_ready();
  if (!sg.has_own_ticks && (sg.ticks_begun == 0 || (sg.controls_read & control))) sg_begin_tick();
  sg.controls_read |= control;
  sg_pass(SG_POLL_NS);
}

int spiglass_stick(int axis) {
  if (axis != SPIGLASS_X && axis != SPIGLASS_Y) sg_fail("there is no such axis");
  sg_poll(16u << axis);
  return sg.input.stick[axis];
}

int spiglass_pressed(int button) {
  if (button < SPIGLASS_A || button > SPIGLASS_D) sg_fail("there is no such button");
  sg_poll(1u << button);
  return sg.input.buttons >> button & 1;
}

uint32_t spiglass_seed(void) {
  sg_ready();
  return sg.seed;
}

#if defined(SPIGLASS_XC8_RAND) && SPIGLASS_XC8_RAND == 90
enum { SG_MULTIPLIER = 1103515245, SG_INCREMENT = 12345, SG_SHIFT = 16, SG_SEED_LESS = 0 };
#else
enum { SG_MULTIPLIER = 1284865837, SG_INCREMENT = 1, SG_SHIFT = 17, SG_SEED_LESS = 1 };
#endif

void spiglass_srand(unsigned seed) {
  sg_ready();
  sg.rand_state = (seed & 0xFFFFu) - SG_SEED_LESS;
}

int spiglass_rand(void) {
  sg_ready();
  sg.rand_state = sg.rand_state * SG_MULTIPLIER + SG_INCREMENT;
  return (int)(sg.rand_state >> SG_SHIFT & 0x7FFF);
}

#endif

import assert from "assert";
import { gccTest, logOfCase, projectOn, serialLines } from "../testing/firmware.ts";
import { TestProject } from "../testing/project.ts";

/** Just what port.c calls. Each turn it flushes two pixels apart, and prints any change of input. */
const LVGL = `#include <stdint.h>
#include "spiglass.h"
#define LVGL_VERSION_MAJOR 9
enum { LV_DEF_REFR_PERIOD = 30, LV_INDEV_STATE_RELEASED = 0, LV_INDEV_STATE_PRESSED };
typedef enum { LV_INDEV_TYPE_POINTER, LV_INDEV_TYPE_ENCODER } lv_indev_type_t;
typedef int lv_display_t;
typedef struct { int x1, y1, x2, y2; } lv_area_t;
typedef struct { int state, enc_diff; struct { int x, y; } point; } lv_indev_data_t;
typedef struct lv_indev_t lv_indev_t;
typedef void (*lv_indev_read_cb_t)(lv_indev_t *, lv_indev_data_t *);
struct lv_indev_t { lv_indev_read_cb_t read; lv_indev_data_t last; };
static lv_indev_t inputs[2];
static int input_count, is_last, now_ms;
static void (*flush_cb)(lv_display_t *, const lv_area_t *, uint8_t *);
${
  "init display_flush_ready display_set_color_format display_set_buffers delay_set_cb indev_set_type group_set_default"
    .split(" ").map((name) => `#define lv_${name}(...)`).join("\n")
}
#define lv_display_create(...) 0
#define lv_indev_set_group(input, group) input
#define lv_indev_create() &inputs[input_count++]
#define lv_indev_set_read_cb(input, callback) (input->read = callback)
#define lv_display_set_flush_cb(display, callback) (flush_cb = callback)
#define lv_display_flush_is_last(display) is_last
#define lv_area_get_size(area) 1
#define lv_tick_inc(ms) (now_ms += ms)
static void lv_timer_handler(void) {
  for (int n = 0; n < 2; n++) {
    lv_indev_data_t data = {0};
    inputs[n].read(&inputs[n], &data);
    if (data.state != inputs[n].last.state || data.enc_diff) {
      spiglass_printf("%d: %d %d %d,%d\\n", n, data.state, data.enc_diff, data.point.x, data.point.y);
    }
    inputs[n].last = data;
  }
  for (is_last = 0; is_last < 2; is_last++) {
    flush_cb(0, &(lv_area_t){is_last, 0, is_last, 0}, (uint8_t *)&(uint16_t){now_ms});
    spiglass_wait_ms(now_ms == 60 ? 500 : 0);
  }
}`;

gccTest(
  "the glue marks each refresh, keeps LVGL's clock to turns, and passes inputs on",
  async () => {
    using project = projectOn("lvgl", {
      "lib/lvgl.h": LVGL,
      "lib/src/core.c": "int core;",
      "ui.c": "void ui_init(void) {}",
    });
    const log = await logOfCase(project, "", {
      source: {
        build: ["make", "-f", "host/Makefile", "LVGL=lib", "OUTPUT=fw"],
        ticks: 30,
      },
      controls: { screen: { touch: true }, knob: { encoder: true }, enter: { button: true } },
      inputs: [{ tick: 3, tap: [7, 9] }, { tick: 12, turn: { knob: -1 } }, {
        tick: 22,
        press: "enter",
      }],
    });
    assert.deepEqual(serialLines(log), ["0: 1 0 7,9", "0: 0 0 7,9", "1: 0 -1 0,0", "1: 1 0 0,0"]);
    assert.equal(log.filter((line) => line.startsWith("frame")).length, 30);
    await project.run("convert fw.spi -o fw.bin");
    // The slow second turn has not moved the clock: 30 turns of 30 ms.
    assert.equal(project.readBytes("fw.bin").slice(-2).toHex(), "0384");
  },
);

gccTest("the glue's larger panel is recognised as an ST7796", async () => {
  using project = projectOn("lvgl", {
    "lib/lvgl.h": LVGL,
    "lib/src/core.c": "int core;",
    "ui.c": "void ui_init(void) {}",
  });
  const build = "make -f host/Makefile LVGL=lib OUTPUT=fw WIDTH=470 HEIGHT=320".split(" ");
  const controls = { screen: { touch: true }, knob: { encoder: true }, enter: { button: true } };
  project.write("traces/fw.json", { source: { command: ["./fw"], build, ticks: 3 }, controls });
  const { text } = await project.run("check fw");
  assert.match(text, /ST7796, 320x480, recognised/);
  assert.match(text, /0 errors, 0 warnings/);
});

Deno.test("init says where to put LVGL", async () => {
  using project = new TestProject();
  const { code, text } = await project.run("init --example lvgl");
  assert.equal(code, 2);
  assert.match(text, /no copy of LVGL.*lvgl\//);
});

/* LVGL 8 or 9 on the PC: its tick, a display, a touch screen, and an encoder with a button. */

#define SPIGLASS_TAKE_STDOUT
#define SPIGLASS_IMPLEMENTATION
#include "spiglass.h"

#include "lvgl.h"

/* The Makefile gives WIDTH, HEIGHT and START. */
void START(void);

enum { SPI_HZ = 40000000, BUFFER_ROWS = 40 };

/* The panel is the smaller of an ILI9341 and an ST7796 that the picture fits on. */
#define LONGER (WIDTH > HEIGHT ? WIDTH : HEIGHT)
#define SHORTER (WIDTH + HEIGHT - LONGER)
#if LONGER <= 320 && SHORTER <= 240
enum { PANEL_LONGER = 320, PANEL_SHORTER = 240 };
#elif LONGER <= 480 && SHORTER <= 320
enum { PANEL_LONGER = 480, PANEL_SHORTER = 320 };
#else
#error "WIDTH and HEIGHT must fit in 320 x 480, the largest SPI panel."
#endif

static void command(uint8_t opcode) {
  spiglass_dc(0);
  spiglass_byte(opcode);
  spiglass_dc(1);
}

static void send_word(unsigned word) {
  spiglass_byte((uint8_t)(word >> 8));
  spiglass_byte((uint8_t)word);
}

static void open_window(const lv_area_t *area) {
  command(0x2A);
  send_word(area->x1);
  send_word(area->x2);
  command(0x2B);
  send_word(area->y1);
  send_word(area->y2);
  command(0x2C);
}

static void start_panel(void) {
  spiglass_clock(SPI_HZ, 0);
  spiglass_reset(0);
  spiglass_wait_ms(10);
  spiglass_reset(1);
  spiglass_wait_ms(120);
  command(0x11);
  spiglass_wait_ms(120);
  if (PANEL_LONGER == 480) { /* An ST7796's drivers unlock its second set of commands. */
    command(0xF0), spiglass_byte(0xC3);
    command(0xF0), spiglass_byte(0x96);
  }
  command(0x36); /* Landscape or portrait. */
  spiglass_byte(WIDTH > HEIGHT ? 0x28 : 0x48);
  command(0x3A); /* 16 bits a pixel. */
  spiglass_byte(0x55);
  command(0x29);
  if (LONGER == PANEL_LONGER && SHORTER == PANEL_SHORTER) return;
  open_window(WIDTH > HEIGHT ? &(lv_area_t){0, 0, PANEL_LONGER - 1, PANEL_SHORTER - 1}
                             : &(lv_area_t){0, 0, PANEL_SHORTER - 1, PANEL_LONGER - 1});
  for (long left = (long)PANEL_LONGER * PANEL_SHORTER; left > 0; left--) send_word(0);
}

#if LVGL_VERSION_MAJOR >= 9
typedef lv_indev_t input_device;
enum { TURN_MS = LV_DEF_REFR_PERIOD };

static void flush(lv_display_t *display, const lv_area_t *area, uint8_t *pixels) {
  open_window(area);
  for (uint32_t at = 0, count = lv_area_get_size(area); at < count; at++) send_word(((uint16_t *)pixels)[at]);
  if (lv_display_flush_is_last(display)) spiglass_frame(NULL);
  lv_display_flush_ready(display);
}

static void delay(uint32_t ms) {
  spiglass_wait_ms(ms);
  lv_tick_inc(ms);
}

static void add_display(void) {
  static uint32_t buffer[WIDTH * BUFFER_ROWS / 2];
  lv_display_t *display = lv_display_create(WIDTH, HEIGHT);
  lv_display_set_color_format(display, LV_COLOR_FORMAT_RGB565);
  lv_display_set_buffers(display, buffer, NULL, sizeof buffer, LV_DISPLAY_RENDER_MODE_PARTIAL);
  lv_display_set_flush_cb(display, flush);
  lv_delay_set_cb(delay);
}

static lv_indev_t *add_input(lv_indev_type_t type, lv_indev_read_cb_t read) {
  lv_indev_t *input = lv_indev_create();
  lv_indev_set_type(input, type);
  lv_indev_set_read_cb(input, read);
  return input;
}
#else
typedef lv_indev_drv_t input_device;
enum { TURN_MS = LV_DISP_DEF_REFR_PERIOD };

static void flush(lv_disp_drv_t *display, const lv_area_t *area, lv_color_t *pixels) {
  open_window(area);
  for (uint32_t at = 0, count = lv_area_get_size(area); at < count; at++) {
    uint32_t rgb = lv_color_to32(pixels[at]);
    send_word((rgb >> 8 & 0xF800) | (rgb >> 5 & 0x07E0) | (rgb >> 3 & 0x001F));
  }
  if (lv_disp_flush_is_last(display)) spiglass_frame(NULL);
  lv_disp_flush_ready(display);
}

static void add_display(void) {
  static lv_color_t pixels[WIDTH * BUFFER_ROWS];
  static lv_disp_draw_buf_t buffer;
  static lv_disp_drv_t display;
  lv_disp_draw_buf_init(&buffer, pixels, NULL, WIDTH * BUFFER_ROWS);
  lv_disp_drv_init(&display);
  display.hor_res = WIDTH;
  display.ver_res = HEIGHT;
  display.draw_buf = &buffer;
  display.flush_cb = flush;
  lv_disp_drv_register(&display);
}

static lv_indev_t *add_input(lv_indev_type_t type, void (*read)(input_device *, lv_indev_data_t *)) {
  static lv_indev_drv_t inputs[LV_INDEV_TYPE_ENCODER + 1];
  lv_indev_drv_init(&inputs[type]);
  inputs[type].type = type;
  inputs[type].read_cb = read;
  return lv_indev_drv_register(&inputs[type]);
}
#endif

static void read_touch(input_device *device, lv_indev_data_t *data) {
  static int x, y;
  (void)device;
  data->state = spiglass_touch(NULL, &x, &y) ? LV_INDEV_STATE_PRESSED : LV_INDEV_STATE_RELEASED;
  data->point.x = x;
  data->point.y = y;
}

static void read_encoder(input_device *device, lv_indev_data_t *data) {
  static int last_clicks;
  int clicks = spiglass_encoder(NULL);
  (void)device;
  data->enc_diff = (int16_t)(clicks - last_clicks);
  data->state = spiglass_button(NULL) ? LV_INDEV_STATE_PRESSED : LV_INDEV_STATE_RELEASED;
  last_clicks = clicks;
}

int main(void) {
  start_panel();
  lv_init();
  add_display();
  add_input(LV_INDEV_TYPE_POINTER, read_touch);
  lv_group_set_default(lv_group_create());
  lv_indev_set_group(add_input(LV_INDEV_TYPE_ENCODER, read_encoder), lv_group_get_default());
  START();
  /* LVGL's clock counts turns, so an animation shows the same pictures however long they take. */
  for (;;) {
    uint64_t end_ns, now_ns;
    spiglass_tick();
    end_ns = spiglass_now_ns() + TURN_MS * UINT64_C(1000000);
    lv_tick_inc(TURN_MS);
    lv_timer_handler();
    now_ns = spiglass_now_ns();
    if (now_ns < end_ns) spiglass_wait_ns(end_ns - now_ns);
  }
}

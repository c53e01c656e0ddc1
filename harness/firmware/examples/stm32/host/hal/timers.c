/* Timers that count up, interrupt or follow the case's first encoder, and the cycle counter. */

enum { TIMERS = sizeof hal_timers / sizeof *hal_timers };

TIM_TypeDef hal_timers[TIMERS];
DWT_Type hal_cycle_counter;

static struct timer {
  TIM_HandleTypeDef *handle;
  int is_running, counts_a_click;
  /* What its count had been fed when the firmware last used it. */
  int64_t fed;
  uint64_t period_ns;
  spiglass_interrupt update;
} timers[TIMERS];

CALLBACK(HAL_TIM_PeriodElapsedCallback, TIM_HandleTypeDef *)

/* Twice its bus's clock, unless that is the core's own. */
static double counts_a_ns(int number) {
  uint32_t divider = bus_dividers[number == 1 || (number >= 8 && number <= 11) || number >= 15 ? 2 : 1];
  return SystemCoreClock / (divider > 1 ? divider / 2.0 : 1) / (hal_timers[number].PSC + 1.0) / 1e9;
}

/* It adds to the register, so a value that the firmware wrote there is counted on from. */
static void feed(__IO uint32_t *count, int64_t *fed, int64_t total, int64_t limit) {
  *count = (uint32_t)(((*count + total - *fed) % limit + limit) % limit);
  *fed = total;
}

int hal_read_counters(void) {
  static int64_t cycles;
  double ns = (double)now_ns();
  feed(hal_cycle_counter.count, &cycles, (int64_t)(ns * SystemCoreClock / 1e9), INT64_C(1) << 32);
  for (int number = 1; number < TIMERS; number++) {
    struct timer *timer = &timers[number];
    int64_t total = timer->counts_a_click ? spiglass_encoder(NULL) * timer->counts_a_click : 0;
    if (timer->is_running) total = (int64_t)(ns * counts_a_ns(number));
    else if (!timer->counts_a_click) continue;
    feed(hal_timers[number].count, &timer->fed, total, hal_timers[number].ARR + INT64_C(1));
  }
  return 0;
}

HAL_StatusTypeDef HAL_TIM_Base_Init(TIM_HandleTypeDef *handle) {
  handle->Instance->PSC = handle->Init.Prescaler;
  handle->Instance->ARR = handle->Init.Period;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_TIM_Encoder_Init(TIM_HandleTypeDef *handle, const TIM_Encoder_InitTypeDef *wanted) {
  timers[handle->Instance - hal_timers].counts_a_click = wanted->EncoderMode == TIM_ENCODERMODE_TI12 ? 4 : 2;
  return HAL_TIM_Base_Init(handle);
}

HAL_StatusTypeDef HAL_TIM_Base_Start(TIM_HandleTypeDef *handle) {
  int number = (int)(handle->Instance - hal_timers);
  if (timers[number].is_running) return HAL_ERROR;
  timers[number].handle = handle;
  timers[number].is_running = 1;
  timers[number].fed = (int64_t)((double)now_ns() * counts_a_ns(number));
  return HAL_OK;
}

static uint64_t period_ns(const struct timer *timer) {
  int number = (int)(timer - timers);
  return (uint64_t)((hal_timers[number].ARR + 1.0) / counts_a_ns(number) + 0.5);
}

static void report_update(void *handle) { HAL_TIM_PeriodElapsedCallback((TIM_HandleTypeDef *)handle); }

static void on_update(void *context) {
  struct timer *timer = (struct timer *)context;
  uint64_t before_ns = timer->period_ns;
  if ((timer->period_ns = period_ns(timer)) != before_ns) {
    spiglass_schedule(&timer->update, timer->period_ns, timer->period_ns);
  }
  take_interrupt(timer->handle->Instance, report_update, timer->handle);
}

HAL_StatusTypeDef HAL_TIM_Base_Start_IT(TIM_HandleTypeDef *handle) {
  struct timer *timer = &timers[handle->Instance - hal_timers];
  if (HAL_TIM_Base_Start(handle) != HAL_OK) return HAL_ERROR;
  timer->update.handler = on_update;
  timer->update.context = timer;
  timer->period_ns = period_ns(timer);
  /* A timer whose ARR is 0 stands still. */
  if (handle->Instance->ARR > 0) spiglass_schedule(&timer->update, timer->period_ns, timer->period_ns);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_TIM_Base_Stop(TIM_HandleTypeDef *handle) {
  struct timer *timer = &timers[handle->Instance - hal_timers];
  hal_read_counters();
  timer->is_running = 0;
  spiglass_cancel(&timer->update);
  return HAL_OK;
}

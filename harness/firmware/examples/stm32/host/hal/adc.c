/* ADCs. A case names an input IN0 to IN15, or by the pin that it has on an F0, F1, F4 or F7. */

enum { RANKS = 16, CONVERSION_NS = 5000 };

ADC_TypeDef hal_adcs[4];

static struct adc {
  ADC_HandleTypeDef *handle;
  uint32_t channels[RANKS], rank, reading;
  int is_unread;
  void *readings;
  uint32_t count;
  spiglass_interrupt end;
} adcs[4];

CALLBACK(HAL_ADC_MspInit, ADC_HandleTypeDef *)
CALLBACK(HAL_ADC_ConvCpltCallback, ADC_HandleTypeDef *)

static const char *adc_input_as_pin(const char *name) {
  static char pin[16];
  unsigned input;
  if (sscanf(name, "%*1[Ii]%*1[Nn]%2u", &input) != 1 || input > 15) return name;
  snprintf(pin, sizeof pin, input < 8 ? "PA%u" : input < 10 ? "PB%u" : "PC%u", input < 10 ? input % 8 : input - 10);
  return pin;
}

static struct adc *adc_of(ADC_HandleTypeDef *handle) {
  struct adc *adc = &adcs[handle->Instance ? handle->Instance - hal_adcs : 1];
  adc->handle = handle;
  return adc;
}

static void convert(struct adc *adc) {
  char name[16];
  snprintf(name, sizeof name, "IN%u", (unsigned)adc->channels[adc->rank]);
  adc->reading = spiglass_pin_analog(spiglass_pin_named(name), 12 - (int)adc->handle->Init.Resolution);
  adc->rank = (adc->rank + 1) % or_one(adc->handle->Init.ScanConvMode ? adc->handle->Init.NbrOfConversion : 1) % RANKS;
}

static void report_conversions(void *handle) { HAL_ADC_ConvCpltCallback((ADC_HandleTypeDef *)handle); }

static void on_conversions_done(void *context) {
  struct adc *adc = (struct adc *)context;
  DMA_HandleTypeDef *dma = adc->handle->DMA_Handle;
  uint32_t size = dma ? dma->Init.MemDataAlignment : DMA_MDATAALIGN_HALFWORD;
  if (!adc->readings) convert(adc);
  for (uint32_t at = 0; adc->readings && at < adc->count; at++) {
    convert(adc);
    if (size == DMA_MDATAALIGN_WORD) ((uint32_t *)adc->readings)[at] = adc->reading;
    else if (size == DMA_MDATAALIGN_HALFWORD) ((uint16_t *)adc->readings)[at] = (uint16_t)adc->reading;
    else ((uint8_t *)adc->readings)[at] = (uint8_t)adc->reading;
  }
  take_interrupt(adc->readings && dma ? (void *)dma->Instance : (void *)adc->handle->Instance, report_conversions, adc->handle);
}

HAL_StatusTypeDef HAL_ADC_Init(ADC_HandleTypeDef *handle) {
  HAL_ADC_MspInit(handle);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_ADC_ConfigChannel(ADC_HandleTypeDef *handle, const ADC_ChannelConfTypeDef *wanted) {
  adc_of(handle)->channels[(or_one(wanted->Rank) - 1) % RANKS] = wanted->Channel;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_ADC_Start(ADC_HandleTypeDef *handle) {
  if (!handle->Init.DiscontinuousConvMode) adc_of(handle)->rank = 0;
  adc_of(handle)->is_unread = 1;
  return HAL_OK;
}

HAL_StatusTypeDef HAL_ADC_PollForConversion(ADC_HandleTypeDef *handle, uint32_t timeout_ms) {
  (void)timeout_ms;
  adc_of(handle)->is_unread = 1;
  spiglass_wait_ns(CONVERSION_NS);
  return HAL_OK;
}

uint32_t HAL_ADC_GetValue(ADC_HandleTypeDef *handle) {
  struct adc *adc = adc_of(handle);
  if (adc->is_unread || (handle->Init.ContinuousConvMode && !adc->end.is_scheduled)) convert(adc);
  adc->is_unread = 0;
  return adc->reading;
}

/* Conversions that go on by themselves come once a millisecond, which is often enough for a hand. */
HAL_StatusTypeDef HAL_ADC_Start_DMA(ADC_HandleTypeDef *handle, uint32_t *readings, uint32_t count) {
  struct adc *adc = adc_of(handle);
  int repeats = (handle->Init.ContinuousConvMode || handle->Init.ExternalTrigConv != ADC_SOFTWARE_START) &&
                (!readings || !handle->DMA_Handle || handle->DMA_Handle->Init.Mode == DMA_CIRCULAR);
  uint64_t takes_ns = (uint64_t)count * CONVERSION_NS;
  adc->readings = readings;
  adc->count = count;
  adc->rank = 0;
  adc->end.handler = on_conversions_done;
  adc->end.context = adc;
  spiglass_schedule(&adc->end, takes_ns, repeats ? takes_ns + NS_PER_MS : 0);
  return HAL_OK;
}

HAL_StatusTypeDef HAL_ADC_Start_IT(ADC_HandleTypeDef *handle) { return HAL_ADC_Start_DMA(handle, NULL, 1); }

HAL_StatusTypeDef HAL_ADC_Stop(ADC_HandleTypeDef *handle) {
  spiglass_cancel(&adc_of(handle)->end);
  return HAL_OK;
}

package io.widerow.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.widerow.config.WiderowListener;
import java.lang.reflect.Method;
import org.junit.jupiter.api.Test;

class DeferredMetricsTest {
  /** The listener's methods do nothing by default, so the compiler misses a forgotten one. */
  @Test
  void everyEventOfTheListenerIsPassedOn() {
    assertThat(DeferredMetrics.class.getMethods())
        .filteredOn(method -> method.getDeclaringClass() == WiderowListener.class)
        .extracting(Method::getName)
        .isEmpty();
  }
}

package io.widerow.spring;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.context.DriverContext;
import io.widerow.config.Options;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.DestructionAwareBeanPostProcessor;
import org.springframework.core.Ordered;
import org.springframework.core.PriorityOrdered;

/**
 * Replaces each {@code CqlSession} bean by one that keeps the indexes. It is registered early, so
 * that a session which another post-processor needs is wrapped too.
 */
final class SessionWrapper implements DestructionAwareBeanPostProcessor, PriorityOrdered {
  private final Supplier<Options> options;
  private final Supplier<WiderowProperties> properties;
  private final Map<DriverContext, WrappedSession> byDriver = new ConcurrentHashMap<>();
  private final Map<String, WrappedSession> byBeanName = new ConcurrentHashMap<>();

  SessionWrapper(Supplier<Options> options, Supplier<WiderowProperties> properties) {
    this.options = options;
    this.properties = properties;
  }

  @Override
  public int getOrder() {
    return Ordered.LOWEST_PRECEDENCE;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (!(bean instanceof CqlSession session)
        || properties.get().excludedSessions().contains(name)
        // A bean that decorates another, as tracing does, already sends through the wrapper.
        || byDriver.containsKey(session.getContext())) {
      return bean;
    }
    WrappedSession wrapped = new WrappedSession(session, options.get(), properties.get());
    byDriver.put(session.getContext(), wrapped);
    byBeanName.put(name, wrapped);
    return wrapped.wrapper();
  }

  @Nullable WrappedSession of(DriverContext driver) {
    return byDriver.get(driver);
  }

  @Override
  public boolean requiresDestruction(Object bean) {
    return bean instanceof CqlSession || bean instanceof FactoryBean;
  }

  /** Spring closes the bean that it made, not its wrapper, which must finish its writes first. */
  @Override
  public void postProcessBeforeDestruction(Object bean, String name) {
    WrappedSession wrapped = byBeanName.remove(name);
    if (wrapped != null) {
      byDriver.values().remove(wrapped);
      wrapped.close();
    }
  }
}

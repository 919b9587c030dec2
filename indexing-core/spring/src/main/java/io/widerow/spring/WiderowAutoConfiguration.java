package io.widerow.spring;

import com.google.common.base.Suppliers;
import io.micrometer.core.instrument.MeterRegistry;
import io.widerow.config.Options;
import io.widerow.config.WiderowListener;
import io.widerow.error.WiderowException;
import java.util.Map;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Fallback;
import org.springframework.dao.support.PersistenceExceptionTranslator;
import org.springframework.data.cassandra.core.CassandraOperations;

/**
 * Wraps every {@code CqlSession} bean, makes repositories answer from indexes, and adds metrics and
 * a health indicator. Spring Boot finds it on the class path.
 */
@AutoConfiguration
@EnableConfigurationProperties(WiderowProperties.class)
public final class WiderowAutoConfiguration {
  private static final String SPRINGS = "org.springframework.data.cassandra.repository.support.";

  /** By name, so that the reactive classes are loaded only if they are used. */
  private static final Map<String, String> FACTORY_BEANS =
      Map.of(
          SPRINGS + "CassandraRepositoryFactoryBean",
          "io.widerow.spring.WiderowRepositoryFactoryBean",
          SPRINGS + "ReactiveCassandraRepositoryFactoryBean",
          "io.widerow.spring.ReactiveWiderowRepositoryFactoryBean");

  WiderowAutoConfiguration() {}

  @Bean
  static SessionWrapper widerowSessionWrapper(
      ObjectProvider<Options> options,
      ObjectProvider<WiderowListener> listeners,
      ObjectProvider<WiderowProperties> properties) {
    return new SessionWrapper(
        () -> withListener(options.getIfAvailable(Options::defaults), listeners),
        properties::getObject);
  }

  private static Options withListener(Options options, ObjectProvider<WiderowListener> listeners) {
    return options.listener() == WiderowListener.NONE
        ? options.toBuilder().listener(listeners.getIfAvailable(() -> WiderowListener.NONE)).build()
        : options;
  }

  /** This works however the repositories were enabled, with no change to the application. */
  @Bean
  static BeanFactoryPostProcessor widerowRepositoryFactoryBeans() {
    return beans -> {
      for (String name : beans.getBeanDefinitionNames()) {
        BeanDefinition definition = beans.getBeanDefinition(name);
        String replacement = FACTORY_BEANS.get(String.valueOf(definition.getBeanClassName()));
        if (replacement != null) {
          definition.setBeanClassName(replacement);
        }
      }
    };
  }

  @Bean
  OpenTables widerowOpenTables(
      SessionWrapper sessions,
      ObjectProvider<EntityIndexes> declarations,
      ObjectProvider<CassandraOperations> templates) {
    return new OpenTables(sessions, declarations.orderedStream().toList(), templates);
  }

  @Bean
  IndexedEntities indexedEntities(
      OpenTables tables, ObjectProvider<CassandraOperations> templates) {
    return new IndexedEntities(tables, Suppliers.memoize(templates::getObject));
  }

  /** For the application's own {@code @Repository} classes. */
  @Bean
  PersistenceExceptionTranslator widerowExceptionTranslator() {
    return failure -> failure instanceof WiderowException own ? Failures.translate(own) : null;
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(MeterRegistry.class)
  static class MetricsConfiguration {
    @Bean
    @Fallback
    DeferredMetrics widerowMetrics() {
      return new DeferredMetrics();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(ConditionalOnEnabledHealthIndicator.class)
  @ConditionalOnEnabledHealthIndicator("widerow")
  static class HealthConfiguration {
    @Bean
    WiderowHealthIndicator widerowHealthIndicator(OpenTables tables) {
      return new WiderowHealthIndicator(tables);
    }
  }
}

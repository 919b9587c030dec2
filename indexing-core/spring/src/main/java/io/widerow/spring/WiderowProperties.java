package io.widerow.spring;

import java.util.Set;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code widerow}. For the library's others, define an {@link
 * io.widerow.config.Options} bean.
 *
 * @param keyspaces the keyspaces whose indexes are kept, besides each session's own
 * @param excludedSessions the names of {@code CqlSession} beans that write no indexed table, and
 *     are left as they are
 * @param buildNewIndexes whether start-up builds a new index of a table that has rows, and waits
 *     for it. This is only safe once every program that writes the table keeps the indexes.
 */
@ConfigurationProperties("widerow")
public record WiderowProperties(
    @DefaultValue Set<String> keyspaces,
    @DefaultValue Set<String> excludedSessions,
    @DefaultValue("false") boolean buildNewIndexes) {}

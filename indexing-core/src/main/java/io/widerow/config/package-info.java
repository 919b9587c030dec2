/**
 * Settings and metrics: {@link io.widerow.config.Options}, and the {@link
 * io.widerow.config.WiderowListener} that they can carry.
 */
package io.widerow.config;

package io.widerow.it.contract;

import com.datastax.oss.driver.api.mapper.annotations.Entity;

/** The fixtures' UDT. */
@Entity
public record Address(String street, Integer zip) {}

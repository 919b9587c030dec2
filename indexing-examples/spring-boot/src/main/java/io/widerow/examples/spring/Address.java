package io.widerow.examples.spring;

import org.springframework.data.cassandra.core.mapping.UserDefinedType;

/** A user-defined type, whose fields can be indexed. */
@UserDefinedType("address")
public record Address(String street, String city) {}

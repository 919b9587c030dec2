package io.widerow.examples.spring;

/** A row of the table {@code products}. The price is in cents. */
public record Product(long id, String category, String name, int price) {}

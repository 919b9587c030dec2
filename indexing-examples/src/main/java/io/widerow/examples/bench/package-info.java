/** The benchmark: fixed cases that time Widerow against native indexes and hand-kept tables. */
package io.widerow.examples.bench;

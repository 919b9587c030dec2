/**
 * What the protocols have in common: a write, the steps that it takes, and the arithmetic of TTLs.
 */
package io.widerow.internal.write.shared;

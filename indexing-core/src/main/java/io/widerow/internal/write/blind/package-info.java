/** The blind protocol, for an index with one single-cell input and nothing covered. */
package io.widerow.internal.write.blind;

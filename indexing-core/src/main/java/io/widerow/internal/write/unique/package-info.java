/** Claims, which keep the values of a unique index unique while they are written. */
package io.widerow.internal.write.unique;

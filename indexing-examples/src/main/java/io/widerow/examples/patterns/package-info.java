/**
 * The classic index patterns in plain CQL. Each file needs only the Java driver, so it can be
 * copied into a project that does not use Widerow.
 */
package io.widerow.examples.patterns;

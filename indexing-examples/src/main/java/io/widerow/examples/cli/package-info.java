/** The commands of the examples jar. {@link io.widerow.examples.cli.Main} lists them. */
package io.widerow.examples.cli;

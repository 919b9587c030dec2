/** An example of each index pattern, built with the library. Each is one file. */
package io.widerow.examples.demo;

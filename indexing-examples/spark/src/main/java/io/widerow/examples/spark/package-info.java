/** Index maintenance and bulk loads on Apache Spark, through the library's public API. */
package io.widerow.examples.spark;

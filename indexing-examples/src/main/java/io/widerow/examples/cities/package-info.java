/** An example on real data: a file of places, five indexes and six queries. */
package io.widerow.examples.cities;

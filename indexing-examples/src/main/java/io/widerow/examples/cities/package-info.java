/** An example on real data: a file of places, four indexes and five queries. */
package io.widerow.examples.cities;

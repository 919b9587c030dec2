/** A Spring Boot application that pages a REST endpoint by cursor. */
package io.widerow.examples.spring;

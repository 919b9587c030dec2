/**
 * Reads the writes of CQL: which tables they change, and how. It knows no schema and evaluates
 * nothing. Its errors give positions and never quote the text, which may hold indexed values.
 */
package io.widerow.internal.session.parser;

/**
 * Checks that need the library's internals. The integration tests get them from this module's test
 * jar, and use only methods whose types are public.
 */
package io.widerow.testing;

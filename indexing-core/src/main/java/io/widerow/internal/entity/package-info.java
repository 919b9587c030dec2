/**
 * The entity table as the library sees it: its shape, keys, rows and changes, all as serialised
 * values, and their conversion to and from the caller's types. Nothing here sends a request.
 */
package io.widerow.internal.entity;

/** What the commands that read JSON files share. */
package io.widerow.examples.json;

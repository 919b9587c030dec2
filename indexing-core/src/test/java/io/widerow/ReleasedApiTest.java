package io.widerow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A program that uses the whole API of the last release still compiles. */
class ReleasedApiTest {
  @TempDir Path directory;

  @Test
  void everyReleasedMemberCanStillBeUsed() throws IOException {
    assertThat(compilerErrors(program())).isEmpty();
  }

  @Test
  void aMethodThatTheLibraryHasLostIsReported() throws IOException {
    assertThat(compilerErrors(program().replace("it.flushAsync()", "it.flushLater()")))
        .contains("flushLater");
  }

  private static String program() throws IOException {
    return Resources.toString(Resources.getResource("ReleasedApi.java.txt"), UTF_8);
  }

  private String compilerErrors(String program) throws IOException {
    Path source = Files.writeString(directory.resolve("ReleasedApi.java"), program);
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    String[] arguments = {
      "-proc:none", "-cp", System.getProperty("java.class.path"), source.toString()
    };
    int status = ToolProvider.getSystemJavaCompiler().run(null, null, messages, arguments);
    return status == 0 ? "" : "javac failed: " + messages.toString(UTF_8);
  }
}

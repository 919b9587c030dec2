package io.widerow.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerJdkTest {
  @TempDir Path directory;

  @Test
  void eachServerGetsTheJdkThatSuitsItBest() throws IOException {
    List<Path> homes = List.of(directory, jdk("25"), jdk("11.0.2"), jdk("17.0.15"));

    assertThat(ServerJdk.choose("5.0.9", homes)).hasFileName("17.0.15");
    assertThat(ServerJdk.choose("4.1.10", homes)).hasFileName("11.0.2");
  }

  @Test
  void jdksThatAreTooNewOrTooOldAreRefused() throws IOException {
    List<Path> homes = List.of(jdk("25.0.1"), jdk("1.8.0_402"));

    assertThatThrownBy(() -> ServerJdk.choose("5.0.9", homes))
        .hasMessageContaining("needs JDK 17 or 11");
  }

  private Path jdk(String version) throws IOException {
    Path home = Files.createDirectory(directory.resolve(version));
    Files.writeString(home.resolve("release"), "JAVA_VERSION=\"" + version + "\"\n");
    return home;
  }
}

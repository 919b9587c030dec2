package io.widerow.it.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The classes that the manual shows are the ones that are run. */
class ReadmeTest {
  static final Path QUICK_START = Path.of("consumer/src/main/java/QuickStart.java");
  private static final Pattern JAVA_BLOCK = Pattern.compile("(?ms)^```java\\n(.*?)^```");

  @Test
  void theReadmeShowsTheExamplesThatAreRun() throws IOException {
    assertThat(blocksDeclaring("ExistingApplication", "../README.md"))
        .containsOnly(read(QUICK_START.resolveSibling("ExistingApplication.java")));
    assertThat(blocksDeclaring("QuickStart", "../README.md")).containsOnly(read(QUICK_START));
  }

  @Test
  void theClustersPageShowsTheTestThatIsRun() throws IOException {
    assertThat(blocksDeclaring("UsersTest", "../docs/clusters.md"))
        .containsOnly(read(Path.of("consumer/src/test/java/UsersTest.java")));
  }

  private static List<String> blocksDeclaring(String name, String page) throws IOException {
    return JAVA_BLOCK
        .matcher(read(Path.of(page)))
        .results()
        .map(block -> block.group(1))
        .filter(block -> block.contains("class " + name))
        .toList();
  }

  private static String read(Path file) throws IOException {
    return Files.readString(file).replace("\r\n", "\n");
  }
}

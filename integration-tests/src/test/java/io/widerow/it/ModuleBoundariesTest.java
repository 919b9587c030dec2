package io.widerow.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Only indexing-core has internal packages, and no other module uses them. */
class ModuleBoundariesTest {
  private static final Pattern INTERNAL = Pattern.compile("io\\.widerow(\\.\\w+)*\\.internal\\b");

  /**
   * Compiled code shows an internal type that is reached with no import, through a return value.
   */
  @Test
  void noClassOutsideTheLibraryDependsOnItsInternals() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.widerow..internal..")
        .check(
            new ClassFileImporter()
                .importPackages("io.widerow.examples", "io.widerow.testkit", "io.widerow.it"));
  }

  /** Sources show inlined constants, and the modules that are not on this class path. */
  @Test
  void noSourceOutsideTheLibraryNamesAnInternalPackage() throws IOException {
    for (String folder :
        List.of("../indexing-core/spring", "../indexing-examples", "../integration-tests")) {
      try (Stream<Path> files = Files.walk(Path.of(folder))) {
        List<Path> sources = files.filter(file -> file.toString().endsWith(".java")).toList();

        assertThat(sources)
            .isNotEmpty()
            .filteredOn(ModuleBoundariesTest::namesAnInternalPackage)
            .isEmpty();
      }
    }
  }

  @Test
  void thePlainCqlPatternsNeedOnlyTheDriver() {
    classes()
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "java..", "com.datastax.oss.driver.api..", "io.widerow.examples.patterns")
        .check(new ClassFileImporter().importPackages("io.widerow.examples.patterns"));
  }

  private static boolean namesAnInternalPackage(Path source) {
    try {
      return INTERNAL.matcher(Files.readString(source)).find();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

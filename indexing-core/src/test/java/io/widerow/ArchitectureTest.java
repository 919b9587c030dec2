package io.widerow;

import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.targetOwner;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.session.Session;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** From the top down. */
  private static final List<List<String>> LAYERS =
      List.of(
          List.of("io.widerow.compare.."),
          List.of("io.widerow"),
          List.of("io.widerow.collection.."),
          List.of("io.widerow.internal.session.."),
          List.of("io.widerow.internal.engine.."),
          List.of("io.widerow.internal.maintenance.."),
          List.of("io.widerow.maintenance.."),
          List.of("io.widerow.internal.ranges.."),
          List.of("io.widerow.internal.write.."),
          List.of("io.widerow.internal.read.."),
          List.of("io.widerow.internal.catalog.."),
          List.of("io.widerow.internal.cql.."),
          List.of("io.widerow.internal.store.."),
          List.of("io.widerow.internal.index.."),
          List.of("io.widerow.index.."),
          List.of("io.widerow.query.."),
          List.of("io.widerow.internal.entity.."),
          List.of("io.widerow.internal.key.."),
          List.of("io.widerow.internal.async.."),
          List.of("io.widerow.entity..", "io.widerow.config.."),
          List.of("io.widerow.error.."));

  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .importUrl(Widerow.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void everyClassIsInALayer() {
    classes().should().resideInAnyPackage(packages(0, LAYERS.size())).check(LIBRARY);
  }

  @Test
  void dependenciesPointDownTheLayers() {
    for (int layer = 1; layer < LAYERS.size(); layer++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(layer, LAYERS.size()))
          .should()
          .dependOnClassesThat(resideInAnyPackage(packages(layer - 1, layer)))
          .check(LIBRARY);
    }
  }

  @Test
  void noPackagesFormACycle() {
    slices().matching("io.(**)").should().beFreeOfCycles().check(LIBRARY);
  }

  @Test
  void noPublicSignatureNamesAnInternalType() {
    List<JavaClass> api =
        LIBRARY.stream().filter(type -> !isInternal(type) && isVisible(type)).toList();
    assertThat(api).hasSizeGreaterThan(50);
    for (JavaClass type : api) {
      assertThat(type.getAllRawSuperclasses())
          .as(type.getName())
          .noneMatch(ArchitectureTest::isInternal);
      assertThat(type.getAllRawInterfaces())
          .as(type.getName())
          .noneMatch(ArchitectureTest::isInternal);
      for (JavaMember member : type.getMembers()) {
        if (isVisible(member)) {
          assertThat(member.getAllInvolvedRawTypes())
              .as(member.getFullName())
              .noneMatch(ArchitectureTest::isInternal);
        }
      }
    }
  }

  private static boolean isInternal(JavaClass type) {
    return type.getPackageName().matches("io\\.widerow.*\\.internal.*");
  }

  private static boolean isVisible(HasModifiers element) {
    return element.getModifiers().contains(JavaModifier.PUBLIC)
        || element.getModifiers().contains(JavaModifier.PROTECTED);
  }

  /**
   * The wrapper passes on the application's statements, and the comparison's rivals are plain CQL.
   */
  @Test
  void onlyTheCqlPackageExecutesStatements() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "io.widerow.internal.cql..", "io.widerow.internal.session", "io.widerow.compare..")
        .should()
        .accessTargetWhere(
            targetOwner(assignableTo(Session.class))
                .and(target(nameMatching("(execute|prepare).*"))))
        .check(LIBRARY);
  }

  private static String[] packages(int from, int to) {
    return LAYERS.subList(from, to).stream().flatMap(List::stream).toArray(String[]::new);
  }
}

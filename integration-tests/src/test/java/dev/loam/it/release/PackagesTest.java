package dev.loam.it.release;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class PackagesTest {
  @Test
  void noPackagesDependOnEachOther() {
    JavaClasses source =
        new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.loam");
    assertThat(source.containPackage("dev.loam.k8s.controller")).isTrue();
    slices().matching("dev.loam.(**)").should().beFreeOfCycles().check(source);
  }
}

package dev.loam.packager;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.binding.DocComments;
import dev.loam.engine.value.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KDocTest {
  @TempDir Path sources;

  @Test
  void aCommentBelongsToTheClassOrPropertyThatFollowsIt() throws IOException {
    Directories.write(
        sources.resolve("Note.kt"),
        """
        package a.b

        /** A note, with a [Spec]. */
        @Marked(Other::class)
        class Note(private val directory: Path) : Base("class X {"), Updatable<Note.Spec, None> {
          /**
           * What users set.
           *
           * @property name Its name, on
           *   two lines.
           */
          data class Spec(
            @Matches("[a-z)]+") val name: String, // val no
            /** Its text. */ @field:Default("") val text: String = "",
            val plain: Char = '(',
          )

          /** Not a property's. */
          fun create() { /** Nor this. */ val local = 1 }

          enum class Kind { /** An entry. */ LONG }

          data class Status(/** In bytes. */ val size: Long)
        }
        """);
    Map<String, String> found = KDoc.resources(sources);
    assertThat(found).hasSize(3);
    assertThat(
            Stream.of("a.b.Note", "a.b.Note$Spec", "a.b.Note$Status")
                .map(name -> Json.parse(found.get(DocComments.resource(name))).toJava()))
        .containsExactly(
            Map.of("", "A note, with a `Spec`."),
            Map.of("", "What users set.", "name", "Its name, on\ntwo lines.", "text", "Its text."),
            Map.of("size", "In bytes."));
  }
}

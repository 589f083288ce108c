package com.acme

import dev.loam.testing.Planned
import dev.loam.testing.Scenario
import dev.loam.testing.TestHost
import java.nio.file.Files
import java.nio.file.Path
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.io.TempDir
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.EnumSource

class NoteTest {
    // Add "TERRAFORM" or "TOFU" to run the same steps under the real program.
    @ParameterizedTest
    @EnumSource(names = ["IN_PROCESS", "AGENT"])
    fun aNoteIsWrittenAndRepaired(host: TestHost, @TempDir directory: Path) {
        val file = directory.resolve("hello.txt")
        Scenario.on(host, MainProvider(), mapOf("directory" to directory)).use { scenario ->
            val note = scenario.resource("notes_note")
            note.apply(mapOf("name" to "hello", "text" to "Hello"))

            Files.writeString(file, "Tampered")
            note.expectPlan(Planned.UPDATE)
            note.apply()
            assertEquals("Hello", Files.readString(file))

            note.expectPlan(mapOf("name" to "other"), Planned.REPLACE)
        }
    }
}

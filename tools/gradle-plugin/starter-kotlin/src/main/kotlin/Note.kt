package com.acme

import dev.loam.api.Context
import dev.loam.api.State
import dev.loam.api.Updatable
import dev.loam.api.model.Matches
import dev.loam.api.model.Replaces
import java.nio.file.Files
import java.nio.file.NoSuchFileException
import java.nio.file.Path
import java.util.Optional

/** A note, kept in a file. */
class Note(private val directory: Path) : Updatable<Note.Spec, Note.Status> {
    // Users set the properties of Spec, and get those of Status back.
    data class Spec(
        /** The note's name. */
        @Replaces @Matches("[a-z0-9-]+") val name: String,
        /** What it says. */
        val text: String = "",
    )

    data class Status(
        /** Its size in bytes. */
        val size: Long,
    )

    override fun create(spec: Spec, context: Context): Status {
        Files.createDirectories(directory)
        return Status(Files.size(Files.writeString(file(spec), spec.text)))
    }

    override fun read(last: State<Spec, Status>, context: Context): Optional<State<Spec, Status>> {
        val file = file(last.spec())
        return try {
            Optional.of(State.of(last.spec().copy(text = Files.readString(file)), Status(Files.size(file))))
        } catch (_: NoSuchFileException) {
            // Empty means that it is gone for certain. Any other failure must stay an exception.
            Optional.empty()
        }
    }

    override fun update(spec: Spec, prior: State<Spec, Status>, context: Context) = create(spec, context)

    override fun delete(last: State<Spec, Status>, context: Context) {
        Files.deleteIfExists(file(last.spec()))
    }

    private fun file(spec: Spec) = directory.resolve("${spec.name}.txt")
}

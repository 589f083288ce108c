package com.acme

import dev.loam.api.Provider
import dev.loam.api.Registry
import dev.loam.api.model.Default
import dev.loam.api.model.IdentifiesTarget
import java.nio.file.Path

// META-INF/services names this class. KDoc becomes the descriptions that users see.
/** Keeps notes in a directory. */
class MainProvider : Provider {
    data class Settings(
        /** Where the notes are. */
        @IdentifiesTarget @Default("notes") val directory: Path,
    )

    override fun name() = "notes"

    override fun define(registry: Registry) {
        // The client is whatever your resources talk to. Here it is just a directory.
        val client = registry.connect(Settings::class.java) { settings -> settings.directory }
        // A note holds nothing but its arguments. Leave replaceOnDrift out for a type that holds data.
        client.resource("note", Note::class.java, ::Note).idempotentCreate().replaceOnDrift()
    }
}

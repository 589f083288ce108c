package com.acme

import dev.loam.api.*
import dev.loam.api.model.*
import java.nio.file.Path
import java.util.Optional
import kotlin.io.path.*

data class Spec(
  @Replaces @Matches("[a-z]+") val name: String,
  val text: String = "Hello",
  val author: String? = null,
  val tags: List<String> = emptyList(),
)

data class Status(val size: Int)

data class Id(val name: String)

data class Settings(@IdentifiesTarget val directory: Path, val suffix: String = SUFFIX) {
  private companion object {
    private val SUFFIX = ".TXT".lowercase()
  }
}

class Notes(private val settings: Settings) : Updatable<Spec, Status>, Importable<Id, Spec, Status> {
  private fun file(name: String) = settings.directory / (name + settings.suffix)

  override fun create(spec: Spec, context: Context): Status {
    file(spec.name).writeLines(listOf(spec.text, spec.author.orEmpty()) + spec.tags)
    return Status(spec.text.length)
  }

  override fun update(spec: Spec, prior: State<Spec, Status>, context: Context) =
    create(spec, context)

  override fun read(last: State<Spec, Status>, context: Context) =
    load(Id(last.spec().name), context)

  override fun load(identity: Id, context: Context): Optional<State<Spec, Status>> {
    val lines = file(identity.name).takeIf { it.exists() }?.readLines() ?: return Optional.empty()
    val spec = Spec(identity.name, lines[0], lines[1].ifEmpty { null }, lines.drop(2))
    return Optional.of(State.of(spec, Status(spec.text.length)))
  }

  override fun delete(last: State<Spec, Status>, context: Context) {
    file(last.spec().name).deleteIfExists()
  }
}

data class Words(val separator: String, @Variadic val words: List<String>)

object Join : ProviderFunction<Words, String> {
  override fun call(arguments: Words) = arguments.words.joinToString(arguments.separator)
}

class NotesProvider : Provider {
  override fun name() = "notes"

  override fun define(registry: Registry) {
    registry.connect(Settings::class.java) { it }.resource("note", Notes::class.java, ::Notes)
    registry.function("join", Join)
  }
}

package dev.loam.engine.binding

import dev.loam.api.Secret
import dev.loam.api.WriteOnly
import dev.loam.api.model.*
import java.time.Duration
import java.time.Instant
import java.util.UUID
import kotlin.random.Random

/** The models of KotlinModelsTest. */
class KotlinModels {
  enum class Tier {
    FREE,
    @Name("Gold") GOLD,
  }

  data class Retry(val attempts: Int = 3, val pause: Duration = Duration.ofSeconds(1))

  data class Rule(@Key val name: String, val port: Int? = null)

  interface Named {
    @get:Replaces val name: String
  }

  @AtMostOneOf("comment", "owners")
  data class Topic
  @JvmOverloads
  constructor(
    @Matches("[a-z]+") override val name: String,
    @Name("shards") @Range(min = 1.0) val partitions: Int = 1,
    val bytes: Long = 1L shl 40,
    val ratio: Double = 0.5,
    val isCompacted: Boolean = false,
    val comment: String?,
    val region: String? = "eu",
    val tier: Tier = Tier.GOLD,
    val retention: Duration = WEEK,
    val retry: Retry = Retry(attempts = 5),
    var zones: List<String> = listOf("a", "b").map { it.uppercase() },
    val owners: Set<String>? = null,
    val config: Map<String, String> = emptyMap(),
    @Block val rule: List<Rule> = emptyList(),
    @get:Description("Who may read.") internal val reader: Secret<String>? = null,
    val password: WriteOnly<String> = WriteOnly.absent(),
  ) : Named {
    init {
      require(name.isNotBlank()) { "the name is blank" }
    }

    private companion object {
      private val HOME = System.getenv("HOME")
      private val WEEK = Duration.ofDays(7)
    }
  }

  sealed interface Driver {
    data class Docker(val image: String) : Driver

    @Name("none") data object Nothing : Driver
  }

  sealed class Disk {
    data class Local(val size: Int = 10) : Disk()
  }

  data class Machine(val driver: Driver, val disks: List<Disk>)

  @JvmRecord data class Queue(@Replaces val name: String, val depth: Int? = 7)

  data class Status(val id: String, val size: Int, val seen: Instant = Instant.now())

  object Site {
    val region: String by lazy { System.getenv("REGION") ?: "eu" }
  }

  data class Varying(
    val name: String,
    val title: String = name,
    val id: UUID = UUID.randomUUID(),
    val port: Int = Random.nextInt(),
    val home: String = System.getProperty("user.home"),
    val region: String = Site.region,
    val since: Instant = Instant.now(),
    val owner: String = TODO(),
    @Default("eu") val zone: String = Site.region,
  )

  /** The bits that say which defaults to use fill more than one mask. */
  data class Wide(
    val p0: Long = 0, val p1: Int = 1, val p2: Int = 2, val p3: Long = 3,
    val p4: Int = 4, val p5: Int = 5, val p6: Long = 6, val p7: Int = 7,
    val p8: Int = 8, val p9: Long = 9, val p10: Int = 10, val p11: Int = 11,
    val p12: Long = 12, val p13: Int = 13, val p14: Int = 14, val p15: Long = 15,
    val p16: Int = 16, val p17: Int = 17, val p18: Long = 18, val p19: Int = 19,
    val p20: Int = 20, val p21: Long = 21, val p22: Int = 22, val p23: Int = 23,
    val p24: Long = 24, val p25: Int = 25, val p26: Int = 26, val p27: Long = 27,
    val p28: Int = 28, val p29: Int = 29, val p30: Long = 30, val p31: Int = 31,
    val last: Int = try { "x".toInt() } catch (e: NumberFormatException) { 32 },
  )

  class Plain(val name: String)

  data class Unsupported(
    val timeout: kotlin.time.Duration = kotlin.time.Duration.ZERO,
    val plain: Plain,
    @Range(min = 1.0) val name: String,
  ) {
    @get:Replaces
    val title: String
      get() = name

    constructor(
      @Size(max = 3) short: String
    ) : this(kotlin.time.Duration.ZERO, Plain(short), short)
  }

  data class Join(val separator: String, @Variadic val parts: List<String>)
}

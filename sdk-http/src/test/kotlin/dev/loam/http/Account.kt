package dev.loam.http

import com.fasterxml.jackson.annotation.JsonProperty
import dev.loam.api.Secret

data class Account(
  @param:JsonProperty("login") val name: String,
  val id: Long,
  val isPublic: Boolean = true,
  val password: Secret<String>? = null,
  val tags: List<String>,
)

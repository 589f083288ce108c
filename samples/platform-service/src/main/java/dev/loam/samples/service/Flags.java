package dev.loam.samples.service;

import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Feature flags, which a PUT creates under a key of the caller's. */
@RestController
@RequestMapping("/api/flags")
class Flags {
  record Rule(@NotBlank String segment, @Min(0) @Max(100) @Nullable Integer percent) {}

  record Flag(
      @Schema(accessMode = Schema.AccessMode.READ_ONLY) @Nullable String key,
      @NotNull Boolean enabled,
      @Nullable String description,
      @Nullable List<@Valid Rule> rules) {}

  private final Table<String, Flag> flags = new Table<>();

  @GetMapping
  Page<Flag> list(@ParameterObject Pageable page) {
    return flags.page(page);
  }

  @GetMapping("/{key}")
  Flag get(@PathVariable String key) {
    return flags.get(key);
  }

  @PutMapping("/{key}")
  Flag put(@PathVariable String key, @Valid @RequestBody Flag flag) {
    List<Rule> rules =
        Objects.requireNonNullElse(flag.rules(), List.<Rule>of()).stream()
            .map(rule -> new Rule(rule.segment(), Objects.requireNonNullElse(rule.percent(), 100)))
            .toList();
    return flags.put(key, new Flag(key, flag.enabled(), flag.description(), rules));
  }

  @DeleteMapping("/{key}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void delete(@PathVariable String key) {
    flags.remove(key);
  }
}

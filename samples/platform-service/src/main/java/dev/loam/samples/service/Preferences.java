package dev.loam.samples.service;

import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Min;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The service's one set of settings. */
@RestController
@RequestMapping("/api/settings")
class Preferences {
  record Settings(
      @Nullable String banner,
      @Min(1) @Schema(defaultValue = "30") @Nullable Integer retentionDays) {}

  private volatile Settings settings = new Settings(null, 30);

  @GetMapping
  Settings get() {
    return settings;
  }

  @PutMapping
  Settings put(@Valid @RequestBody Settings given) {
    settings = new Settings(given.banner(), Objects.requireNonNullElse(given.retentionDays(), 30));
    return settings;
  }
}

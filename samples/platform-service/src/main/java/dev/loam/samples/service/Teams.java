package dev.loam.samples.service;

import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Size;
import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Teams, which a PUT replaces whole. */
@RestController
@RequestMapping("/api/teams")
class Teams {
  enum Tier {
    FREE,
    GOLD
  }

  @Schema(description = "People who own projects.")
  record Team(
      @Schema(accessMode = Schema.AccessMode.READ_ONLY) @Nullable Long id,
      @NotBlank @Size(max = 40) @Pattern(regexp = "^[a-z][a-z0-9-]*$") String name,
      @Schema(description = "What the team does.") @Nullable String description,
      @Schema(defaultValue = "FREE") @Nullable Tier tier,
      @Nullable Set<String> tags,
      @Schema(accessMode = Schema.AccessMode.READ_ONLY) @Nullable Instant updatedAt) {}

  private final Table<Long, Team> teams = new Table<>();
  private final AtomicLong ids = new AtomicLong();

  @GetMapping
  Page<Team> list(@ParameterObject Pageable page) {
    return teams.page(page);
  }

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  Team create(@Valid @RequestBody Team team) {
    return save(ids.incrementAndGet(), team);
  }

  @GetMapping("/{id}")
  Team get(@PathVariable long id) {
    return teams.get(id);
  }

  @PutMapping("/{id}")
  Team replace(@PathVariable long id, @Valid @RequestBody Team team) {
    teams.get(id);
    return save(id, team);
  }

  @DeleteMapping("/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void delete(@PathVariable long id) {
    teams.remove(id);
  }

  private Team save(long id, Team team) {
    teams.refuseIfAny(other -> other.name().equals(team.name()) && !Objects.equals(other.id(), id));
    return teams.put(
        id,
        new Team(
            id,
            team.name(),
            team.description(),
            Objects.requireNonNullElse(team.tier(), Tier.FREE),
            team.tags(),
            Instant.now()));
  }
}

package dev.loam.samples.service;

import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import java.net.URI;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** A team's projects. A create answers only with a Location, and a PATCH passes over nulls. */
@RestController
@RequestMapping("/api/teams/{teamId}/projects")
class Projects {
  enum Region {
    EU,
    US
  }

  record Quota(@NotNull @Min(1) @Max(64) Integer cores, @Nullable Integer gigabytes) {}

  record NewProject(
      @NotBlank String name,
      @NotNull Region region,
      @Nullable String description,
      @Valid @Nullable Quota quota) {}

  record ProjectChange(
      @Nullable String description, @Valid @Nullable Quota quota, @Nullable Boolean archived) {}

  record Project(
      UUID id,
      String name,
      Region region,
      @Nullable String description,
      Quota quota,
      boolean archived) {}

  private final Map<Long, Table<UUID, Project>> byTeam = new ConcurrentHashMap<>();
  private final Teams teams;

  Projects(Teams teams) {
    this.teams = teams;
  }

  private Table<UUID, Project> of(long teamId) {
    teams.get(teamId);
    return byTeam.computeIfAbsent(teamId, any -> new Table<>());
  }

  @GetMapping
  Page<Project> list(@PathVariable long teamId, @ParameterObject Pageable page) {
    return of(teamId).page(page);
  }

  @PostMapping
  ResponseEntity<Void> create(@PathVariable long teamId, @Valid @RequestBody NewProject given) {
    UUID id = UUID.randomUUID();
    of(teamId).refuseIfAny(other -> other.name().equals(given.name()));
    of(teamId)
        .put(
            id,
            new Project(
                id,
                given.name(),
                given.region(),
                given.description(),
                filled(given.quota()),
                false));
    return ResponseEntity.created(URI.create("/api/teams/" + teamId + "/projects/" + id)).build();
  }

  @GetMapping("/{projectId}")
  Project get(@PathVariable long teamId, @PathVariable UUID projectId) {
    return of(teamId).get(projectId);
  }

  @PatchMapping("/{projectId}")
  Project change(
      @PathVariable long teamId,
      @PathVariable UUID projectId,
      @Valid @RequestBody ProjectChange change) {
    Project old = get(teamId, projectId);
    return of(teamId)
        .put(
            projectId,
            new Project(
                projectId,
                old.name(),
                old.region(),
                change.description() == null ? old.description() : change.description(),
                change.quota() == null ? old.quota() : filled(change.quota()),
                Objects.requireNonNullElse(change.archived(), old.archived())));
  }

  @DeleteMapping("/{projectId}")
  void delete(@PathVariable long teamId, @PathVariable UUID projectId) {
    of(teamId).remove(projectId);
  }

  private static Quota filled(@Nullable Quota quota) {
    return quota == null
        ? new Quota(1, 10)
        : new Quota(quota.cores(), Objects.requireNonNullElse(quota.gigabytes(), 10));
  }
}

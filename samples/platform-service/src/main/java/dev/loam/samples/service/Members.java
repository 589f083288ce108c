package dev.loam.samples.service;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** A team's members, who can be listed but not read one by one. */
@RestController
@RequestMapping("/api/teams/{teamId}/members")
class Members {
  record Member(String username) {}

  private final Map<Long, Table<String, Member>> byTeam = new ConcurrentHashMap<>();
  private final Teams teams;

  Members(Teams teams) {
    this.teams = teams;
  }

  private Table<String, Member> of(long teamId) {
    teams.get(teamId);
    return byTeam.computeIfAbsent(teamId, any -> new Table<>());
  }

  @GetMapping
  Page<Member> list(@PathVariable long teamId, @ParameterObject Pageable page) {
    return of(teamId).page(page);
  }

  @PutMapping("/{username}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void add(@PathVariable long teamId, @PathVariable String username) {
    of(teamId).put(username, new Member(username));
  }

  @DeleteMapping("/{username}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void remove(@PathVariable long teamId, @PathVariable String username) {
    of(teamId).remove(username);
  }
}

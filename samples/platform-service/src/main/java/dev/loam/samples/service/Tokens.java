package dev.loam.samples.service;

import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import java.time.Instant;
import java.util.UUID;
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
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Access tokens, which cannot change. Only the create gives a token's value. */
@RestController
@RequestMapping("/api/tokens")
class Tokens {
  record NewToken(@NotBlank String name, @Nullable Instant expiresAt) {}

  record Token(long id, String name, @Nullable Instant expiresAt) {}

  record IssuedToken(long id, String name, @Nullable Instant expiresAt, String value) {}

  private final Table<Long, Token> tokens = new Table<>();
  private final AtomicLong ids = new AtomicLong();

  @GetMapping
  Page<Token> list(@ParameterObject Pageable page) {
    return tokens.page(page);
  }

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  IssuedToken create(@Valid @RequestBody NewToken given) {
    long id = ids.incrementAndGet();
    tokens.refuseIfAny(other -> other.name().equals(given.name()));
    tokens.put(id, new Token(id, given.name(), given.expiresAt()));
    return new IssuedToken(id, given.name(), given.expiresAt(), UUID.randomUUID().toString());
  }

  @GetMapping("/{id}")
  Token get(@PathVariable long id) {
    return tokens.get(id);
  }

  @DeleteMapping("/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void delete(@PathVariable long id) {
    tokens.remove(id);
  }
}

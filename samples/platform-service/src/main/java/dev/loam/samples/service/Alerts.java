package dev.loam.samples.service;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Email;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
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

/** Alerts, each with one of several kinds of channel. A secret comes back masked. */
@RestController
@RequestMapping("/api/alerts")
class Alerts {
  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
  @JsonSubTypes({@JsonSubTypes.Type(Mail.class), @JsonSubTypes.Type(Webhook.class)})
  sealed interface Channel {}

  @JsonTypeName("Mail")
  record Mail(@NotNull @Email String address) implements Channel {}

  @JsonTypeName("Webhook")
  record Webhook(@NotBlank String url, @Nullable String signingSecret) implements Channel {}

  record Alert(
      @Schema(accessMode = Schema.AccessMode.READ_ONLY) @Nullable Long id,
      @NotBlank String query,
      @NotNull @Valid Channel channel) {
    Alert masked() {
      return channel instanceof Webhook hook && hook.signingSecret() != null
          ? new Alert(id, query, new Webhook(hook.url(), "********"))
          : this;
    }
  }

  private final Table<Long, Alert> alerts = new Table<>();
  private final AtomicLong ids = new AtomicLong();

  @GetMapping
  Page<Alert> list(@ParameterObject Pageable page) {
    return alerts.page(page).map(Alert::masked);
  }

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  Alert create(@Valid @RequestBody Alert alert) {
    return save(ids.incrementAndGet(), alert);
  }

  @GetMapping("/{id}")
  Alert get(@PathVariable long id) {
    return alerts.get(id).masked();
  }

  @PutMapping("/{id}")
  Alert replace(@PathVariable long id, @Valid @RequestBody Alert alert) {
    alerts.get(id);
    return save(id, alert);
  }

  @DeleteMapping("/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void delete(@PathVariable long id) {
    alerts.remove(id);
  }

  private Alert save(long id, Alert alert) {
    return alerts.put(id, new Alert(id, alert.query(), alert.channel())).masked();
  }
}
